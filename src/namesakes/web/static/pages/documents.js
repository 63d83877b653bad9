import { address, get } from "../api.js";
import { redoing } from "../attention.js";
import { button, fill, h } from "../dom.js";
import { marked } from "../marked.js";
import { documentFacts, dotted, empty, entityAddress, flat, folded, gist, listPager, number, pager, pastTheEnd, percent, section, titleOf } from "../parts.js";
import { editable } from "../project.js";
import { removeDocument } from "../removing.js";
import { go, here } from "../router.js";
import { selecting } from "../selection.js";
import { spotlight } from "../spotlight.js";

const SIZE = 30;
const PAUSE = 150; // milliseconds after a key, as a filter may read every title
const FEW_PEOPLE = 3, MANY_PEOPLE = 12;
const FIELDS = { from: "From", to: "To", cc: "Cc", bcc: "Bcc" };

function exchange({ senders, recipients }) {
  const names = (people) => [people.slice(0, FEW_PEOPLE).map((person, at) => [at > 0 && ", ", h("bdi", person.name)]),
    people.length > FEW_PEOPLE && ` and ${number(people.length - FEW_PEOPLE)} more`];
  return [senders.length > 0 && ["From ", names(senders), " "], recipients.length > 0 && [senders.length ? "to " : "To ", names(recipients)]];
}

function correspondents({ senders, recipients }) {
  const link = (person) => h("a.facet", { href: entityAddress(person.entity), title: person.address, "data-entity": person.entity }, h("bdi", person.name));
  const fields = Map.groupBy([...senders, ...recipients], (person) => person.role);
  return h("dl.message", [...fields].map(([role, people]) => [h("dt", FIELDS[role]), h("dd", folded(people.map(link), MANY_PEOPLE))]));
}

async function listing(q, skip) {
  const found = await get("documents", { q, skip, limit: SIZE + 1 });
  const row = (document) => h("a.row.document", { href: address("document", { id: document.id }), "data-stop": true },
    h("span.line", h("bdi.name", titleOf(document)), h("span.others", documentFacts(document))),
    document.message && h("span.what", exchange(document.message)),
    h("span.what", { lang: document.lang, dir: "auto" }, flat(document.opening)));
  if (!found.length && skip) return pastTheEnd("documents", { q });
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
    history.replaceState(history.state, "", address("documents", { q: typed }));
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
    if (typed !== filter.value) return;
    const content = await listing(typed, 0).catch((error) => h("p.problem", error.message));
    if (typed === filter.value) fill(list, content);
  };
  const filter = h("input", { type: "search", value: q, maxlength: 200, placeholder: "Title or file name", "aria-label": "Title or file name", oninput });
  return { title: "Documents", content: h(".narrow", h("header.heading", h("h1", "Documents"), filter), list) };
}

export async function documentPage(parameters) {
  const id = parameters.get("id"), at = Number(parameters.get("at"));
  const redo = editable && parameters.get("redo");
  const [part, again] = await Promise.all([get("document", { id, at }), redo && redoing(redo)]);
  const { document: heading, start, end, length } = part;
  const text = h(".text", { lang: heading.lang, dir: "auto" }, marked(part, entityAddress));
  const marks = [...text.querySelectorAll(".mention")];
  const light = (entity) => marks.forEach((mark) => mark.classList.toggle("lit", mark.dataset.entity === entity));
  const follow = (event) => light(event.target.closest("[data-entity]")?.dataset.entity);

  const counts = Map.groupBy(part.mentions, (mention) => mention.entity);
  const count = (entity) => counts.get(entity.id).length;
  const cast = part.entities.filter((entity) => entity.status !== "ignored").sort((a, b) => count(b) - count(a));
  const row = (entity) => h("a.row", { href: entityAddress(entity.id), "data-entity": entity.id }, gist(entity, number(count(entity))));
  const turn = () => pager(start && address("document", { id, at: start - 1, redo }), `${percent(start / length)}–${percent(end / length)} of the text`,
    end < length && address("document", { id, at: end, redo }));
  const leave = () => here().parameters.get("id") === id && go("#/documents", true);
  const removal = button("Remove…", null, () => removeDocument(id, removal, leave), ".quiet");
  const selection = editable && selecting(text, part, again);
  const hint = editable && h("p.muted.hint", !again && "Select words to mark a missed name, or to mend a mention.", button("Select by typing…", "f", selection.find, ".quiet"));
  const content = h(".split", { onmouseover: follow, onfocusin: follow },
    h("article", h("header.profile", h("p.eyebrow", "Document"), h("h1.long", h("bdi", titleOf(heading))),
      h("p.muted", dotted(h("span", documentFacts(heading)), editable && removal)), part.message && correspondents(part.message), again && again.card, hint),
      start && turn(), text, turn(), selection.bar),
    h("aside.cast", section(start || end < length ? "In this part" : "In this document", null,
      cast.length ? h(".rows", cast.map(row)) : h("p.muted", "No names were found here."))));
  const shown = (returning) => {
    if (editable) selection.watch();
    if (parameters.has("to")) spotlight(text, at - start, Number(parameters.get("to")) - start, !returning);
    const pieces = parameters.has("mark") ? marks.filter((mark) => Number(mark.dataset.start) === at) : [], [asked] = pieces;
    for (const piece of pieces) piece.ariaCurrent = "location";
    if (!asked) return;
    if (!returning || document.activeElement.matches("main")) asked.focus({ preventScroll: true });
    if (!returning && asked.getBoundingClientRect().bottom > innerHeight * 0.8) asked.scrollIntoView({ block: "center" });
  };
  return { title: titleOf(heading), under: "documents", content, shown };
}
