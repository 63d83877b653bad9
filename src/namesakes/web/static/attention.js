// Corrections that a run could not keep on their words or their entry.

import { address, get } from "./api.js";
import { dismiss, undo } from "./correcting.js";
import { h, toast } from "./dom.js";
import { link } from "./entity-edits.js";
import { entityAddress, flat, number, section } from "./parts.js";
import { editable } from "./project.js";

const entityOf = async (notice) => notice.entity && (await get("entity", { id: notice.entity })).entity;

function account(notice) {
  const lost = h("bdi.name", notice.text);
  return [
    notice.lost === "link"
      ? h("p", "The knowledge bases no longer have the entry ", lost, ".")
      : h("p", lost, " cannot be found again for certain in ", h("a", { href: address("document", { id: notice.doc, at: notice.start }) }, h("bdi", notice.doc)), "."),
    h("p.muted", "Your correction: ", notice.entity ? h("a", { href: entityAddress(notice.entity) }, notice.summary) : notice.summary),
    notice.context && h("p.muted", "The text was: ", h("q.quote", { dir: "auto" }, flat(notice.context))),
  ];
}

function card(notice) {
  const control = (tag, label, key, attributes) => h(tag, { "data-row-key": key, ...attributes }, label, h("kbd", { "aria-hidden": "true" }, key));
  const again = notice.lost === "link"
    ? notice.entity && control("button", "Link again…", "r", { onclick: () => entityOf(notice).then(link, (error) => toast(error.message)) })
    : control("a.button", "Select the words again", "r", { href: address("document", { id: notice.doc, at: notice.start, redo: notice.id }) });
  return h(".card.notice", { tabindex: 0, "data-stop": true }, account(notice),
    editable && h(".actions", again,
      control("button", "Undo the correction", "u", { onclick: () => undo(notice.corrections.at(-1)) }),
      control("button", "Dismiss", "d", { onclick: () => dismiss(notice), title: "Give up what was lost. The rest of the correction holds" })));
}

export async function noticeList() {
  const { total, notices } = await get("corrections/attention");
  const note = total > notices.length ? `The first ${notices.length} of ${number(total)}` : "What they were made on has changed";
  return total && h(".attention", section("Corrections that need attention", note, notices.map(card)));
}

/** A notice, its entity, and a card that asks for its words. Undefined once it has been dealt with. */
export async function redoing(id) {
  const [notice] = (await get("corrections/attention", { id })).notices;
  return notice && {
    notice,
    entity: await entityOf(notice),
    card: h(".card.notice", h("h2", "Select the words to correct again"), account(notice), h(".actions", h("a.button", { href: "#/corrections" }, "Cancel"))),
  };
}
