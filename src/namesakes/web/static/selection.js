// The words selected in a document's text, and the bar that offers corrections of them.
// Offsets count code points from the document's start, where the DOM counts UTF-16 within a node.

import { pick } from "./dialogs.js";
import { button, fill, h } from "./dom.js";
import { codePoints, flat } from "./parts.js";
import { cut, mark, neverAName, redo, resize, unmark } from "./span-edits.js";

const LONGEST_NAME = 500, MOST_FOUND = 50, CONTEXT = 40;

const overlap = (a, b) => a.start < b.end && b.start < a.end;
const coincide = (a, b) => a.start === b.start && a.end === b.end;

/** The code points of an element's text that stand before a point of the DOM. */
function offsetOf(element, node, offset) {
  const before = new Range();
  before.selectNodeContents(element);
  if (before.comparePoint(node, offset) <= 0) before.setEnd(node, offset);
  return codePoints(before.toString());
}

/** The point of the DOM that stands after so many code points of an element's text. */
function pointAt(element, offset) {
  const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (nodes.nextNode() && offset > codePoints(nodes.currentNode.data)) offset -= codePoints(nodes.currentNode.data);
  return [nodes.currentNode, Array.from(nodes.currentNode.data).slice(0, offset).join("").length];
}

/** While the button is down a mention is no link, as Chromium starts no selection at the edge of one. */
function allowDragging({ button: pressed, target }) {
  const href = pressed === 0 && target.getAttribute("href");
  if (!href) return;
  target.removeAttribute("href");
  addEventListener("mouseup", () => target.setAttribute("href", href), { once: true });
}

/**
 * For the element that shows a part of a document: `bar`, `find` to select by typing, and `watch`, to call once it is shown.
 * With `redoing`, a notice and its entity, the selection is where that correction is made again.
 */
export function selecting(element, part, redoing) {
  const points = Array.from(part.text), bar = h(".chosen", { onmousedown: (event) => event.preventDefault() });
  const between = (start, end) => points.slice(Math.max(start - part.start, 0), Math.max(end - part.start, 0)).join("");
  const spanAt = (start, end) => ({ doc: part.document.id, start, end, text: between(start, end) });
  const owners = new Map(part.entities.map((entity) => [entity.id, entity]));
  const mentions = part.mentions.map(({ start, end, entity }) => ({ ...spanAt(start, end), owner: owners.get(entity) }));
  const under = (span) => mentions.filter((mention) => overlap(mention, span));

  function selected() {
    if (!getSelection().rangeCount) return null;
    const range = getSelection().getRangeAt(0);
    const start = part.start + offsetOf(element, range.startContainer, range.startOffset);
    const end = part.start + offsetOf(element, range.endContainer, range.endOffset), text = between(start, end);
    const trimmed = spanAt(end - codePoints(text.trimStart()), start + codePoints(text.trimEnd()));
    return trimmed.text && trimmed.end - trimmed.start <= LONGEST_NAME ? trimmed : null;
  }

  function select({ start, end }) {
    const [from, to] = [start, end].map((offset) => pointAt(element, Math.min(Math.max(offset - part.start, 0), points.length)));
    getSelection().setBaseAndExtent(...from, ...to);
    const { top, bottom } = getSelection().getRangeAt(0).getBoundingClientRect();
    if (top < innerHeight * 0.1 || bottom > innerHeight * 0.8) scrollBy(0, top - innerHeight / 2);
    update();
  }

  /** Resolves to one of the places that hold the words typed, in any case and spacing. */
  function pickSpan(title, initial, fits = () => true) {
    const row = (span) => [span, h("p.quote", { lang: part.document.lang, dir: "auto" },
      flat(between(span.start - CONTEXT, span.start)), h("mark", { "data-kind": "other" }, span.text), flat(between(span.end, span.end + CONTEXT)))];
    return pick(title, "Words of the text", initial, async (q) => {
      const pattern = new RegExp(q.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"), "giu"), spans = [];
      let start = part.start, counted = 0;
      for (const { 0: words, index } of q.trim() ? part.text.matchAll(pattern) : []) {
        start += codePoints(part.text.slice(counted, (counted = index)));
        spans.push(spanAt(start, start + codePoints(words)));
      }
      return spans.filter(fits).slice(0, MOST_FOUND).map(row);
    }, null, "Type the words as they stand in the text.");
  }

  async function retype(mention) {
    const span = await pickSpan("What should the mention be?", mention.text.replace(/\s+/g, " "), (other) => overlap(other, mention));
    if (span && !coincide(span, mention)) await resize(mention, span, under(span));
  }

  function offers(span) {
    const touched = under(span), same = touched.find((mention) => coincide(mention, span));
    if (redoing) return button("Correct these words", "y", () => redo(redoing, span, touched), ".primary");
    const names = touched.filter((mention) => mention.owner.status !== "ignored");
    const only = names.length === 1 && names[0], isWhole = only && part.start <= only.start && only.end <= part.end;
    return [
      button("Mark…", "m", () => mark(span, touched, same), same ? "" : ".primary"),
      only && (same ? button("Move its ends…", "e", () => retype(only)) : button("Move its ends here", "e", () => resize(only, span, touched))),
      isWhole && only.end - only.start > 1 && button("Cut…", "c", () => cut(only, span)),
      names.length && button("Not a name", "x", () => unmark(names)),
      button("Never a name…", "n", () => neverAName(span.text)),
    ];
  }

  let offered;
  function update() {
    const span = element.isConnected && selected();
    if (offered !== (offered = JSON.stringify(span))) fill(bar, span && [h("strong", h("bdi", span.text)), offers(span)]);
  }

  element.onmousedown = allowDragging;
  element.onclick = (event) => event.detail && selected() && event.preventDefault(); // a drag within a mention is no click on it
  element.onkeydown = (event) => {
    const mention = event.key === " " && mentions.find(({ start, owner }) => String(start) === event.target.dataset.start && owner.id === event.target.dataset.entity);
    if (!mention) return;
    event.preventDefault();
    select(mention);
  };
  const find = async () => {
    const span = await pickSpan("Select words", redoing?.notice.text ?? "");
    if (span) select(span);
  };
  return { bar, find, watch: () => (document.onselectionchange = update) };
}
