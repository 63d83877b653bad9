// Where the reader was on each page of the tab's history: the scroll position and the keyboard's focus.

const main = document.querySelector("main");

/** The key of the present entry in the history. It outlasts a reload. */
export function entry() {
  if (!history.state?.entry) history.replaceState({ entry: `place-${Math.random()}` }, "");
  return history.state.entry;
}

// A control is known again by what it leads to or says, as the page is drawn anew.
const signOf = (control) => control.getAttribute("href") ?? control.querySelector("[data-place]")?.dataset.place ?? control.ariaLabel ?? control.textContent;
const alike = (tag, sign) => [...main.querySelectorAll(tag)].filter((control) => signOf(control) === sign);

export function notePlace(key) {
  const control = document.activeElement, tag = control.localName;
  const sign = control !== main && main.contains(control) && signOf(control);
  sessionStorage.setItem(key, JSON.stringify({ top: scrollY, tag, sign, nth: alike(tag, sign).indexOf(control) }));
}

export const placeAt = (key) => JSON.parse(sessionStorage.getItem(key));

export function refocus({ tag, sign, nth }) {
  const control = alike(tag, sign)[nth];
  if (control && tag !== "summary") control.closest("details")?.setAttribute("open", "");
  control?.focus({ preventScroll: true });
}
