// Is my list in here? The list stays in this tab, and only the verdicts are stored.

import { address, post, request } from "../api.js";
import { button, fill, h, toast } from "../dom.js";
import { download } from "../downloads.js";
import { counted, dotted, entityAddress, field, listPager, number, percent, section } from "../parts.js";
import { editable } from "../project.js";
import { go, here } from "../router.js";

const SIZE = 50;
const STATUSES = { hit: "Hits", possible: "Possible", rejected: "Rejected", absent: "Absent" };

// These outlive the page, so that the report is still here after a look at an entity.
const names = h("textarea", { rows: 5, placeholder: "One name a line, or cells from a spreadsheet with their header", dir: "auto" });
const state = h("p", { role: "status" });
let list, report;

function posting(file, format) {
  const body = new FormData();
  body.append("file", file);
  body.append("format", format);
  return { method: "POST", body };
}

async function screenList(file) {
  fill(state, "Screening…");
  try {
    const copy = new File([await file.arrayBuffer()], file.name); // as the file may be edited before the next verdict
    [list, report] = [copy, await request("/api/screen", posting(copy, "json"))];
    fill(state);
    if (here().page === "screen") await go("#/screen", true);
  } catch (error) {
    fill(state, h("span.problem", error.message));
  }
}

const pasted = () => new File([names.value], names.value.includes("\t") ? "pasted.tsv" : "pasted.txt");

/** On this page, a dropped file is a list and no document. */
export function acceptLists() {
  const catching = (event) => {
    if (here().page !== "screen" || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type !== "drop") return;
    if (event.dataTransfer.files.length === 1) screenList(event.dataTransfer.files[0]);
    else fill(state, h("span.problem", "Drop one list at a time."));
  };
  for (const type of ["dragover", "drop"]) addEventListener(type, catching, true);
}

const groupOf = (row) => (row.status === "absent" && row.rejected.length ? "rejected" : row.status);

/** A verdict shows at once. It moves its row when the list is screened again. */
function answerCard(row) {
  const card = h("article.card.answer", { tabindex: 0, "data-stop": true });
  const judge = (entity, accepted) => post("screen/verdict", { row: row.id, name: row.name, entity, accepted });
  const action = (label, key, run, classes = "") =>
    editable && h(`button${classes}`, { type: "button", "data-row-key": key, onclick: () => run().catch((error) => toast(error.message)) },
      label, key && h("kbd", { "aria-hidden": "true" }, key));
  const decide = (accepted) => async () => {
    await judge(row.entity, accepted);
    row.verdict = accepted;
    draw().focus();
  };
  const restore = async () => {
    for (const entity of row.rejected) await judge(entity, null);
    await screenList(list);
  };
  const verdict = () => (row.verdict == null
    ? [action("Accept", "y", decide(true)), action("Reject", "n", decide(false))]
    : [h(`span.badge.${row.verdict ? "checked" : "ignored"}`, row.verdict ? "Accepted" : "Rejected"), action("Undo", "u", decide(null), ".quiet"),
      !row.verdict && row.other_entities.length && action("Show the next entity", null, () => screenList(list), ".quiet")]);
  const draw = () => fill(card,
    h("header", h("bdi.name", row.name), row.entity && h("span.muted", dotted(h("a", { href: entityAddress(row.entity), "data-row-key": "Enter" }, h("bdi", row.entity_name)),
      `${counted(row.mentions, "mention")} in ${counted(row.document_count, "document")}`, !row.accepted && `${percent(row.score)} likely`))),
    row.passage && h("p.quote", { dir: "auto" }, row.passage, " ", h("a.cited", { href: address("document", { id: row.doc }) }, h("bdi", row.doc))),
    h("p.muted", row.reason, row.other_entities.length && ` ${counted(row.other_entities.length, "other entity", "other entities")} may fit too.`),
    (row.entity || row.rejected.length) && h(".actions", row.entity && verdict(), row.rejected.length && action("Undo the rejection", null, restore, ".quiet")));
  if (row.accepted && !("verdict" in row)) row.verdict = true;
  return draw();
}

function answers(parameters) {
  const groups = Map.groupBy(report.rows, groupOf), offered = Object.keys(STATUSES).filter((one) => groups.has(one));
  const status = offered.find((one) => one === parameters.get("status")) ?? offered[0], rows = groups.get(status);
  const asked = Number(parameters.get("skip")), skip = asked < rows.length ? asked : 0, shown = rows.slice(skip, skip + SIZE);
  const tab = (one) => h("a.facet", { href: address("screen", { status: one }), "aria-current": one === status && "true" }, STATUSES[one], h("small", number(groups.get(one).length)));
  return h("section.report",
    h("header.heading", h("h2", h("bdi", list.name)), h("p", counted(report.rows.length, "row")),
      button("Screen again", null, () => screenList(list), ".quiet"),
      button("Export as CSV", null, () => download("/api/screen", "screening.csv", posting(list, "csv")), ".quiet")),
    h(".scopes", offered.map(tab)), shown.map(answerCard), listPager("screen", { status, skip }, SIZE, shown.length, skip + SIZE < rows.length));
}

export async function screen(parameters) {
  const chooser = h("input", { type: "file", hidden: true, onchange: () => screenList(chooser.files[0]).finally(() => (chooser.value = "")) });
  const asking = [
    h(".drop", h("h2", "Drop a list here"), h("p.muted", "A table, one name a line, or FollowTheMoney entities"), button("Choose a list…", "f", () => chooser.click(), ".primary"), chooser),
    section("Or paste it", null, field("Names", names), h(".actions", button("Screen these names", null, () => screenList(pasted()), ".primary"))),
  ];
  const content = h(".narrow.screening",
    h("header.profile", h("h1.long", "Is my list in here?"), h("p.muted", "Every row gets an answer. The project keeps what you accept and reject, but not the list.")),
    state, report ? [answers(parameters), h("details", h("summary", "Screen another list"), asking)] : asking);
  return { title: "Screen a list", content };
}
