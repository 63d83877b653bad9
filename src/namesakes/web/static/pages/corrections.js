import { get } from "../api.js";
import { undo } from "../correcting.js";
import { h } from "../dom.js";
import { empty, entityAddress, listPager } from "../parts.js";

const SIZE = 50;
const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function row(change) {
  return h(".row.change", { tabindex: 0, "data-stop": true },
    h("span.figures", String(change.number)),
    h("a.gist", { href: entityAddress(change.entities[0]), "data-row-key": "Enter" }, change.summary),
    h("time.figures", { datetime: change.time }, when.format(new Date(change.time))),
    h("button.quiet", { onclick: () => undo(change.number), "data-row-key": "u", "aria-label": `Undo: ${change.summary}` }, "Undo"));
}

export async function corrections(parameters) {
  const skip = Number(parameters.get("skip"));
  const found = await get("corrections", { skip, limit: SIZE + 1 }), shown = found.slice(0, SIZE);
  const content = found.length || skip
    ? h(".narrow",
      h("header.heading", h("h1", "Corrections"), h("p", "They outlive later runs. ", h("a", { href: "#/export" }, "Export them as training data"))),
      h(".rows", shown.map(row)), listPager("corrections", { skip }, SIZE, shown.length, found.length > SIZE))
    : empty("No corrections yet",
      h("p", "Merge, split, link or rename on an entity's page. Each correction shows at once, outlives later runs, and can be undone here."),
      h("a.button", { href: "#/review" }, "Start with the review"));
  return { title: "Corrections", content };
}
