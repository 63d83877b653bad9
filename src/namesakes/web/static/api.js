// Talks to the JSON API, and writes the addresses of pages.

function query(parameters, keep) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) => [value].flat().map((v) => [name, v]));
  const text = String(new URLSearchParams(pairs.filter(([, value]) => keep(value))));
  return text && `?${text}`;
}

/** A page takes what is missing for 0 or empty, so its address stays short. */
export const address = (page, parameters = {}) => `#/${page}${query(parameters, Boolean)}`;

const UNREACHABLE = "The server does not answer. Is namesakes serve still running?";

export const POLL = 400; // milliseconds

/** Its `outdated` says that the page shows what has since changed or gone. */
function refusal(status, text) {
  const { detail, stale } = text.startsWith("{") ? JSON.parse(text) : { detail: `The server failed (${status}). Its terminal says why.` };
  return Object.assign(new Error(detail), { outdated: stale || status === 404 });
}

/** As `fetch`, but every failure is an error that names its cause. */
export async function send(url, options) {
  const response = await fetch(url, options).catch(() => Promise.reject(new Error(UNREACHABLE)));
  if (!response.ok) throw refusal(response.status, await response.text());
  return response;
}

export async function request(url, options) {
  const response = await send(url, options);
  return response.status === 204 ? null : response.json();
}

export const apiAddress = (path, parameters = {}) => `/api/${path}${query(parameters, (value) => value != null)}`;

export const get = (path, parameters) => request(apiAddress(path, parameters));

export const post = (path, body) =>
  request(`/api/${path}`, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export const isOpen = (state) => state === "waiting" || state === "running";

/** Resolves to a job's outcome, once it has one. */
export async function outcomeOf(job) {
  while (isOpen(job.state)) {
    await new Promise((resolve) => setTimeout(resolve, POLL));
    job = await get("job", { id: job.id });
  }
  return job.outcome;
}

/** Unlike `fetch`, this reports the share that has been sent. */
export async function upload(path, form, onprogress) {
  const call = new XMLHttpRequest();
  await new Promise((resolve, reject) => {
    call.open("POST", `/api/${path}`);
    call.upload.onprogress = (event) => onprogress(event.loaded / event.total);
    call.onload = resolve;
    call.onerror = () => reject(new Error(UNREACHABLE));
    call.send(form);
  });
  if (call.status >= 400) throw refusal(call.status, call.responseText);
}
