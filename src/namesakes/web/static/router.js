// Shows the page that the address names. A page is an async function from parameters to a view.

import { allLoaded, fill, h } from "./dom.js";
import { entry, notePlace, placeAt, refocus } from "./places.js";

const main = document.querySelector("main");
let pages, latest = 0;
let shown; // the entry of the history that is drawn

export function here() {
  const [, page, parameters] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { page, parameters: new URLSearchParams(parameters) };
}

export function start(known) {
  pages = known;
  history.scrollRestoration = "manual";
  addEventListener("hashchange", () => refresh());
  addEventListener("pagehide", () => shown && notePlace(shown));
  return refresh();
}

/** With `replace`, the present page leaves the history. */
export function go(address, replace = false) {
  if (address !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", address);
  return refresh();
}

/** Draw the page again. A slow answer never overwrites a later one. */
export async function refresh() {
  const turn = ++latest, key = entry();
  const { page, parameters } = here();
  main.setAttribute("aria-busy", "true");
  dispatchEvent(new Event("leaving"));
  const view = await (Object.hasOwn(pages, page) ? pages[page] : missing)(parameters).catch(failed);
  if (key !== shown && placeAt(key)) await allLoaded(); // or the page would lack its height and its controls
  if (turn !== latest) return;

  if (shown) notePlace(shown);
  const place = placeAt(key), redrawn = key === shown;
  shown = key;
  fill(main, view.content).removeAttribute("aria-busy");
  document.title = `${view.title} · Namesakes`;
  for (const link of document.querySelectorAll("nav [data-go]")) {
    link.ariaCurrent = link.hash === `#/${view.under ?? page}` ? "page" : null;
  }
  if (document.activeElement.id !== "search") main.focus({ preventScroll: true });
  if (place && !redrawn) refocus(place);
  scrollTo(0, place?.top ?? 0);
  view.shown?.(Boolean(place));
}

const missing = () => Promise.reject(new Error("There is no such page."));

function failed(error) {
  const back = h("a.button", { href: "#/" }, "Go to the overview");
  return { title: "Problem", content: h(".empty", h("h1", "That did not work"), h("p", error.message), back) };
}
