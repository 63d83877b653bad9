// Says in plain words why mentions were joined or kept apart. The model's figures are behind a fold.

import { h } from "./dom.js";
import { cited, percent, quotation } from "./parts.js";

const FULL_BAR = 5; // in log-odds

const listed = (names) => names.map((name, at) => [at && ", ", h("q", h("bdi", name))]);

function bar([name, weight], ...more) {
  return h(`li.${weight > 0 ? "for" : "against"}`,
    h("span.weight", `${weight < 0 ? "−" : "+"}${Math.abs(weight).toFixed(1)}`),
    h("span.balance", { "--share": Math.min(Math.abs(weight) / FULL_BAR, 1) }), h("span", name, more));
}

function figures(why, ...more) {
  const parts = Object.entries(why?.evidence ?? {}), total = parts.reduce((sum, [, weight]) => sum + weight, 0);
  const bars = parts.length && h("ul.evidence", { "aria-label": "Evidence for and against" },
    parts.map((part) => bar(part)), bar(["in all", total], `: the log-odds of ${percent(why.probability)}`));
  return (bars || more.some(Boolean)) && h("details.model", h("summary", "The model’s figures"), bars, more);
}

const words = ({ reason, points }) => [h("p", reason), points.length && h("ul.points", points.map((point) => h("li", point)))];

export const comparison = (why) =>
  [why.probability != null && h("p", h("strong", `${percent(why.probability)} likely the same`)), words(why), figures(why)];

export function belonging(why, quote, entity) {
  const forms = why.names.filter((name) => name !== quote.text);
  const said = [
    forms.length && ["It is also written ", listed(forms), ". "],
    why.roles.length && ["It is called ", listed(why.roles), ". "],
    why.qualifiers.length && ["It is tied to ", listed(why.qualifiers), "."],
  ].filter(Boolean);
  const likely = why.candidates.filter((entry) => entry.probability >= 0.01);
  const entries = (label) => likely.map((entry, at) => [at && ", ", h(entry.id === entity.kb ? "strong" : "span", h("bdi", entry.name)), label?.(entry)]);
  const step = (title, ...content) => [h("dt", title), h("dd", content)];
  return [h("dl",
    step("Verdict", h("strong", `${percent(quote.confidence)} sure`), " that this is ", h("bdi", entity.name), !entity.name.endsWith(".") && "."),
    why.corrected && step("Correction", "A correction placed it here, and later runs keep it here."),
    step("Its document", said.length ? said : "It gives only this name."),
    step("Knowledge base", likely.length ? ["This document alone points to ", entries(), "."] : "No entry fits it."),
    why.other && step("Compared with", cited(why.other_document, why.other), quotation(why.other, entity.kind, why.other_document.lang), words(why.comparison)),
    !why.other && !why.corrected && step("Compared with", "Nothing: no other document was found to speak of it.")),
  figures(why.comparison, likely.length && h("p", "The entries, from this document alone: ", entries((entry) => ` ${percent(entry.probability)}`), "."))];
}
