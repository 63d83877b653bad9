import { get, send } from "../api.js";
import { h, toast } from "../dom.js";
import { empty, section } from "../parts.js";

/** Fetched here, so that a refusal is shown and not saved as the file. */
async function download(event) {
  event.preventDefault();
  const { href, download: name } = event.currentTarget;
  toast(`Preparing ${name}…`);
  try {
    const file = URL.createObjectURL(await (await send(href)).blob());
    h("a", { href: file, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(file), 60_000);
    toast(`${name} is ready`);
  } catch (error) {
    toast(error.message);
  }
}

export async function exportPage() {
  const [project, formats] = await Promise.all([get("project"), get("exports")]);
  if (!project.counts.documents) return { title: "Export", content: empty("Nothing to export yet", h("a.button", { href: "#/add" }, "Add documents")) };
  const row = ({ format, title, about, file_name: name }) => h("a.row", { href: `/api/exports/${format}`, download: name, "data-stop": true, onclick: download },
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
