// Documents by their words, entities, dates and folders, with the passages that answer.

import { address, apiAddress, get, post } from "../api.js";
import { pickEntity } from "../dialogs.js";
import { button, h, later, toast } from "../dom.js";
import { download } from "../downloads.js";
import { counted, documentFacts, dot, dotted, empty, entityAddress, field, flat, listPager, titleOf } from "../parts.js";
import { editable } from "../project.js";
import { go, refresh } from "../router.js";
import { timeline } from "../timeline.js";

const SIZE = 20, FEW = 3, ALL = 200;
const GAP = 130; // characters that are kept at each end of a long gap between two spots
const WITHIN = { document: "In one document", passage: "In one passage", exchange: "Writing to each other" };

function shortened(points) {
  if (points.length < 3 * GAP) return points.join("");
  return `${points.slice(0, GAP).join("").replace(/ \w{0,20}$/, "")} […] ${points.slice(-GAP).join("").replace(/^\w{0,20} /, "")}`;
}

function passageRow(hit, passage, entities) {
  const points = Array.from(passage.text), cut = (from, to) => points.slice(from - passage.start, to - passage.start);
  const pieces = passage.spots.map(({ start, end, entity }, at) => [
    flat(shortened(cut(passage.spots[at - 1]?.end ?? start, start))),
    h("mark", { "data-kind": entities.get(entity)?.kind ?? "words" }, cut(start, end).join(""))]);
  return h("a.row", { href: address("document", { id: hit.id, at: passage.start, to: passage.end }), "data-stop": true },
    h("span.quote", { lang: hit.lang, dir: "auto" }, flat(passage.before), pieces, flat(passage.after)),
    passage.page && h("span.figures", `p. ${passage.page}`));
}

function hitCard(hit, entities, all) {
  const rows = (some) => some.passages.map((passage) => passageRow(hit, passage, entities));
  const showAll = () => body.replaceChildren(later(async () => rows(await all())));
  const body = h("div", hit.passages.length ? rows(hit) : h("p.row.muted", { lang: hit.lang, dir: "auto" }, flat(hit.opening)),
    hit.shared > FEW && button(hit.shared > ALL ? `Show ${ALL} of ${counted(hit.shared, "passage")}` : `Show all ${hit.shared} passages`, null, showAll, ".quiet"));
  return h("article.source.hit",
    h("header", h("a", { href: address("document", { id: hit.id }), "data-stop": !hit.passages.length }, h("bdi", titleOf(hit))),
      h("span.muted", dotted(hit.heading_date && `${hit.heading_date} by its heading`, h("span", documentFacts(hit)),
        hit.passages.length && !hit.shared && "far apart"))),
    body);
}

function form(filters, entities, hits) {
  const input = (name, attributes) => h("input", { type: "text", name, value: filters[name], maxlength: 500, autocomplete: "off", ...attributes });
  const ask = (changes) => go(address("find", { ...filters, ...Object.fromEntries(new FormData(box)), ...changes }));
  const onsubmit = (event) => {
    event.preventDefault();
    ask();
  };
  const addEntity = async () => {
    const chosen = await pickEntity("Together with…", [...entities.keys()]);
    if (chosen) ask({ entity: [...entities.keys(), chosen.id] });
  };
  const chip = ({ id, name, kind }) => h("li", dot(kind), h("a", { href: entityAddress(id) }, h("bdi", name)),
    h("button.quiet", { type: "button", "aria-label": `Without ${name}`, onclick: () => ask({ entity: [...entities.keys()].filter((other) => other !== id) }) }, "×"));
  const folders = new Set(hits.map(({ id }) => id.slice(0, id.lastIndexOf("/") + 1)).filter(Boolean));
  const box = h("form.finding", { onsubmit },
    h(".asked", input("text", { type: "search", placeholder: 'Words, "a phrase" or a stem*', "aria-label": "Words in the documents", dir: "auto" }), h("button.primary", "Find")),
    h("ul.chips", [...entities.values()].map(chip), h("li.adder", button("With an entity…", "e", addEntity))),
    h(".limits", field("From", input("since", { placeholder: "Year or date" })), field("Until", input("until", { placeholder: "Year or date" })),
      field("Folder", input("folder", { placeholder: "Any", list: "folders" })),
      field("Together", h("select", { name: "within", onchange: () => ask() },
        Object.entries(WITHIN).map(([value, label]) => h("option", { value, selected: value === filters.within }, label))))),
    h("datalist", { id: "folders" }, [...folders].map((value) => h("option", { value }))));
  return box;
}

function unindexed() {
  const upgrade = () => {
    toast("Indexing…");
    post("upgrade").then(refresh, (error) => toast(error.message));
  };
  return empty("This project has no index of its words yet",
    h("p", "An older release made it. ", editable ? "Once it is upgraded, that release can no longer open it." : "Copy its folder to upgrade it."),
    editable && button("Upgrade and index it", null, upgrade, ".primary"));
}

export async function find(parameters) {
  if (!(await get("project")).indexed) return { title: "Find", content: unindexed() };
  const filters = Object.fromEntries(["text", "since", "until", "folder"].map((name) => [name, parameters.get(name) ?? ""]));
  Object.assign(filters, { entity: parameters.getAll("entity"), within: parameters.get("within") || "document" });
  const skip = Number(parameters.get("skip"));
  const [found, ...profiles] = await Promise.all([
    get("documents", { ...filters, skip, limit: SIZE + 1 }).catch((error) => error), ...filters.entity.map((id) => get("entity", { id }))]);
  const entities = new Map(profiles.map(({ entity }) => [entity.id, entity]));
  const hits = found instanceof Error ? [] : found.slice(0, SIZE);
  if (skip && found.length === 0) return find(new URLSearchParams([...parameters].filter(([name]) => name !== "skip")));

  const summary = async () => {
    const when = await get("documents/timeline", filters);
    return [h("header.heading", h("h2", counted(when.documents, "document")), h("p", "The oldest first"),
      button("Export as CSV", null, () => download(apiAddress("documents/csv", filters), "passages.csv"), ".quiet")), timeline(when, filters)];
  };
  const card = (hit, at) => hitCard(hit, entities, async () => (await get("documents", { ...filters, skip: skip + at, limit: 1, passages: ALL }))[0]);
  const none = () => (found instanceof Error ? h("p.problem", { role: "alert" }, found.message)
    : empty("No document has all that", h("p", "Words are found whole, in any case and either Chinese script. End one with * to find its other endings.")));
  const content = h(".narrow", h("header.profile", h("h1.long", "Find in the documents"), form(filters, entities, hits)),
    hits.length ? [h(".found", later(summary)), hits.map(card), listPager("find", { ...filters, skip }, SIZE, hits.length, found.length > SIZE)] : none());
  const shown = () => !parameters.size && content.querySelector("[name=text]").focus();
  return { title: filters.text || "Find", content, shown };
}
