// Builds elements. A string only ever becomes a text node, so a user's text is never markup.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** `h("p.note", {title: "…"}, "text", child)`. The attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  return build(element, rest[0]?.constructor === Object ? rest.shift() : null, rest);
}

export function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Children may be nested in lists. Those that are false, null, 0 or empty are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** A button, which `key` presses too. */
export function button(label, key, onclick, classes = "") {
  const hint = key && h("kbd", { "aria-hidden": "true" }, key);
  return h(`button${classes}`, { type: "button", "data-key": key, "aria-keyshortcuts": key, onclick }, label, hint);
}

/** Shows a modal dialog, and resolves to what `content` closes it with; undefined on Escape. */
export function dialog(title, content) {
  return new Promise((resolve) => {
    const box = h("dialog", { "aria-label": title });
    const close = (answer) => {
      box.close();
      box.remove();
      resolve(answer);
    };
    box.addEventListener("close", () => close());
    box.addEventListener("mousedown", (event) => event.target === box && close());
    const cross = h("button.icon", { "aria-label": "Close", onclick: () => close() }, "×");
    fill(box, h(".sheet", h("header", h("h2", title), cross), content(close)));
    document.body.append(box);
    box.showModal();
  });
}

let toastTimer;

export function toast(message, ...controls) {
  const box = fill(document.getElementById("toast"), h("span", message), controls);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(box), 8000);
}

const loading = new Set();

/** An element that fills itself once `load` has its content. */
export function later(load) {
  const box = h("div", { "aria-busy": "true" });
  const filled = load()
    .catch((error) => h("p.problem", error.message))
    .then((content) => fill(box, content).removeAttribute("aria-busy"))
    .finally(() => loading.delete(filled));
  loading.add(filled);
  return box;
}

/** Resolves once every element of `later` is filled. */
export const allLoaded = () => Promise.all(loading);
