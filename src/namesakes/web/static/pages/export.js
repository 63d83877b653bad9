import { get } from "../api.js";
import { h } from "../dom.js";
import { download } from "../downloads.js";
import { empty, section } from "../parts.js";

function save(event) {
  event.preventDefault();
  download(event.currentTarget.href, event.currentTarget.download);
}

export async function exportPage() {
  const [project, formats] = await Promise.all([get("project"), get("exports")]);
  if (!project.counts.documents) return { title: "Export", content: empty("Nothing to export yet", h("a.button", { href: "#/add" }, "Add documents")) };
  const row = ({ format, title, about, file_name: name }) => h("a.row", { href: `/api/exports/${format}`, download: name, "data-stop": true, onclick: save },
    h("span.gist", h("span.name", title), h("span.what.whole", about)), h("code.figures", name));
  const service = (path, about) => h("p", about, h("br"), h("code.address", location.origin + path));
  const content = h(".split",
    h("div", h("header.heading", h("h1", "Export"), h("p", "With your corrections")), h(".rows", formats.map(row))),
    h("aside",
      section("OpenRefine", null, h("p.muted", "In a column's menu, choose Reconcile, start reconciling, and add a standard service."),
        service("/reconcile", "To match against this project:"), service("/reconcile/kb", "To match against its knowledge base:")),
      section("Your own programs", null, h("p", "All that these pages do goes through ", h("a", { href: "#/api" }, "the JSON API"), "."))));
  return { title: "Export", content };
}
