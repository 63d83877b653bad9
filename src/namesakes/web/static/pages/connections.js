// How two entities are connected: the shortest paths, on a graph that can be expanded.

import { address, get } from "../api.js";
import { pickEntity } from "../dialogs.js";
import { button, fill, h, later, svg, toast } from "../dom.js";
import { shortened } from "../graph.js";
import { counted, entityAddress, section } from "../parts.js";
import { relation } from "../relations.js";
import { go } from "../router.js";

const COLUMN = 190, ROW = 64;

const passagesAddress = (ids) => address("find", { entity: ids, within: "passage" });
const keyed = (ids) => [JSON.stringify(ids.toSorted()), ids];

/** Each step of the paths once, as a pair of ids. */
const tiesOf = (paths) => new Map(paths.flatMap((path) => path.slice(1).map((entity, at) => keyed([path[at].id, entity.id]))));

/** `nodes` maps ids to an entity and its column. `ties` holds pairs of ids. */
function drawing(nodes, ties, expand) {
  const columns = Map.groupBy(nodes.values(), (node) => node.column);
  const first = Math.min(...columns.keys()), width = (Math.max(...columns.keys()) - first + 1) * COLUMN;
  const height = Math.max(...[...columns.values()].map((some) => some.length)) * ROW;
  for (const [column, some] of columns) {
    some.forEach((node, at) => Object.assign(node, { x: (column - first + 0.5) * COLUMN, y: height / 2 + (at - some.length / 2) * ROW + 20 }));
  }
  const edge = (ids) => {
    const [a, b] = ids.map((id) => nodes.get(id)), label = `Passages with ${a.entity.name} and ${b.entity.name}`;
    const d = `M${a.x} ${a.y}Q${(a.x + b.x) / 2 + (a.x === b.x ? COLUMN / 2 : 0)} ${(a.y + b.y) / 2} ${b.x} ${b.y}`;
    return svg("a", { href: passagesAddress(ids), "aria-label": label },
      svg("title", {}, label), svg("path", { class: "reach", d }), svg("path", { class: "edge", d }));
  };
  const point = (node) => {
    const { entity, x, y } = node, label = `Expand ${entity.name}`;
    const onkeydown = (event) => event.key === "Enter" && expand(node);
    return svg("g", { "data-kind": entity.kind },
      svg("g", { role: "button", tabindex: 0, "aria-label": label, "data-node": entity.id, onclick: () => expand(node), onkeydown },
        svg("title", {}, label), svg("circle", { cx: x, cy: y, r: 11 }), !node.expanded && svg("text", { class: "plus", x, y: y + 4.5 }, "+")),
      svg("a", { href: entityAddress(entity.id), "aria-label": entity.name }, svg("text", { x, y: y + 28 }, shortened(entity.name))));
  };
  return svg("svg", { class: "network", width, height, role: "group", "aria-label": "Connections" }, [...ties.values()].map(edge), [...nodes.values()].map(point));
}

function network(paths) {
  const nodes = new Map(paths.flatMap((path) => path.map((entity, column) => [entity.id, { entity, column }])));
  const ties = tiesOf(paths), box = h(".canvas");
  const draw = () => fill(box, drawing(nodes, ties, (node) => expand(node).catch((error) => toast(error.message))));
  const expand = async (node) => {
    const column = node.column + (paths[0].length > 1 && node.column <= 0 ? -1 : 1);
    for (const { entity } of (await get("entity/companions", { id: node.entity.id })).companions) {
      if (!nodes.has(entity.id)) nodes.set(entity.id, { entity, column });
      ties.set(...keyed([node.entity.id, entity.id]));
    }
    node.expanded = true;
    draw().querySelector(`[data-node="${CSS.escape(node.entity.id)}"]`).focus();
  };
  return draw();
}

/** Each path in words, as a narrow window shows only a part of the graph. */
function inWords(paths) {
  const step = (entity, at, path) => [
    at && [" ", h("a", { href: passagesAddress([path[at - 1].id, entity.id]), "aria-label": `Passages from ${path[at - 1].name} to ${entity.name}` }, "→"), " "],
    h("a", { href: entityAddress(entity.id) }, h("bdi", entity.name))];
  return section(counted(paths.length, "shortest path"), "The strongest first", h("ol.paths", paths.map((path) => h("li", path.map(step)))));
}

/** What the documents state of neighbours on the paths. */
async function stated(paths) {
  const found = (await Promise.all([...tiesOf(paths).values()].map(([id, other]) => get("entity/relations", { id, other })))).flat();
  return found.length && section("Stated relations", "Now or in the past", found.map(relation));
}

export async function connections(parameters) {
  const id = parameters.get("id"), other = parameters.get("other");
  const [{ entity }, goal, found] = await Promise.all([get("entity", { id }), other && get("entity", { id: other }), other && get("entity/paths", { id, other })]);
  const choose = async () => {
    const chosen = await pickEntity(`Connect ${entity.name} with…`, [entity.id]);
    if (chosen) go(address("connections", { id, other: chosen.id }));
  };
  const paths = found?.paths.length ? found.paths : [[entity]];
  const content = h("div",
    h("header.profile", h("p.eyebrow", "Connections"), h("h1.long", h("bdi", entity.name), goal && [" and ", h("bdi", goal.entity.name)]),
      h("p.muted", "A line joins two names that share a passage, and leads to it. A + adds an entity's companions."),
      found && !found.paths.length && h("p", "No path of up to four steps through people and organizations was found."),
      found?.sampled && h("p.muted", "Only a sample of the mentions was followed, so a path may have been missed."),
      h(".actions", button("Find paths to…", "e", choose))),
    network(paths), h(".narrow", paths[0].length > 1 && inWords(paths), later(() => stated(paths))));
  return { title: "Connections", under: "search", content };
}
