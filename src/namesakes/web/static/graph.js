// A small graph of an entity and its companions, in two columns so that every name can be read.

import { svg } from "./dom.js";
import { counted, entityAddress } from "./parts.js";

const WIDTH = 410, ROW = 38, REACH = 66, MOST_TIES = 10, LABEL = 17;

export function shortened(name) {
  let width = 0;
  const points = Array.from(name);
  const kept = points.filter((point) => (width += point > "\u2e7f" ? 1.8 : 1) <= LABEL);
  return kept.length < points.length ? `${kept.slice(0, -1).join("").trimEnd()}…` : name;
}

export function graph(entity, { companions, ties }) {
  const rows = Math.ceil(companions.length / 2), height = rows * ROW + 8, most = companions[0].passages;
  const nodes = new Map(companions.map((companion, at) => {
    const side = at % 2 ? -1 : 1, y = (Math.floor(at / 2) - (rows - 1) / 2) * ROW;
    const x = side * REACH * Math.sqrt(1 - (y / (height * 0.56)) ** 2);
    return [companion.entity.id, { ...companion, side, x, y }];
  }));
  const tie = ({ entity: one, other }) => {
    const [a, b] = [nodes.get(one), nodes.get(other)];
    return svg("path", { class: "tie", d: `M${a.x} ${a.y}Q${(a.x + b.x) / 5} ${(a.y + b.y) / 2.5} ${b.x} ${b.y}` });
  };
  const spoke = (node) => svg("line", { class: "spoke", x2: node.x, y2: node.y, "stroke-width": 0.8 + (2.2 * node.passages) / most });
  const point = ({ entity: other, passages, side, x, y }) => {
    const label = `${other.name}: ${counted(passages, "shared passage")}`;
    return svg("a", { href: entityAddress(other.id), "data-kind": other.kind, "aria-label": label },
      svg("title", {}, label),
      svg("circle", { cx: x, cy: y, r: 4 + 4 * Math.sqrt(passages / most) }),
      svg("text", { x: x + side * 13, y: y + 4.5, "text-anchor": side > 0 ? "start" : "end" }, shortened(other.name)));
  };
  return svg("svg", { class: "graph", viewBox: `${-WIDTH / 2} ${-height / 2} ${WIDTH} ${height}`, role: "group", "aria-label": "Appears with" },
    ties.slice(0, MOST_TIES).map(tie), [...nodes.values()].map(spoke),
    svg("circle", { r: 12, "data-kind": entity.kind }), [...nodes.values()].map(point));
}
