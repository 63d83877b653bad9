// Sends every correction, with what the user had before them, and remembers it for undoing.

import { get, post } from "./api.js";
import { button, fill, h, toast } from "./dom.js";
import { entityAddress, number as figure } from "./parts.js";
import { go, here, refresh } from "./router.js";

const mine = new Set(); // the numbers of this tab's corrections, as a colleague's are not ours to undo
let busy = false;

/** Show in the navigation how many corrections need attention. */
export async function countNotices() {
  const { total } = await get("corrections/attention", { limit: 1 }).catch(() => ({}));
  fill(document.getElementById("notices"), total && figure(total));
}

/** The mentions that the page quotes, less those ticked as not belonging. */
const shownMentions = () =>
  [...document.querySelectorAll("main [data-place]:not(.why *, :checked + *)")].map((quote) => JSON.parse(quote.dataset.place));

/** An entity's page follows its entity, which may have a new id or be gone. */
function showResult(action, change) {
  const { page, parameters } = here();
  if (page === "document" && action === "redo") return go("#/corrections", true);
  if (page !== "entity" || change.entities.includes(parameters.get("id"))) return refresh();
  return go(change.entities.length ? entityAddress(change.entities[0]) : "#/search", action !== "undo");
}

/** Resolves to the server's answer, or to undefined if it refused. */
async function send(action, body, concerned = []) {
  if (busy) return undefined;
  busy = true;
  const versions = Object.fromEntries(concerned.filter(Boolean).map((entity) => [entity.id, entity.version]));
  const slow = setTimeout(() => toast("Working…"), 400);
  try {
    const change = await post(`corrections/${action}`, { ...body, versions, shown: shownMentions() }).finally(() => clearTimeout(slow));
    await showResult(action, change);
    return change;
  } catch (error) {
    if (error.outdated) await refresh();
    toast(error.outdated ? `Not done, and the page was refreshed. ${error.message}` : error.message);
    return undefined;
  } finally {
    busy = false;
    countNotices();
  }
}

/** `concerned` are the entities that it changes, as they were shown. The server refuses it if one has changed since. */
export async function correct(action, body, concerned) {
  const change = await send(action, body, concerned);
  if (!change) return;
  mine.add(change.number);
  const open = ["split", "mark"].includes(action) && h("a.button", { href: entityAddress(change.entities[0]) }, "Open");
  toast(change.summary, open, button("Undo", "u", () => undo(change.number)));
}

export async function dismiss(notice) {
  if ((await send("dismiss", { notices: [notice.id] })) !== undefined) toast(`Dismissed: ${notice.text}`);
}

/** Another tab may have undone some of this one's. */
async function lastOfMine() {
  const holding = await get("corrections", { limit: 200 });
  return holding.find((change) => mine.has(change.number))?.number;
}

export async function undo(number) {
  try {
    number ??= await lastOfMine();
  } catch (error) {
    return toast(error.message);
  }
  if (!number) return toast("This tab has no recent correction to undo. The others are under Corrections.");
  const change = await send("undo", { number });
  if (change) toast(`Undone: ${change.summary}`);
}
