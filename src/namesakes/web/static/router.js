// Shows the page that the address names. A page is an async function from parameters to a view.

import { fill, h } from "./dom.js";

const main = document.querySelector("main");
const scrolls = new Map(); // by address, for going back
let pages, shown, latest = 0;

export function here() {
  const [, page, parameters] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { page, parameters: new URLSearchParams(parameters) };
}

export function start(known) {
  pages = known;
  history.scrollRestoration = "manual";
  addEventListener("hashchange", () => refresh());
  return refresh();
}

/** With `replace`, the present page leaves the history. */
export function go(address, replace = false) {
  if (address !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", address);
  return refresh();
}

/** Draw the page again. A slow answer never overwrites a later one. */
export async function refresh() {
  const turn = ++latest;
  const { page, parameters } = here();
  main.setAttribute("aria-busy", "true");
  dispatchEvent(new Event("leaving"));
  const view = await (Object.hasOwn(pages, page) ? pages[page] : missing)(parameters).catch(failed);
  if (turn !== latest) return;

  const returning = history.state === "seen";
  history.replaceState("seen", "");
  scrolls.set(shown, scrollY);
  shown = location.hash;
  fill(main, view.content).removeAttribute("aria-busy");
  document.title = `${view.title} · Namesakes`;
  for (const link of document.querySelectorAll("nav [data-go]")) {
    link.ariaCurrent = link.hash === `#/${view.under ?? page}` ? "page" : null;
  }
  if (document.activeElement.id !== "search") main.focus({ preventScroll: true });
  scrollTo(0, (returning && scrolls.get(shown)) || 0);
  view.shown?.(returning);
}

const missing = () => Promise.reject(new Error("There is no such page."));

function failed(error) {
  const back = h("a.button", { href: "#/" }, "Go to the overview");
  return { title: "Problem", content: h(".empty", h("h1", "That did not work"), h("p", error.message), back) };
}
