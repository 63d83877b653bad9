// Dialogs that ask for what a correction needs. Each resolves to undefined if it is closed.

import { get } from "./api.js";
import { button, dialog, fill, h } from "./dom.js";
import { dot, gist } from "./parts.js";

const NOTHING = "Nothing by that name. Try a part of it, or another spelling.";

/** The inside of a row of `pick` that is no entity. */
export const choice = (kind, name, about, aside, warning) =>
  [dot(kind), h("span.gist", h("bdi.name", name), h("span.what", about), warning && h("span.what.whole.unsure", warning)), h("span.figures", aside)];

export const textInput = (value, attributes) =>
  h("input", { type: "text", value, maxlength: 500, required: true, dir: "auto", onfocus: (event) => event.target.select(), ...attributes });

/** Resolves to true once the form is submitted. */
export function ask(title, content, verb, refusal = "Cancel") {
  return dialog(title, (close) => {
    const onsubmit = (event) => {
      event.preventDefault();
      close(true);
    };
    return h("form.asking", { onsubmit }, content, h(".actions", h("button.primary", verb), button(refusal, null, () => close())));
  });
}

/** Radio buttons for rows of a value, a label and a note. The first is chosen. */
export function alternatives(rows, autofocus = false) {
  const row = ([value, label, note], at) => h("label.option",
    h("input", { type: "radio", name: "alternative", value, checked: !at, autofocus: autofocus && !at }),
    h("span.gist", h("span.name", label), h("span.what.whole", note)));
  const group = h("div", { role: "radiogroup" }, rows.map(row));
  return { group, chosen: () => group.querySelector(":checked").value };
}

/** A dialog that searches as you type. `find` resolves to pairs of an answer and its row. `extra` stands above them. */
export function pick(title, placeholder, initial, find, extra = null, nothing = NOTHING) {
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
      fill(list, rows.length ? rows : h("p.muted", nothing));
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
      oninput: () => (loading = search()), onfocus: () => input.select(),
    });
    loading = search();
    return h("div", { onkeydown }, input, extra, list);
  });
}

/** Resolves to an entity of the project, other than those with these ids. */
export const pickEntity = (title, taken) => pick(title, "Search the project", "", async (q) =>
  (await get("search", { q, limit: 12, quick: true })).entities.filter(({ id }) => !taken.includes(id)).map((entity) => [entity, gist(entity)]));
