import { address, apiAddress, get } from "../api.js";
import { button, dialog, h, later } from "../dom.js";
import { download } from "../downloads.js";
import { apply, link, merge, rename, setKind } from "../entity-edits.js";
import { graph } from "../graph.js";
import { confirm, mentionList } from "../mentions.js";
import { badge, counted, dot, dotted, entityAddress, entityRow, folded, language, listPager, meter, number, percent, section } from "../parts.js";
import { editable } from "../project.js";
import { comparison } from "../reasons.js";
import { relation } from "../relations.js";
import { timeline } from "../timeline.js";

const SIZE = 40, ALIAS_SIZE = 200, FEW_ALIASES = 12, FEW_TIES = 4;

function header({ entity, source, url, checked_mentions: checked }) {
  const ignored = entity.status === "ignored";
  return h("header.profile",
    h("p.eyebrow", dot(entity.kind), entity.kind, badge(entity.status),
      checked && !ignored && h("span.badge.checked", { title: "The mentions that you were shown and vouched for" }, `${number(checked)} of ${number(entity.mentions + entity.repeats)} checked`)),
    h("h1", h("bdi", entity.name), Object.entries(entity.names).map(([lang, name]) => name !== entity.name && h("bdi.also", { lang }, name))),
    entity.description && h("p.lede", entity.description),
    h("p.muted", dotted(`${counted(entity.mentions, "mention")} in ${counted(entity.document_count, "document")}`,
      entity.repeats && `${number(entity.repeats)} more in quoted replies`, entity.languages.map(language).join(", "),
      url ? h("a", { href: url, target: "_blank", rel: "noreferrer" }, `${source} ↗`) : source && `From ${source}`, h("code", entity.id))),
    entity.addresses.length && h("p.addresses", { "aria-label": "E-mail addresses" }, dotted(entity.addresses.map((one) => h("code", one)))),
    h("p.muted", dotted(h("a", { href: address("find", { entity: entity.id }) }, "Find in its documents"),
      h("a", { href: address("connections", { id: entity.id }) }, "Connections"),
      button("Save its profile", "p", () => download(apiAddress("entity/profile", { id: entity.id }), `${entity.name}.html`), ".quiet"))),
    editable && h(".actions", ignored ? button("Restore", "y", () => apply("confirm", entity), ".primary") : [
      button("Merge…", "m", () => merge(entity)), button("Link…", "l", () => link(entity)), button("Rename…", "r", () => rename(entity)),
      button("Kind…", "c", () => setKind(entity)), button("Confirm", "y", () => confirm(entity)), button("No entity", "x", () => apply("ignore", entity)),
    ]));
}

function types(entity) {
  const row = (type) => h("li", h("a", { href: address("search", { facet: `type:${type}` }) }, type),
    Object.hasOwn(entity.scores, type) && [meter(entity.scores[type]), h("small", percent(entity.scores[type]))]);
  return section("Types", null, h("ul.types", entity.types.map(row)));
}

/** A wrong merge shows as an alias that does not fit, so each leads to its own mentions. */
function aliases({ id, name, aliases: others, alias_counts: counts }, chosen) {
  const all = [...new Set(Object.hasOwn(counts, name) ? [name, ...others] : others)];
  const link = (alias, ...label) => h("a.facet", { href: address("entity", { id, alias }), "aria-current": alias === chosen && "true" }, label);
  const [few, more] = folded(all.map((alias) => link(alias, h("bdi", alias), Object.hasOwn(counts, alias) && h("small", number(counts[alias])))), FEW_ALIASES);
  if (more) more.open = all.indexOf(chosen) >= FEW_ALIASES;
  return others.length && h(".scopes.aliases", { role: "group", "aria-label": "Written as" }, link("", "All"), few, more);
}

function namesake(entity, { entity: other, probability }) {
  const explain = () => dialog(`Why ${other.name} is another entity`, () =>
    h(".why", later(async () => comparison(await get("entity/comparison", { id: entity.id, other: other.id })))));
  return h(".namesake", entityRow(other, counted(other.mentions, "mention")),
    h(".verdict", probability != null && h("span", `${percent(probability)} likely the same`), button("Why apart?", null, explain, ".quiet"),
      editable && button("Merge", null, () => merge(other, entity), ".quiet")));
}

/** Another entity, and a link to where the two are together. */
const tie = (entity, other, within, label) => h(".tie-row", h("a", { href: entityAddress(other.id) }, h("bdi", other.name)),
  h("a", { href: address("find", { entity: [entity.id, other.id], within }) }, label));

async function correspondents(entity) {
  const contacts = await get("entity/correspondents", { id: entity.id, limit: 200 });
  const row = ({ entity: other, sent, received }) => tie(entity, other, "exchange", dotted(sent && `${number(sent)} to them`, received && `${number(received)} from them`));
  return contacts.length && section("Correspondents", "Messages, copies included", folded(contacts.map(row), 2 * FEW_TIES));
}

async function relations(entity) {
  const found = await get("entity/relations", { id: entity.id });
  return found.length && section("Stated relations", "Now or in the past", folded(found.map(relation), FEW_TIES));
}

async function dates(entity) {
  if (!(await get("project")).indexed) return section("When", null, h("p.muted", h("a", { href: "#/find" }, "Index the project"), " to see its dates."));
  const filters = { entity: entity.id }, found = await get("documents/timeline", filters);
  return found.first && section("When", null, timeline(found, filters));
}

async function companions(entity) {
  const company = await get("entity/companions", { id: entity.id });
  const note = company.sampled && `In a sample of ${company.passages} passages`;
  const rows = company.companions.map(({ entity: other, passages }) => tie(entity, other, "passage", company.sampled ? `${passages}+ shared passages` : counted(passages, "shared passage")));
  return section("Appears with", note, rows.length ? [graph(entity, company), folded(rows, FEW_TIES)] : h("p.muted", "No other name stands near it."));
}

export async function entity(parameters) {
  const id = parameters.get("id"), alias = parameters.get("alias") ?? "", skip = Number(parameters.get("skip"));
  const limit = alias ? ALIAS_SIZE : SIZE;
  const [profile, groups] = await Promise.all([get("entity", { id }), get("entity/mentions", { id, alias, skip, limit })]);
  if ((skip || alias) && !groups.length) return entity(new URLSearchParams({ id })); // a split has emptied this page
  const found = profile.entity, count = groups.flatMap((group) => group.mentions).length;
  const content = h(".split",
    h("div", header(profile),
      section("Mentions", editable && "Tick any that do not belong", aliases(found, alias), mentionList(found, groups, Boolean(alias)),
        listPager("entity", { id, alias, skip }, limit, count, count === limit && skip + count < found.mentions + found.repeats))),
    h("aside", later(() => dates(found)), later(() => relations(found)), later(() => correspondents(found)), later(() => companions(found)),
      section("Namesakes", null, profile.namesakes.length ? folded(profile.namesakes.map((n) => namesake(found, n)), 3) : h("p.muted", "No other entity has its name.")),
      types(found)));
  return { title: found.name, under: "search", content };
}
