// One question at a time. An answer takes it off the queue, so the next takes its place.

import { address, get } from "../api.js";
import { correct } from "../correcting.js";
import { button, h, later } from "../dom.js";
import { apply, link, merge } from "../entity-edits.js";
import { confirm, mentionList } from "../mentions.js";
import { badge, cited, counted, dot, dotted, empty, entityAddress, otherNames, pager, percent, quotation, reader, section, what } from "../parts.js";
import { editable } from "../project.js";
import { comparison } from "../reasons.js";

const AHEAD = 50, MOST = 200;
const SCOPES = { "": "All", person: "People", organization: "Organizations", location: "Places" };

const scopes = (chosen) => h(".scopes", Object.entries(SCOPES).map(([kind, label]) =>
  h("a.facet", { href: address("review", { kind }), "aria-current": kind === (chosen ?? "") && "true" }, label)));

function card(entity, ...content) {
  return h(".card",
    h("p.eyebrow", dot(entity.kind), entity.kind, badge(entity.status)),
    h("h2", h("a", { href: entityAddress(entity.id) }, h("bdi", entity.name))),
    h("p", what(entity)),
    h("p.muted", dotted(`${counted(entity.mentions, "mention")} in ${counted(entity.document_count, "document")}`,
      otherNames(entity).slice(0, 5).map((name) => h("bdi", name)))),
    content);
}

async function pair({ entities: [first, second], probability }) {
  const side = async (entity) => {
    const groups = await get("entity/mentions", { id: entity.id, limit: 12 });
    const legible = groups.toSorted((a, b) => (b.document.lang === reader) - (a.document.lang === reader)).slice(0, 3);
    return card(entity, legible.map(({ document, mentions: [quote] }) => [cited(document, quote), quotation(quote, entity.kind, document.lang)]));
  };
  const ids = { id: first.id, other: second.id };
  return {
    question: "Are these two the same?",
    note: `They were kept apart, but are ${percent(probability)} likely to be one.`,
    answers: [
      button("Yes, merge them", "y", () => merge(second, first), ".primary"),
      button("No, keep them apart", "n", () => correct("keep-apart", { entity: first.id, other: second.id }, [first, second])),
    ],
    evidence: [h(".columns.cards", await Promise.all([first, second].map(side))),
      section("The evidence", null, h(".why", later(async () => comparison(await get("entity/comparison", ids)))))],
  };
}

async function single({ entities: [entity] }) {
  const groups = await get("entity/doubts", { id: entity.id });
  return {
    question: entity.kb ? "Is this link right?" : "Is this one entity?",
    note: editable && "Yes confirms the mentions below, with their repeats. Tick any that do not belong, and it splits those off.",
    answers: [
      button("Yes, confirm", "y", () => confirm(entity), ".primary"),
      entity.kb && button("No, unlink", "n", () => apply("link", entity, { kb: null })),
      button("Link…", "l", () => link(entity)), button("Merge…", "m", () => merge(entity)), button("No entity", "x", () => apply("ignore", entity)),
    ],
    evidence: [card(entity, h("p.quote", { dir: "auto" }, entity.quotation)), section("Its least sure mentions", null, mentionList(entity, groups))],
  };
}

export async function review(parameters) {
  const asked = Number(parameters.get("at")) || 0, limit = Math.min(asked + AHEAD, MOST);
  const kind = parameters.get("kind"), queue = await get("review", { limit, kind });
  if (!queue.length) {
    const advice = h("p", "Doubtful links, and namesakes that may be one, wait here for your decision. More may come as you add documents.");
    return { title: "Review", content: empty("Nothing to review", advice, kind && h("a.button", { href: "#/review" }, "Review all kinds")) };
  }
  const at = Math.min(asked, queue.length - 1), item = queue[at];
  const { question, note, answers, evidence } = await (item.entities[1] ? pair : single)(item);
  const place = `${at + 1} of ${queue.length}${queue.length === limit ? "+" : ""}`;
  const content = h(".narrow.review",
    scopes(kind),
    h("header.profile", h("p.eyebrow", "Review", h("span.muted", "the most uncertain and consequential first")), h("h1", question), h("p.muted", note)),
    h(".answers", h(".actions", editable && answers),
      pager(at && address("review", { kind, at: at - 1 }), place, at + 1 < queue.length && address("review", { kind, at: at + 1 }), "Skip")),
    evidence);
  return { title: "Review", content };
}
