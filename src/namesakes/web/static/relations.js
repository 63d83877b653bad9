// The relations that documents state, each with its sentences.

import { address } from "./api.js";
import { h } from "./dom.js";
import { entityAddress, folded } from "./parts.js";

export function relation({ subject, predicate, object, statements }) {
  const name = (entity) => h("a", { href: entityAddress(entity.id) }, h("bdi", entity.name));
  const source = ({ doc, start, end, sentence }) =>
    h("p.quote", { dir: "auto" }, sentence, " ", h("a.cited", { href: address("document", { id: doc, at: start, to: end }) }, h("bdi", doc)));
  return h(".relation", h("div", name(subject), ` ${predicate} `, name(object)), folded(statements.map(source), 1));
}
