// The keyboard. A page offers keys by marking buttons with data-key, and rows with data-stop.

import { undo } from "./correcting.js";
import { dialog, h } from "./dom.js";

const KEYS = [
  ["Anywhere", [["/", "Search"], ["j k", "Next and previous row; the arrows work once a row has the focus"],
    ["Enter", "Open the row"], ["u", "Undo your last correction"], ["[ ]", "Previous and next page"], ["?", "This list"]]],
  ["Go to", [["g o", "Overview"], ["g e", "Entities"], ["g d", "Documents"], ["g f", "Find"], ["g s", "Screen"], ["g r", "Review"],
    ["g c", "Corrections"], ["g a", "Add"], ["g x", "Export"]]],
  ["On an entity", [["m", "Merge"], ["l", "Link"], ["r", "Rename"], ["c", "Change its kind"], ["y", "Confirm"], ["x", "Mark as no entity"], ["p", "Save its profile"],
    ["Space", "Choose the mention"], ["a", "Choose all with the chosen alias"], ["w", "Why it belongs"], ["s", "Split off those chosen"], ["t", "Move them to another entity"],
    ["d", "They are no names"]]],
  ["In a document", [["f", "Select words by typing them"], ["Space", "Select the mention"], ["m", "Mark the selection as a name"],
    ["e", "Move the mention's ends"], ["c", "Cut it in two"], ["x", "It is no name"], ["n", "Never a name"]]],
  ["Needing attention", [["r", "Make it again"], ["u", "Undo it"], ["d", "Dismiss it"]]],
  ["Screening", [["y", "Accept the row's entity"], ["n", "Reject it"], ["u", "Take that back"]]],
  ["In the review", [["y", "Yes"], ["n", "No"], ["] [", "Skip, and go back"]]],
];

export function showKeys() {
  const row = ([keys, what]) => [h("dt", keys.split(" ").map((key) => h("kbd", key))), h("dd", what)];
  dialog("Keys", () => h(".keys", KEYS.map(([title, rows]) => h("section", h("h3", title), h("dl", rows.map(row))))));
}

/** Move the focus to the next row, or the previous one. */
export function step(by) {
  const stops = [...document.querySelectorAll("main [data-stop]")];
  const at = stops.indexOf(document.activeElement.closest("[data-stop]"));
  const next = stops[at < 0 ? Math.max(stops.findIndex((s) => s.getBoundingClientRect().top > 0), 0) : at + by];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

function action(key, target) {
  const row = target.closest("[data-stop]");
  const by = { j: 1, k: -1, ...(row && { ArrowDown: 1, ArrowUp: -1 }) }[key];
  if (by) return { run: () => step(by), repeats: true };
  const name = CSS.escape(key);
  const control = (target === row && row.querySelector(`[data-row-key="${name}"]`)) ||
    document.querySelector(`main:not([aria-busy]) [data-key="${name}"]`);
  const search = () => document.getElementById("search").select();
  const run = control ? () => control.click() : { "/": search, "?": showKeys, u: () => undo() }[key];
  return run && { run };
}

export function listen() {
  let going = false;
  addEventListener("keydown", (event) => {
    const typing = event.target.matches("textarea, select, input:not([type=checkbox], [type=file])");
    if (typing || event.metaKey || event.ctrlKey !== event.altKey || document.querySelector("dialog")) return;
    const link = going && document.querySelector(`[data-go="${CSS.escape(event.key)}"]`);
    const found = going ? link && { run: () => link.click() } : action(event.key, event.target);
    going = !going && event.key === "g";
    if (!found) return;
    event.preventDefault();
    if (found.repeats || !event.repeat) found.run();
  });
}
