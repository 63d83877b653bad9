// Marks the words that a search found, in a document's text.

import { codePoints } from "./parts.js";

/** The text node and its own offset, for an offset in code points. */
function place(text, offset) {
  const nodes = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
  while (nodes.nextNode()) {
    const { data } = nodes.currentNode, size = codePoints(data);
    if (offset <= size) return [nodes.currentNode, Array.from(data).slice(0, offset).join("").length];
    offset -= size;
  }
  return [text, text.childNodes.length];
}

export function spotlight(text, from, to, scroll) {
  const range = new Range();
  range.setStart(...place(text, from));
  range.setEnd(...place(text, to));
  CSS.highlights?.set("found", new Highlight(range));
  const { top } = range.getBoundingClientRect();
  if (scroll && top > innerHeight * 0.7) scrollBy(0, top - innerHeight / 3);
}
