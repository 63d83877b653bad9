import { address, get, post } from "../api.js";
import { button, dialog, fill, h, toast } from "../dom.js";
import { marked } from "../marked.js";
import { counted, documentFacts, dotted, empty, entityAddress, flat, gist, listPager, number, pager, percent, section } from "../parts.js";
import { go, here } from "../router.js";
import { outcomeOf } from "./add.js";

const SIZE = 30;
const PAUSE = 150; // milliseconds after a key, as a filter may read every title

async function listing(q, skip) {
  const found = await get("documents", { q, skip, limit: SIZE + 1 });
  const row = (document) => h("a.row.document", { href: address("document", { id: document.id }), "data-stop": true },
    h("span.line", h("bdi.name", document.title ?? document.id), h("span.others", documentFacts(document))),
    h("span.what", { lang: document.lang, dir: "auto" }, flat(document.opening)));
  if (!found.length && q) return empty("No title or file name has that", h("a.button", { href: address("search", { q }) }, "Search the names in the documents"));
  if (!found.length) return empty("No documents yet", h("a.button", { href: "#/add" }, "Add documents"));
  const shown = found.slice(0, SIZE);
  return [h(".rows", shown.map(row)), listPager("documents", { q, skip }, SIZE, shown.length, found.length > SIZE)];
}

export async function documents(parameters) {
  const q = parameters.get("q") ?? "";
  const list = h("div", await listing(q, Number(parameters.get("skip"))));
  const oninput = async () => {
    const typed = filter.value;
    history.replaceState(null, "", address("documents", { q: typed }));
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
    if (typed !== filter.value) return;
    const content = await listing(typed, 0).catch((error) => h("p.problem", error.message));
    if (typed === filter.value) fill(list, content);
  };
  const filter = h("input", { type: "search", value: q, maxlength: 200, placeholder: "Title or file name", "aria-label": "Title or file name", oninput });
  return { title: "Documents", content: h(".narrow", h("header.heading", h("h1", "Documents"), filter), list) };
}

async function remove(id, control) {
  const sure = await dialog("Remove this document?", (close) => [
    h("p", "The text and mentions of ", h("bdi", id), ", and of any attachments, leave the project. This cannot be undone. Your own file is not touched."),
    h(".actions", button("Remove", null, () => close(true), ".primary"), button("Keep it", null, () => close(false))),
  ]);
  if (!sure) return;
  control.disabled = true;
  toast("Removing…");
  const { removed, error } = await post("documents/remove", { id }).then(outcomeOf).catch((fault) => ({ error: fault.message }));
  control.disabled = false;
  if (!error && here().parameters.get("id") === id) await go("#/documents", true);
  toast(error ?? `Removed ${counted(removed, "document")}`);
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
  const removal = button("Remove…", null, () => remove(id, removal), ".quiet");
  const content = h(".split", { onmouseover: follow, onfocusin: follow },
    h("article", h("header.profile", h("p.eyebrow", "Document"), h("h1.long", h("bdi", heading.title ?? id)),
      h("p.muted", dotted(h("span", documentFacts(heading)), removal))),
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
