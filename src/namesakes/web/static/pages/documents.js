import { address, get } from "../api.js";
import { fill, h } from "../dom.js";
import { marked } from "../marked.js";
import { documentFacts, empty, entityAddress, flat, gist, listPager, number, pager, percent, section } from "../parts.js";

const SIZE = 30;

async function listing(prefix, skip) {
  const found = await get("documents", { prefix, skip, limit: SIZE + 1 });
  const row = (document) => h("a.row.document", { href: address("document", { id: document.id }), "data-stop": true },
    h("span.line", h("bdi.name", document.title ?? document.id), h("span.others", documentFacts(document))),
    h("span.what", { lang: document.lang, dir: "auto" }, flat(document.opening)));
  if (!found.length && prefix) return empty("No document's id begins so", h("p", "The id is the file's name. Case matters here."));
  if (!found.length) return empty("No documents yet", h("a.button", { href: "#/add" }, "Add documents"));
  const shown = found.slice(0, SIZE);
  return [h(".rows", shown.map(row)), listPager("documents", { prefix, skip }, SIZE, shown.length, found.length > SIZE)];
}

export async function documents(parameters) {
  const prefix = parameters.get("prefix") ?? "";
  const list = h("div", await listing(prefix, Number(parameters.get("skip"))));
  const oninput = async () => {
    const typed = filter.value;
    history.replaceState(null, "", address("documents", { prefix: typed }));
    const content = await listing(typed, 0).catch((error) => h("p.problem", error.message));
    if (typed === filter.value) fill(list, content);
  };
  const filter = h("input", { type: "search", value: prefix, maxlength: 200, placeholder: "File name begins with…", "aria-label": "File name begins with", oninput });
  return { title: "Documents", content: h(".narrow", h("header.heading", h("h1", "Documents"), filter), list) };
}

export async function documentPage(parameters) {
  const id = parameters.get("id"), at = Number(parameters.get("at"));
  const part = await get("document", { id, at });
  const { document: heading, start, end, length } = part;
  const text = h(".text", { lang: heading.lang, dir: "auto" }, marked(part, entityAddress));
  const marks = [...text.querySelectorAll(".mention")];
  const light = (entity) => marks.forEach((mark) => mark.classList.toggle("lit", mark.dataset.entity === entity));
  const follow = (event) => light(event.target.closest("[data-entity]")?.dataset.entity);

  const counts = Map.groupBy(part.mentions, (mention) => mention.entity);
  const count = (entity) => counts.get(entity.id).length;
  const cast = part.entities.filter((entity) => entity.status !== "ignored").sort((a, b) => count(b) - count(a));
  const row = (entity) => h("a.row", { href: entityAddress(entity.id), "data-entity": entity.id }, gist(entity, number(count(entity))));
  const turn = () => pager(start && address("document", { id, at: start - 1 }), `${percent(start / length)}–${percent(end / length)} of the text`,
    end < length && address("document", { id, at: end }));
  const content = h(".split", { onmouseover: follow, onfocusin: follow },
    h("article", h("header.profile", h("p.eyebrow", "Document"), h("h1.long", h("bdi", heading.title ?? id)), h("p.muted", documentFacts(heading))),
      start && turn(), text, turn()),
    h("aside.cast", section(start || end < length ? "In this part" : "In this document", null,
      cast.length ? h(".rows", cast.map(row)) : h("p.muted", "No names were found here."))));
  const shown = () => {
    const asked = parameters.has("mark") && marks.find((mark) => Number(mark.dataset.start) === at);
    if (!asked) return;
    asked.focus({ preventScroll: true });
    if (asked.getBoundingClientRect().bottom > innerHeight * 0.8) asked.scrollIntoView({ block: "center" });
  };
  return { title: heading.title ?? id, under: "documents", content, shown };
}
