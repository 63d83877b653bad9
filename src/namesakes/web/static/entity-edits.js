// Corrections of who is who, and the questions that they ask first.

import { get } from "./api.js";
import { correct } from "./correcting.js";
import { alternatives, ask, choice, pick, textInput } from "./dialogs.js";
import { h } from "./dom.js";
import { KINDS, counted, dot, dotted, gist, what } from "./parts.js";

/** A correction that needs nothing but the entity. */
export const apply = (action, entity, more) => correct(action, { entity: entity.id, ...more }, [entity]);

/** With nothing typed, it offers the entity's namesakes. */
function pickOther(title, entity) {
  return pick(title, "Search the project", "", async (q) => {
    const near = q ? [] : (await get("entity", { id: entity.id })).namesakes.map((namesake) => namesake.entity);
    const found = near.length ? near : (await get("search", { q: q || entity.name.split(" ").at(-1).slice(0, 200), limit: 12, quick: true })).entities;
    return found.filter((other) => other.id !== entity.id).map((other) => [other, gist(other)]);
  });
}

/** Resolves to the side whose link the merged entity is to have. */
async function askWhichLink(entity, into) {
  const row = (side, { kb, name, ...rest }) => (kb
    ? [side, ["The link of ", h("bdi", name)], dotted(what(rest), h("code", kb))]
    : [side, "No link", [h("bdi", name), " has none now"]]);
  const { group, chosen } = alternatives([row("into", into), row("entity", entity)], true);
  const lead = h("p", h("bdi", entity.name), " and ", h("bdi", into.name), " are not linked to the same entry.");
  return (await ask("Which link is right?", [lead, group], "Merge")) && chosen();
}

/** The result has the name, kind and link of `into`, unless the user prefers the other's link. */
export async function merge(entity, into) {
  into ??= await pickOther(`Merge ${entity.name} into…`, entity);
  if (!into) return;
  const link = entity.kb && entity.kb !== into.kb ? await askWhichLink(entity, into) : "into";
  if (link) await correct("merge", { entity: entity.id, into: into.id, link }, [entity, into]);
}

export async function move(entity, mentions) {
  const into = await pickOther("Move the chosen mentions to…", entity);
  if (into) await correct("split", { mentions, into: into.id }, [entity, into]);
}

export async function link(entity) {
  const none = [{ id: null }, choice("other", "No entry", "The knowledge base does not have it")];
  const row = (entry) => {
    const holder = entry.entity?.id !== entity.id && entry.entity;
    const merging = holder && ["In use: linking merges this entity into ", h("bdi", holder.name), ` (${counted(holder.mentions, "mention")})`];
    return [{ id: entry.id, holder }, choice(entry.kind, entry.name, what(entry), entry.id === entity.kb ? "linked now" : entry.id, merging)];
  };
  const entry = await pick(`Link ${entity.name} to…`, "A name, an id or a Wikipedia address", entity.name, async (q) => {
    const rows = (q.trim() ? await get("entries", { q, limit: 20 }) : []).map(row);
    return entity.kb && q === entity.name ? [none, ...rows] : [...rows, none];
  });
  if (entry) await correct("link", { entity: entity.id, kb: entry.id }, [entity, entry.holder]);
}

export async function setKind(entity) {
  const kind = await pick(`What is ${entity.name}?`, "Its kind", "", async (q) =>
    KINDS.filter((other) => other !== entity.kind && other.startsWith(q.trim().toLowerCase())).map((other) => [other, [dot(other), h("span.gist", other)]]));
  if (kind) await apply("set-kind", entity, { kind });
}

export async function rename(entity) {
  const input = textInput(entity.name, { "aria-label": "Name", autofocus: true });
  if ((await ask("Rename", input, "Rename")) && input.value !== entity.name) await apply("rename", entity, { name: input.value });
}
