import { get } from "../api.js";
import { noticeList } from "../attention.js";
import { undo } from "../correcting.js";
import { button, h } from "../dom.js";
import { empty, entityAddress, listPager, when } from "../parts.js";
import { editable } from "../project.js";
import { neverAName } from "../span-edits.js";

const SIZE = 50;

function row(change) {
  return h(".row.change", { tabindex: 0, "data-stop": true },
    h("span.figures", String(change.number)),
    change.entities.length ? h("a.gist", { href: entityAddress(change.entities[0]), "data-row-key": "Enter" }, change.summary) : h("span.gist", change.summary),
    when(change.time),
    editable && h("button.quiet", { onclick: () => undo(change.number), "data-row-key": "u", "aria-label": `Undo: ${change.summary}` }, "Undo"));
}

export async function corrections(parameters) {
  const skip = Number(parameters.get("skip"));
  const [found, notices] = await Promise.all([get("corrections", { skip, limit: SIZE + 1 }), !skip && noticeList()]);
  const shown = found.slice(0, SIZE), never = editable && button("Never a name…", "n", () => neverAName());
  const content = found.length || skip
    ? h(".narrow", notices,
      h("header.heading", h("h1", "Corrections"), h("p", "They outlive later runs. ", h("a", { href: "#/export" }, "Export them as training data")), never),
      h(".rows", shown.map(row)), listPager("corrections", { skip }, SIZE, shown.length, found.length > SIZE))
    : empty("No corrections yet",
      h("p", "Merge, split, link or rename on an entity's page, or select a missed name in a document. Each correction shows at once, outlives later runs, and can be undone here."),
      editable && h(".actions", h("a.button", { href: "#/review" }, "Start with the review"), never));
  return { title: "Corrections", content };
}
