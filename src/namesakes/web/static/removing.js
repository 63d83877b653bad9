// Removes a document, or the table, file or addition that it came with.

import { get, outcomeOf, post } from "./api.js";
import { countNotices } from "./correcting.js";
import { alternatives, ask } from "./dialogs.js";
import { h, toast } from "./dom.js";
import { counted } from "./parts.js";

const WHOLES = { document: "This document, with any attachments", table: "Its table or mailbox", file: "Its whole file", addition: "All that was added with it" };
const WARNING = "The text and the mentions leave the project. This cannot be undone. Your own files are not touched.";

/** Resolves to the whole that the user chose. One that removes no more than another is not offered. */
async function askWhole(id, sizes) {
  const offered = Object.keys(WHOLES).filter((whole) => whole === "document" || (sizes[whole] > sizes.document && (whole !== "table" || sizes.table < sizes.file)));
  const { group, chosen } = alternatives(offered.map((whole) => [whole, WHOLES[whole], counted(sizes[whole], "document")]));
  return (await ask(`Remove ${id}?`, [group, h("p", WARNING)], "Remove", "Keep it")) && chosen();
}

const askAddition = async (id, sizes) =>
  (await ask(`Remove this addition of ${counted(sizes.addition, "document")}?`, h("p", WARNING), "Remove", "Keep it")) && "addition";

/** Calls `then` once the documents are gone. */
async function remove(askFor, id, control, then) {
  try {
    const whole = await askFor(id, await get("document/wholes", { id }));
    if (!whole) return;
    control.disabled = true;
    toast("Removing…");
    const { removed, error } = await outcomeOf(await post("documents/remove", { id, whole: whole === "document" ? null : whole }));
    if (!error) await Promise.all([then(), countNotices()]);
    toast(error ?? `Removed ${counted(removed, "document")}`);
  } catch (error) {
    toast(error.message);
  } finally {
    control.disabled = false;
  }
}

export const removeDocument = (id, control, then) => remove(askWhole, id, control, then);
export const removeAddition = (addition, control, then) => remove(askAddition, addition.document, control, then);
