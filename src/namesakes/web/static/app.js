// Starts the pages, the search field, the keys and the theme.

import { address } from "./api.js";
import { countNotices } from "./correcting.js";
import { listen, showKeys, step } from "./keys.js";
import { add, acceptDrops } from "./pages/add.js";
import { api } from "./pages/api.js";
import { connections } from "./pages/connections.js";
import { corrections } from "./pages/corrections.js";
import { documentPage, documents } from "./pages/documents.js";
import { entity } from "./pages/entity.js";
import { exportPage } from "./pages/export.js";
import { find } from "./pages/find.js";
import { overview } from "./pages/overview.js";
import { review } from "./pages/review.js";
import { acceptLists, screen } from "./pages/screen.js";
import { search } from "./pages/search.js";
import { editable } from "./project.js";
import { go, here, start } from "./router.js";

const root = document.documentElement;
root.style.colorScheme = localStorage.theme ?? "";
document.getElementById("theme").onclick = () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const chosen = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
  localStorage.theme = root.style.colorScheme = chosen === system ? "" : chosen;
};
document.getElementById("help").onclick = showKeys;

const field = document.getElementById("search");
let searching;
field.oninput = () => {
  const { page, parameters } = here();
  const facet = page === "search" ? parameters.getAll("facet") : [];
  searching = go(address("search", { q: field.value, facet }), page === "search");
};
field.onkeydown = async (event) => {
  if (event.isComposing || !["Escape", "ArrowDown", "Enter"].includes(event.key)) return;
  event.preventDefault();
  await searching;
  document.querySelector("main").focus({ preventScroll: true });
  if (event.key !== "Escape") step(1);
  if (event.key === "Enter" && here().page === "search") document.activeElement.click();
};
addEventListener("leaving", () => {
  const q = (here().page === "search" && here().parameters.get("q")) || "";
  if (field.value !== q) field.value = q;
});

document.getElementById("read-only").hidden = editable;
document.querySelector("[data-go=a]").hidden = !editable;
addEventListener("hashchange", countNotices);
countNotices();
listen();
acceptLists();
if (editable) acceptDrops();
start({ "": overview, search, entity, documents, document: documentPage, find, connections, screen, review, corrections, add, export: exportPage, api });
