// When some documents are dated: a bar for each period, which leads to its documents.

import { address } from "./api.js";
import { h } from "./dom.js";
import { counted, dotted, number } from "./parts.js";

const MOST_BARS = 130; // beyond which the empty periods are left out

/** The year, month or day after this one. */
function next(period) {
  const date = new Date(period);
  if (period.length === 4) date.setUTCFullYear(date.getUTCFullYear() + 1);
  else if (period.length === 7) date.setUTCMonth(date.getUTCMonth() + 1);
  else date.setUTCDate(date.getUTCDate() + 1);
  return date.toISOString().slice(0, period.length);
}

function withGaps(periods) {
  const all = periods.slice(0, 1);
  while (all.at(-1) < periods.at(-1) && all.length <= MOST_BARS) all.push(next(all.at(-1)));
  return all.length > MOST_BARS ? periods : all;
}

/** `filters` are those of the Find page that gave it. */
export function timeline({ periods, first, last, undated }, filters) {
  if (!first) return h("p.muted", "None of the documents has a date.");
  const most = Math.max(...Object.values(periods));
  const bar = (period) => {
    if (!periods[period]) return h("span");
    const label = `${period}: ${counted(periods[period], "document")}`;
    return h("a", { href: address("find", { ...filters, since: period, until: period }), title: label, "aria-label": label, tabindex: -1, "--share": periods[period] / most });
  };
  const end = (label, { doc, date }) => h("span", `${label} `, h("a", { href: address("document", { id: doc }), title: doc }, date));
  return h(".timeline", h(".bars", withGaps(Object.keys(periods).sort()).map(bar)),
    h("p.muted", dotted(end("First", first), end("last", last), undated && `${number(undated)} undated`)));
}
