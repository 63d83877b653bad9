// Corrections of where the names are. A span has `doc`, `start`, `end` and `text`, and a mention also its `owner`.

import { get } from "./api.js";
import { correct } from "./correcting.js";
import { ask, choice, pick, textInput } from "./dialogs.js";
import { h } from "./dom.js";
import { codePoints, field, gist, placeOf } from "./parts.js";

const JOINTS = [/\s+(?:and|or|&)\s+|\s*[,;/、，和与與]\s*/u, /\s+/u, /(?<=.)/u]; // where to offer a cut, the likeliest first
const NEW = { id: null };

const ownersOf = (mentions) => mentions.map((mention) => mention.owner);
const existing = (entity) => entity !== NEW && entity;

/** Resolves to an entity or to NEW. `usual` is offered first, until other words are typed. */
function pickOwner(title, words, usual = NEW, extra = null) {
  const row = (entity) => [entity, entity === NEW ? choice("other", "A new entity", "The project does not have it yet") : gist(entity)];
  return pick(title, "Search the project", words, async (q) => {
    const found = (await get("search", { q, limit: 12 })).entities.filter((entity) => entity.id !== usual.id);
    return (q === words ? [usual, ...found] : [...found, usual]).map(row);
  }, extra);
}

const oneLine = (text) => text.replace(/\s+/gu, " ");

/** `touched` are the mentions that the span overlaps, and `same` the one that it is, if any. */
export async function mark(span, touched, same) {
  const everywhere = h("input", { type: "checkbox" }), words = oneLine(span.text);
  const entity = await pickOwner(`Mark ${words} as…`, words, same?.owner, h("label.option", everywhere, "Also mark its other occurrences, in all documents"));
  if (entity) await correct("mark", { ...span, entity: entity.id, everywhere: everywhere.checked }, [...ownersOf(touched), existing(entity)]);
}

export const unmark = (mentions) => correct("unmark", { mentions: mentions.map(placeOf) }, ownersOf(mentions));

export const resize = (mention, { start, end, text }, touched) =>
  correct("resize", { mention: placeOf(mention), start, end, text }, ownersOf(touched));

export const redo = ({ notice, entity }, span, touched) =>
  correct("redo", { notice: notice.id, ...span }, [entity, ...ownersOf(touched)]);

/** The two halves to offer: around the span if that is inside the mention, or else around a likely joint. */
function halves(mention, span) {
  const points = Array.from(mention.text);
  if (mention.start < span.start && span.end < mention.end) {
    return [points.slice(0, span.start - mention.start), points.slice(span.end - mention.start)].map((half) => half.join("").trim());
  }
  const joint = JOINTS.map((pattern) => pattern.exec(mention.text)).find((found) => found?.index);
  return [mention.text.slice(0, joint.index), mention.text.slice(joint.index + joint[0].length)];
}

export async function cut(mention, span) {
  const whole = mention.text.replace(/\s/gu, " "); // as an input holds no line break
  const [first, second] = halves({ ...mention, text: whole }, span).map((half, at) => textInput(half, { autofocus: !at }));
  first.oninput = second.oninput = () => {
    const overlap = first.value.length + second.value.length > whole.length;
    first.setCustomValidity(whole.startsWith(first.value) ? "" : "The mention does not begin with this");
    second.setCustomValidity(whole.endsWith(second.value) ? (overlap ? "The two overlap" : "") : "The mention does not end with this");
  };
  const content = [h("p.quote", h("mark", { "data-kind": mention.owner.kind }, whole)), h(".columns", field("First mention", first), field("Second mention", second))];
  if (!(await ask("Cut the mention in two", content, "Next"))) return;
  const into = [];
  for (const { value } of [first, second]) {
    const entity = await pickOwner(`Mark ${value} as…`, value);
    if (!entity) return;
    into.push(entity);
  }
  const at = [mention.start + codePoints(first.value), mention.end - codePoints(second.value)];
  await correct("cut", { mention: placeOf(mention), at, into: into.map((entity) => entity.id) }, [mention.owner, ...into.map(existing)]);
}

export async function neverAName(words = "") {
  const text = textInput(oneLine(words), { "aria-label": "Words or pattern", autofocus: true }), pattern = h("input", { type: "checkbox" });
  const content = [
    h("p", "Removes every mention that is exactly this, in later documents too."), text,
    h("label.option", pattern, h("span", "It is a pattern, such as ", h("code", "REF \\d+"), " or ", h("code", "(?i)confidential"))),
  ];
  if (await ask("Never a name", content, "Remove its mentions")) await correct("never-a-name", { text: text.value, pattern: pattern.checked });
}
