// Pieces that several pages share.

import { address } from "./api.js";
import { h } from "./dom.js";

const languageNames = new Intl.DisplayNames("en", { type: "language" });
const times = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const KINDS = ["person", "organization", "location", "event", "work", "product", "other"];
export const number = (n) => n.toLocaleString("en");
export const counted = (n, noun, plural = `${noun}s`) => `${number(n)} ${n === 1 ? noun : plural}`;
export const percent = (share) => `${share < 1 ? Math.min(Math.round(100 * share), 99) : 100}%`;
export const language = (code) => languageNames.of(code);
export const dotted = (...parts) => parts.flat().filter(Boolean).flatMap((part, at) => (at ? [" · ", part] : [part]));
export const entityAddress = (id) => address("entity", { id });
export const codePoints = (text) => Array.from(text).length;
export const placeOf = ({ doc, start, end }) => ({ doc, start, end });
export const what = (entity) => entity.description ?? entity.types[0];
export const otherNames = (entity) =>
  [...new Set([...Object.values(entity.names), ...entity.aliases])].filter((name) => name !== entity.name);

export const dot = (kind) => h("span.dot", { "data-kind": kind, title: kind });

export const field = (label, control) => h("label.field", h("span", label), control);

export const when = (time) => h("time.figures", { datetime: time }, times.format(new Date(time)));

export const meter = (share) => h("span.meter", { "--share": share, "aria-hidden": "true" });

export function badge(status) {
  const [label, title] = {
    new: ["new", "Not in the knowledge base"],
    linked: ["linked", "Linked to an entry of the knowledge base"],
    ignored: ["no entity", "Marked as no entity"],
  }[status];
  return h(`span.badge.${status}`, { title }, label);
}

/** The inside of a row for an entity. `aside` stands at its end. */
export function gist(entity, aside) {
  const others = otherNames(entity).slice(0, 3).map((name) => h("bdi", name));
  return [
    dot(entity.kind),
    h("span.gist",
      h("span.line", h("bdi.name", entity.name), entity.status !== "linked" && badge(entity.status), h("span.others", dotted(others))),
      h("span.what", what(entity))),
    h("span.figures", aside ?? [h("span", counted(entity.mentions, "mention")), h("span", counted(entity.document_count, "document"))]),
  ];
}

export const entityRow = (entity, aside) => h("a.row", { href: entityAddress(entity.id), "data-stop": true }, gist(entity, aside));

export const section = (title, note, ...content) => h("section", h("header.heading", h("h2", title), note && h("p", note)), content);

/** The first few items, and the rest behind a fold. */
export const folded = (items, few) =>
  [items.slice(0, few), items.length > few && h("details.fold", h("summary", `${number(items.length - few)} more`), items.slice(few))];

export const empty = (title, ...advice) => h(".empty", h("h2", title), advice);

/** For a list that `skip` has run off. */
export const pastTheEnd = (page, parameters) =>
  empty("This page is past the end of the list", h("a.button", { href: address(page, parameters) }, "Go to the first page"));

const fullId = ({ id, file }) => (file ? `${file}: ${id}` : id);
export const titleOf = (heading) => heading.title ?? fullId(heading);

export const documentFacts = (heading) =>
  dotted(titleOf(heading) !== fullId(heading) && h("bdi", fullId(heading)), heading.date?.slice(0, 10), language(heading.lang),
    heading.pages && counted(heading.pages, "page"),
    heading.ocr_pages && (heading.ocr_pages.length === heading.pages ? "read by OCR" : `${number(heading.ocr_pages.length)} read by OCR`));

/** Links to the neighbouring pages. Either address may be false. */
export function pager(previous, label, next, onward = "Next") {
  const link = (href, text, key) => (href ? h("a.button", { href, "data-key": key }, text, h("kbd", { "aria-hidden": "true" }, key)) : h("span"));
  return (previous || next) && h(".pager", link(previous, "Previous", "["), h("span", label), link(next, onward, "]"));
}

/** A pager for a list that is cut by `skip`. */
export function listPager(page, parameters, size, count, more) {
  const { skip } = parameters;
  const at = (to) => address(page, { ...parameters, skip: Math.max(to, 0) });
  return pager(skip && at(skip - size), `${number(skip + 1)}–${number(skip + count)}`, more && at(skip + size));
}

export const flat = (text) => text.replace(/\n\s*\n/g, " ¶ ");

export const reader = navigator.language.split("-")[0]; // the language that the user reads best

export const placeAddress = (quote) => address("document", { id: quote.doc, at: quote.start, mark: "1" });

/** Names the document of a quotation. */
export const cited = (heading, quote) => h("p.cited", h("a", { href: placeAddress(quote) }, h("bdi", titleOf(heading))), quote.page && `, p. ${quote.page}`);

/** A mention in its context, which leads to its place in the document. */
export function quotation(quote, kind, lang) {
  const mark = h("a", { href: placeAddress(quote), "data-row-key": "Enter", tabindex: -1, title: "Show in the document" }, h("mark", { "data-kind": kind }, quote.text));
  return h("p.quote", { lang, dir: "auto", "data-place": JSON.stringify(placeOf(quote)) }, flat(quote.before), mark, flat(quote.after));
}
