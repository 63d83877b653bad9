import { address, get } from "../api.js";
import { fill, h } from "../dom.js";
import { KINDS, counted, dot, empty, entityRow, folded, language, listPager, number, pastTheEnd } from "../parts.js";

const SIZE = 30, FEW_FACETS = 10, MOST_FACETS = 300;
const PAUSE = 300; // milliseconds without a key, before many results are counted exactly
const STATUSES = { linked: "Linked", new: "New", ignored: "Marked as no entity" };
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

// Each group of facets: its title, which belong to it, and their labels.
const GROUPS = [
  ["Knowledge base", (name) => name === "status", (value) => STATUSES[value]],
  ["Linked to", (name) => name === "source", capitalised],
  ["Kind", (name, value) => name === "type" && KINDS.includes(value), (value) => [dot(value), capitalised(value)]],
  ["Language", (name) => name === "language", language],
  ["Type", (name, value) => name === "type" && !KINDS.includes(value), capitalised],
];

function facets(found, q, chosen) {
  const counts = { ...Object.fromEntries(chosen.map((facet) => [facet, 0])), ...found.facets };
  const all = Object.entries(counts).map(([facet, n]) => [facet, n, ...facet.split(/:(.*)/s)]);
  return GROUPS.map(([title, holds, label]) => {
    const link = ([facet, n, , value]) => {
      const on = chosen.includes(facet);
      const href = address("search", { q, facet: on ? chosen.filter((other) => other !== facet) : [...chosen, facet] });
      return h("a.facet", { href, "aria-current": on && "true" }, h("span", label(value)), n && h("small", number(n), !found.exact && "+"));
    };
    const own = all.filter(([, , name, value]) => holds(name, value)).slice(0, MOST_FACETS);
    return own.length && h("section", h("h3", title), folded(own.map(link), FEW_FACETS));
  });
}

export async function search(parameters) {
  const q = parameters.get("q") ?? "", facet = parameters.getAll("facet"), skip = Number(parameters.get("skip"));
  const found = await get("search", { q, facet, skip, limit: SIZE, quick: true });
  const none = q || facet.length
    ? empty("No entity by that name",
      h("p", "Search looks at the beginnings of words in every name and alias. Case, accents and the choice of Chinese script do not matter, and pinyin works."),
      q && h("a.button", { href: address("find", { text: q }) }, "Find these words in the documents"),
      facet.length && h("a.button", { href: address("search", { q }) }, "Search without the filters"))
    : empty("No entities yet", h("a.button", { href: "#/add" }, "Add documents"));
  const total = h("h1"), filters = h("aside.facets", { "aria-label": "Filters" });
  const count = (counts) => {
    fill(total, !counts.exact && "Over ", counted(counts.total, "entity", "entities"));
    fill(filters, facets(counts, q, facet));
  };
  count(found);
  if (!found.exact) setTimeout(() => total.isConnected && get("search", { q, facet, limit: 1 }).then(count, () => {}), PAUSE);
  const results = [
    h("header.heading", total, h("p", q && [h("a", { href: address("find", { text: q }) }, "Find these words in the documents"), " · "], "The most mentioned first")),
    h(".rows", found.entities.map((entity) => entityRow(entity))),
    listPager("search", { q, facet, skip }, SIZE, found.entities.length, found.more),
  ];
  const content = h(".faceted", filters, h("div", found.entities.length ? results : skip ? pastTheEnd("search", { q, facet }) : none));
  return { title: q || "Entities", content };
}
