// Makes corrections, asks for what they need, and remembers them for undoing.

import { get, post } from "./api.js";
import { button, dialog, fill, h, toast } from "./dom.js";
import { KINDS, dot, entityAddress, gist, what } from "./parts.js";
import { go, here, refresh } from "./router.js";

const mine = new Set(); // the numbers of this tab's corrections, as a colleague's are not ours to undo
let busy = false;

async function send(action, body) {
  if (busy) return null;
  busy = true;
  const slow = setTimeout(() => toast("Working…"), 400);
  try {
    const change = await post(`corrections/${action}`, body).finally(() => clearTimeout(slow));
    const { page, parameters } = here();
    const stays = page !== "entity" || change.entities.includes(parameters.get("id"));
    await (stays ? refresh() : go(entityAddress(change.entities[0]), action !== "undo"));
    return change;
  } catch (error) {
    toast(error.message);
    return null;
  } finally {
    busy = false;
  }
}

export async function correct(action, body) {
  const change = await send(action, body);
  if (!change) return;
  mine.add(change.number);
  const open = action === "split" && h("a.button", { href: entityAddress(change.entities[0]) }, "Open");
  toast(change.summary, open, button("Undo", "u", () => undo(change.number)));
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

/** A dialog that searches as you type. `find` resolves to pairs of an answer and its row. */
function pick(title, placeholder, initial, find) {
  return dialog(title, (close) => {
    const list = h(".choices", { role: "listbox", id: "choices", "aria-label": "Choices" });
    let turn = 0, at = 0, loading;
    const select = (index) => {
      const rows = [...list.querySelectorAll("[role=option]")];
      at = Math.max(0, Math.min(index, rows.length - 1));
      rows.forEach((row, n) => (row.ariaSelected = n === at));
      rows[at]?.scrollIntoView({ block: "nearest" });
      input.setAttribute("aria-activedescendant", rows[at]?.id ?? "");
    };
    const option = ([answer, row], n) => h(".row", { role: "option", id: `choice-${n}`, onclick: () => close(answer) }, row);
    const search = async () => {
      const own = ++turn;
      const rows = await find(input.value).then((found) => found.map(option), (error) => [h("p.problem", error.message)]);
      if (own !== turn) return;
      fill(list, rows.length ? rows : h("p.muted", "Nothing by that name. Try a part of it, or another spelling."));
      select(0);
    };
    const onkeydown = async (event) => {
      const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.isComposing || !(by || event.key === "Enter")) return;
      event.preventDefault();
      await loading; // or a quick Enter would choose from the list before
      if (by) select(at + by);
      else list.querySelector("[aria-selected=true]")?.click();
    };
    const input = h("input", {
      type: "text", role: "combobox", "aria-controls": "choices", "aria-expanded": "true", "aria-label": placeholder,
      placeholder, value: initial, maxlength: 500, autofocus: true, autocomplete: "off", spellcheck: "false",
      oninput: () => (loading = search()), onkeydown, onfocus: () => input.select(),
    });
    loading = search();
    return [input, list];
  });
}

/** With nothing typed, it offers the entity's namesakes. */
function pickEntity(title, entity) {
  return pick(title, "Search the project", "", async (q) => {
    const near = q ? [] : (await get("entity", { id: entity.id })).namesakes.map((namesake) => namesake.entity);
    const found = near.length ? near : (await get("search", { q: q || entity.name.split(" ").at(-1).slice(0, 200), limit: 12 })).entities;
    return found.filter((other) => other.id !== entity.id).map((other) => [other.id, gist(other)]);
  });
}

export async function merge(entity) {
  const into = await pickEntity(`Merge ${entity.name} into…`, entity);
  if (into) await correct("merge", { entity: entity.id, into });
}

export async function move(entity, mentions) {
  const into = await pickEntity("Move the chosen mentions to…", entity);
  if (into) await correct("split", { mentions, into });
}

export async function link(entity) {
  const row = (kind, name, about, id) => [dot(kind), h("span.gist", h("bdi.name", name), h("span.what", about)), h("span.figures", id)];
  const none = [null, row("other", "No entry", "The knowledge base does not have it")];
  const kb = await pick(`Link ${entity.name} to…`, "A name, an id or a Wikipedia address", entity.name, async (q) => {
    const entries = q.trim() ? await get("entries", { q, limit: 20 }) : [];
    const rows = entries.map((e) => [e.id, row(e.kind, e.name, what(e), e.id === entity.kb ? "linked now" : e.id)]);
    return entity.kb && q === entity.name ? [none, ...rows] : [...rows, none];
  });
  if (kb !== undefined) await correct("link", { entity: entity.id, kb });
}

export async function setKind(entity) {
  const kind = await pick(`What is ${entity.name}?`, "Its kind", "", async (q) =>
    KINDS.filter((other) => other !== entity.kind && other.startsWith(q.trim().toLowerCase())).map((other) => [other, [dot(other), h("span.gist", other)]]));
  if (kind) await correct("set-kind", { entity: entity.id, kind });
}

export async function rename(entity) {
  const name = await dialog("Rename", (close) => {
    const input = h("input", { type: "text", value: entity.name, maxlength: 500, required: true, autofocus: true,
      "aria-label": "Name", onfocus: () => input.select() });
    const onsubmit = (event) => {
      event.preventDefault();
      close(input.value);
    };
    return h("form.inline", { onsubmit }, input, h("button.primary", "Rename"));
  });
  if (name && name !== entity.name) await correct("rename", { entity: entity.id, name });
}
