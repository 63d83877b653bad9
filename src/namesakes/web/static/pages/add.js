// Adding documents: dropped or chosen files, pasted text, and the progress of each addition.

import { POLL, address, get, isOpen, post, upload } from "../api.js";
import { countNotices } from "../correcting.js";
import { button, fill, h, later, toast } from "../dom.js";
import { marked } from "../marked.js";
import { counted, dotted, empty, field, listPager, number, pastTheEnd, section, titleOf, when } from "../parts.js";
import { editable } from "../project.js";
import { removeAddition } from "../removing.js";
import { go, here } from "../router.js";

const SHOWN = 5; // jobs that have ended
const SIZE = 10; // additions
const FEW_PROBLEMS = 5;
const RETRY = 2000; // milliseconds, while the server is away
const AWAY = "The server does not answer. What you added is kept, and resumes when namesakes serve is started again.";

// These outlive the page, so that neither a draft nor an upload is lost by looking elsewhere.
const title = h("input", { type: "text", placeholder: "Optional", maxlength: 200 });
const text = h("textarea", { rows: 6, placeholder: "An article, a letter, a transcript…", dir: "auto" });
const options = { text_column: h("input", { type: "text", placeholder: "The obvious one" }), encoding: h("input", { type: "text", placeholder: "Detected" }) };
// An option holds for one upload, and only while it can be seen.
const clearOptions = () => Object.values(options).forEach((input) => (input.value = ""));
const optionsFold = h("details", { ontoggle: () => optionsFold.open || clearOptions() }, h("summary", "Options for tables and old files"),
  h(".columns", field("Text column", options.text_column), field("Encoding", options.encoding)), h("p.muted", "They apply to the next upload only."));
addEventListener("leaving", () => here().page === "add" || clearOptions());
const away = h("p.problem.card.away", { hidden: true, role: "alert" }, AWAY);
const sending = h("div"), jobs = h("div", { "aria-live": "polite" }), preview = h("div"), additions = h("div");
const states = new Map(); // of the jobs, as last seen
let cards = new Map(); // by each job's JSON, so that one stays unfolded while another goes on
const drafts = new Map(); // the pasted text of each job, to hand back if it fails
let timer, drawn, lastEnded;

const attempt = (action) => (...given) => action(...given).catch((error) => toast(error.message));

function summary({ state, outcome: { added, replaced, removed, unchanged, skipped } }) {
  if (state === "failed") return "Nothing was changed";
  if (removed) return `Removed ${counted(removed, "document")}`;
  return dotted(`Added ${counted(added, "document")}`, replaced && `${number(replaced)} replaced`,
    unchanged && `${number(unchanged)} already here`, skipped && `${number(skipped)} skipped`).join("");
}

function problems({ id, outcome }) {
  const line = (problem) => h("p.problem", problem), more = outcome.skipped - FEW_PROBLEMS;
  const rest = h("div");
  const ontoggle = () => rest.firstChild || fill(rest, later(async () => h("p.problem.skipped", (await get("job/skipped", { id })).slice(FEW_PROBLEMS).join("\n"))));
  return [outcome.error && line(outcome.error), outcome.problems.slice(0, FEW_PROBLEMS).map(line),
    outcome.problems.length > FEW_PROBLEMS && h("details.fold", { ontoggle }, h("summary", `${number(more)} more skipped`), rest)];
}

function jobCard(job) {
  const { step, outcome } = job, open = isOpen(job.state);
  const stage = job.state === "waiting" ? "Waiting" : [step?.stage ?? "Starting", step?.total > 1 && `: ${number(step.done)} of ${number(step.total)}`];
  const link = (id) => h("li", h("a", { href: address("document", { id }) }, h("bdi", titleOf({ id, file: Object.hasOwn(outcome.files, id) && outcome.files[id] }))));
  return h(`.card.job.${job.state}`,
    h("header", h("bdi.name", job.label), h("span", open ? stage : summary(job))),
    open && h("progress", { "aria-label": "Progress", max: step?.total, value: step?.total > 1 && step.done }),
    problems(job),
    outcome.notices && h("p", h("a.unsure", { href: "#/corrections" }, `${counted(outcome.notices, "correction needs", "corrections need")} attention`)),
    outcome.notes.map((note) => h("p.muted", note)),
    outcome.documents.length && h("ul.chips", outcome.documents.slice(0, 12).map(link), h("li", h("a", { href: "#/?added" }, "See who is who →"))));
}

async function listAdditions() {
  const skip = Number(here().page === "add" && here().parameters.get("skip"));
  const found = await get("additions", { skip, limit: SIZE + 1 }), shown = found.slice(0, SIZE);
  const row = (addition) => {
    const removal = button("Remove…", null, () => removeAddition(addition, removal, watch), ".quiet");
    return h(".row.addition",
      h("span.gist", h("span.line", h("a", { href: address("document", { id: addition.document }) }, h("bdi", titleOf({ id: addition.document, file: addition.file }))),
        addition.documents > 1 && h("span.muted", `and ${counted(addition.documents - 1, "other document")}`))),
      when(addition.time), removal);
  };
  if (skip && !found.length) return fill(additions, pastTheEnd("add"));
  fill(additions, found.length &&
    section("Earlier additions", "The newest first", h(".rows", shown.map(row)), listPager("add", { skip }, SIZE, shown.length, found.length > SIZE)));
}

