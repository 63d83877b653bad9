// Says in words and bars why mentions were joined or kept apart.

import { h } from "./dom.js";
import { percent, quotation } from "./parts.js";

const NEGLIGIBLE = 0.15; // in log-odds
const FULL_BAR = 5, MOST_BARS = 8;

const listed = (names) => names.map((name, at) => [at && ", ", h("q", h("bdi", name))]);

export function comparison({ reason, probability, threshold, evidence }) {
  const telling = Object.entries(evidence ?? {}).filter(([, weight]) => Math.abs(weight) > NEGLIGIBLE);
  const parts = telling.sort((a, b) => Math.abs(b[1]) - Math.abs(a[1])).slice(0, MOST_BARS).sort((a, b) => b[1] - a[1]);
  const bar = ([name, weight]) => h(`li.${weight > 0 ? "for" : "against"}`,
    h("span.weight", `${weight > 0 ? "+" : "−"}${Math.abs(weight).toFixed(1)}`),
    h("span.balance", { "--share": Math.min(Math.abs(weight) / FULL_BAR, 1) }), h("span", name));
  const odds = probability != null && ` Taken alone, this pair is one with a probability of ${percent(probability)}, where a merge needs ${percent(threshold)}.`;
  return [h("p", reason, odds), parts.length && h("ul.evidence", { "aria-label": "Evidence for and against" }, parts.map(bar))];
}

export function belonging(why, quote, entity) {
  const forms = why.names.filter((name) => name !== quote.text);
  const said = [
    forms.length && ["It is also written ", listed(forms), ". "],
    why.roles.length && ["It is called ", listed(why.roles), ". "],
    why.qualifiers.length && ["It is tied to ", listed(why.qualifiers), "."],
  ].filter(Boolean);
  const likely = why.candidates.filter((entry) => entry.probability >= 0.01);
  const entries = likely.map((entry, at) => [at && ", ", h(entry.id === entity.kb ? "strong" : "span", h("bdi", entry.name)), ` ${percent(entry.probability)}`]);
  const step = (title, ...content) => [h("dt", title), h("dd", content)];
  return h("dl",
    why.corrected && step("Correction", "A correction placed it here, and later runs keep it here."),
    step("Its document", said.length ? said : "It gives only this name."),
    step("Knowledge base", likely.length ? ["From this document alone: ", entries, "."] : "No entry fits it."),
    why.other && step("Compared with", quotation(why.other, entity.kind), comparison(why.comparison)),
    !why.other && !why.corrected && step("Compared with", "Nothing: no other document was found to speak of it."));
}
