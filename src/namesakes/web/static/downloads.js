// Saves what the server makes.

import { send } from "./api.js";
import { h, toast } from "./dom.js";

/** Fetched here, so that a refusal is shown and not saved as the file. */
export async function download(url, name, options) {
  toast(`Preparing ${name}…`);
  try {
    const file = URL.createObjectURL(await (await send(url, options)).blob());
    h("a", { href: file, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(file), 60_000);
    toast(`${name} is ready`);
  } catch (error) {
    toast(error.message);
  }
}