/** Draw the jobs, and go on asking while any is under way. */
async function watch() {
  const queue = await get("jobs");
  away.hidden = true;
  jobs.hidden = false;
  for (const job of queue.jobs) {
    if (isOpen(states.get(job.id)) && !isOpen(job.state) && !jobs.isConnected) toast(`${job.label}: ${summary(job)}`, h("a.button", { href: "#/add" }, "Details"));
    if (job.state === "failed" && drafts.has(job.id)) text.value ||= drafts.get(job.id);
    if (!isOpen(job.state)) drafts.delete(job.id);
    states.set(job.id, job.state);
  }
  if (drawn !== (drawn = JSON.stringify(queue.jobs))) {
    const shown = queue.jobs.filter((job, at) => at < SHOWN || isOpen(job.state)).map((job) => [JSON.stringify(job), job]);
    cards = new Map(shown.map(([key, job]) => [key, cards.get(key) ?? jobCard(job)]));
    fill(jobs, [...cards.values()]);
  }
  clearTimeout(timer);
  if (queue.jobs.some((job) => isOpen(job.state))) timer = setTimeout(poll, POLL);
  if (lastEnded !== (lastEnded = queue.jobs.find((job) => !isOpen(job.state))?.id)) await Promise.all([listAdditions(), countNotices()]);
  return queue;
}

function poll() {
  watch().catch(() => {
    away.hidden = false;
    jobs.hidden = true;
    timer = setTimeout(poll, RETRY);
  });
}

/** Each file comes with the name that its document is to have. */
async function send(files) {
  const { most_files: mostFiles, most_bytes: mostBytes } = await get("jobs");
  if (!files.length) throw new Error("There are no files in that.");
  if (files.length > mostFiles || files.reduce((sum, [file]) => sum + file.size + 300, 0) > mostBytes) {
    throw new Error(`That is over ${number(mostFiles)} files or ${number(mostBytes / 1e6)} MB. Add it in parts, or with namesakes run.`);
  }
  const form = new FormData();
  for (const [file, name] of files) form.append("files", file, name);
  for (const [name, input] of Object.entries(options)) form.append(name, input.value.trim());
  clearOptions();
  const bar = h("progress", { "aria-label": "Sent" }), card = h(".card.job", h("header", `Sending ${counted(files.length, "file")}`), bar);
  sending.append(card);
  await upload("files", form, (share) => (bar.value = share)).finally(() => card.remove());
  await watch();
}

/** The files in a dropped file or folder. Hidden ones in a folder are left out, as by `run`. */
async function filesIn(entry) {
  if (entry.isFile) return [[await new Promise((...settle) => entry.file(...settle)), entry.fullPath.slice(1)]];
  const reader = entry.createReader(), children = [];
  for (let some; (some = await new Promise((...settle) => reader.readEntries(...settle))).length;) children.push(...some);
  return (await Promise.all(children.filter((child) => !/^(\.|~\$)/.test(child.name)).map(filesIn))).flat();
}

/** Files may be dropped on any page. */
export function acceptDrops() {
  const hover = (on) => (event) => {
    if (!event.dataTransfer.types.includes("Files")) return false;
    event.preventDefault();
    document.body.classList.toggle("dropping", on);
    return true;
  };
  addEventListener("dragover", hover(true));
  addEventListener("dragleave", hover(false));
  addEventListener("drop", attempt(async (event) => {
    if (!hover(false)(event)) return;
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    await go("#/add");
    await send((await Promise.all(items.map(([entry, file]) => (entry ? filesIn(entry) : [[file, file.name]])))).flat());
  }));
}

async function paste() {
  const job = await post("documents", { documents: [{ text: text.value, title: title.value.trim() || null }] });
  drafts.set(job.id, text.value);
  text.value = title.value = "";
  fill(preview);
  await watch();
  scrollTo(0, 0);
}

async function tryText() {
  const typed = text.value;
  fill(preview, h(".text.card", { dir: "auto" }, marked({ text: typed, ...(await post("annotate", { text: typed })) })));
}

export async function add() {
  if (!editable) return { title: "Read-only", content: empty("Documents cannot be added to a read-only project") };
  const [project, { endings }] = await Promise.all([get("project"), watch(), listAdditions()]);
  const onchange = attempt(async () => {
    const files = [...chooser.files].map((file) => [file, file.name]);
    chooser.value = "";
    await send(files);
  });
  const chooser = h("input", { type: "file", multiple: true, hidden: true, onchange });
  const first = !project.counts.documents;
  const content = h(".narrow.adding",
    h("header.profile", h("h1", first ? "Who is who in your documents?" : "Add documents"),
      h("p.lede", first
        ? "Namesakes finds the people, organizations and places, tells namesakes apart, and joins their names across languages."
        : "Your corrections hold, and an updated table adds only what is new.")),
    away, sending, jobs,
    h(".drop", h("h2", "Drop files or folders here"), h("p.muted", { title: endings.join(" ") }, "PDF, scans, Office, e-mail, HTML, tables, JSON, plain text or zips of these"),
      button("Choose files…", "f", () => chooser.click(), ".primary"), chooser),
    optionsFold,
    section("Or paste a text", null, field("Title", title), field("Text", text),
      h(".actions", button("Add to the project", null, attempt(paste), ".primary"), button("Only show its names", null, attempt(tryText))), preview),
    additions);
  return { title: "Add documents", under: "add", content };
}
