// A text with its mentions highlighted. Offsets count code points, where JavaScript counts UTF-16.

import { h } from "./dom.js";
import { counted, dotted, what } from "./parts.js";

/**
 * The nodes for a text that begins at offset `start`. Where mentions overlap, the shorter shows.
 * `link` gives an entity's address, if it has one. `pages` maps page numbers to offsets.
 */
export function marked({ text, start = 0, mentions, entities, page_starts: pages = {} }, link) {
  const points = Array.from(text);
  const known = new Map(entities.map((entity) => [entity.id, entity]));
  const owners = new Array(points.length);
  for (const mention of mentions.toSorted((a, b) => b.end - b.start - (a.end - a.start))) {
    const real = known.get(mention.entity).status !== "ignored";
    if (real) owners.fill(mention, Math.max(mention.start - start, 0), mention.end - start);
  }
  const breaks = new Map(Object.entries(pages).map(([page, offset]) => [offset - start, page]));
  const nodes = document.createDocumentFragment();
  for (let from = 0, to = 1; to <= points.length; to++) {
    if (to < points.length && owners[to] === owners[from] && !breaks.has(to)) continue;
    if (breaks.has(from)) nodes.append(h("span.page-break", { "data-page": breaks.get(from) }));
    const piece = points.slice(from, to).join("");
    nodes.append(owners[from] ? highlight(piece, owners[from], known.get(owners[from].entity), link) : piece);
    from = to;
  }
  return nodes;
}

function highlight(piece, mention, entity, link) {
  const title = dotted(entity.name, what(entity), link && counted(entity.mentions, "mention")).join("");
  const attributes = { title, "data-kind": entity.kind, "data-entity": entity.id, "data-start": mention.start };
  const tag = `${link ? "a" : "span"}.mention.${entity.status}`;
  return h(tag, { ...attributes, href: link?.(entity.id), "data-stop": Boolean(link) }, piece);
}
