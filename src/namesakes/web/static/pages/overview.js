import { address, get } from "../api.js";
import { h } from "../dom.js";
import { counted, dotted, entityRow, language, number, section } from "../parts.js";
import { add } from "./add.js";

export async function overview() {
  const [project, { main, unknown }] = await Promise.all([get("project"), get("overview", { limit: 10 })]);
  const { documents, mentions, entities, linked } = project.counts;
  if (!documents) return add();

  const fresh = address("search", { facet: "status:new" });
  const people = h("a.more", { href: address("search", { facet: ["status:new", "type:person"] }) }, "Only the people");
  const figure = (n, label, href) => h(href ? "a" : "div", { href }, h("strong", number(n)), h("span", label));
  const list = (found, none, href, more) => found.length
    ? [h(".rows", found.map((entity) => entityRow(entity))), h("a.more", { href }, "See all"), more]
    : h("p.muted", none);
  const languages = Object.entries(project.languages).slice(0, 5).map(([code, n]) => `${number(n)} in ${language(code)}`);
  const kbs = Object.entries(project.knowledge_bases).map(([name, n]) => `${name} (${counted(n, "entry", "entries")})`);
  const content = [
    h("header.masthead",
      h("div", h("h1", project.name), h("p.muted", dotted(languages.join(", "), `Knowledge base: ${kbs.join(", ") || "none"}`))),
      h(".totals", figure(documents, "documents", "#/documents"), figure(mentions, "mentions"),
        figure(entities, "entities", "#/search"), figure(entities - linked, "new", fresh))),
    h(".columns",
      section("Main entities", "Those in most documents", list(main, "No names were found in these documents.", "#/search")),
      section("New to the knowledge base", "The most mentioned that it does not know", list(unknown, "It knows every entity here.", fresh, people))),
  ];
  return { title: project.name, content };
}
