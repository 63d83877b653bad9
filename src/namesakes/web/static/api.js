// Talks to the JSON API, and writes the addresses of pages.

function query(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) => [value].flat().map((v) => [name, v]));
  const text = String(new URLSearchParams(pairs.filter(([, value]) => value)));
  return text && `?${text}`;
}

export const address = (page, parameters = {}) => `#/${page}${query(parameters)}`;

const UNREACHABLE = "The server does not answer. Is namesakes serve still running?";

function answer(status, text) {
  if (status < 400) return JSON.parse(text);
  throw new Error(text.startsWith("{") ? JSON.parse(text).detail : `The server failed (${status}). Its terminal says why.`);
}

export async function request(url, options) {
  const response = await fetch(url, options).catch(() => Promise.reject(new Error(UNREACHABLE)));
  return answer(response.status, await response.text());
}

export const get = (path, parameters = {}) => request(`/api/${path}${query(parameters)}`);

export const post = (path, body) =>
  request(`/api/${path}`, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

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
  return answer(call.status, call.responseText);
}
