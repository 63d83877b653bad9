// An entity's mentions by document: to read, to ask why, and to choose for a split.

import { get } from "./api.js";
import { correct } from "./correcting.js";
import { button, fill, h, later } from "./dom.js";
import { apply, move } from "./entity-edits.js";
import { counted, documentFacts, percent, placeAddress, quotation, reader, titleOf } from "./parts.js";
import { editable } from "./project.js";
import { belonging } from "./reasons.js";

const UNSURE = 0.8;

/** The mentions that a quote stands for: itself, or in the review its whole chain. */
const keysOf = ({ doc, start, end, chain = [[start, end]] }) => chain.map(([from, to]) => JSON.stringify({ doc, start: from, end: to }));

// The choice outlives a turn of the page, but no change to the entity.
let choice = { of: null, keys: new Set() };

const chosenOf = (entity) => (choice.of === entity.version ? [...choice.keys].map((key) => JSON.parse(key)) : []);

/** Mentions that are ticked as not belonging are split off, which confirms the others that are shown. */
export function confirm(entity) {
  const mentions = chosenOf(entity);
  return mentions.length ? correct("split", { mentions }, [entity]) : apply("confirm", entity);
}

/** With `offerAll`, one box chooses every mention that is shown. */
export function mentionList(entity, groups, offerAll = false) {
  if (choice.of !== entity.version) choice = { of: entity.version, keys: new Set() };
  const { keys } = choice;
  const boxes = new Map(); // each checkbox with the mentions that it stands for
  const bar = h(".chosen");

  const update = () => {
    for (const [box, own] of boxes) {
      box.checked = own.every((key) => keys.has(key));
      box.indeterminate = !box.checked && own.some((key) => keys.has(key));
    }
    const mentions = chosenOf(entity);
    const clear = () => {
      keys.clear();
      update();
    };
    fill(bar, keys.size && [
      h("strong", `${counted(keys.size, "mention")} chosen`),
      button("Split off", "s", () => correct("split", { mentions }, [entity]), ".primary"),
      button("Move to…", "t", () => move(entity, mentions)),
      button("Not a name", "d", () => correct("unmark", { mentions }, [entity])),
      button("Clear", null, clear),
    ]);
  };
  const checkbox = (quotes, attributes) => {
    if (!editable) return h("span");
    const own = quotes.flatMap(keysOf);
    const onchange = () => {
      own.forEach((key) => (box.checked ? keys.add(key) : keys.delete(key)));
      update();
    };
    const box = h("input", { type: "checkbox", onchange, ...attributes });
    boxes.set(box, own);
    return box;
  };
  const row = (quote, lang) => h("li.occurrence", { tabindex: 0, "data-stop": true },
    checkbox([quote], { "aria-label": "Choose this mention", "data-row-key": " ", tabindex: -1 }),
    quotation(quote, entity.kind, lang), why(quote, entity));
  const group = ({ document, mentions }) => h("article.source",
    h("header",
      checkbox(mentions, { "aria-label": `Choose these mentions in ${document.id}` }),
      h("a", { href: placeAddress(mentions[0]) }, h("bdi", titleOf(document))),
      h("span.muted", documentFacts(document))),
    h("ul", mentions.map((quote) => row(quote, document.lang))));

  const all = groups.flatMap((some) => some.mentions);
  const every = offerAll && editable && h("label.every", checkbox(all, { "data-key": "a" }), `Choose all ${counted(all.length, "mention")} below`, h("kbd", { "aria-hidden": "true" }, "a"));
  const list = h(".sources", every, groups.map(group), bar);
  update();
  return list;
}

function why(quote, entity) {
  const panel = h(".why", { hidden: true });
  const onclick = () => {
    panel.hidden = !panel.hidden;
    toggle.ariaExpanded = !panel.hidden;
    const { doc, start, end } = quote;
    if (!panel.firstChild) fill(panel, later(async () => belonging(await get("why", { doc, start, end, lang: reader }), quote, entity)));
  };
  const toggle = h("button.quiet", { onclick, "aria-expanded": "false", "data-row-key": "w" }, "Why?");
  const sure = h(`span.confidence${quote.confidence < UNSURE ? ".unsure" : ""}`, { title: "How sure it is that this mention belongs" }, percent(quote.confidence));
  const repeats = quote.chain?.length > 1 && h("span", { title: "In this document. They are chosen and confirmed with this one" }, `and ${counted(quote.chain.length - 1, "repeat")} ·`);
  return [h(".verdict", repeats, quote.page && h("span", `p. ${quote.page}`), sure, toggle), panel];
}
