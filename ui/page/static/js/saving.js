// Files that a person takes away.

import { request } from "./api.js";
import { attempt, toast } from "./dom.js";

/** Fetched rather than followed, so that a failed export is a message and not a broken file. */
async function save(name, url, options) {
  const response = await request(url, options);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  JSON.parse(response.headers.get("X-Warnings") ?? "[]").forEach((words) => toast(words, "note"));
}

export const download = (link) => attempt(link, () => save(link.download, link.href));
