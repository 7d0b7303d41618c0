// What a person has typed or chosen, and not yet sent. Each tab has its own copy for a reload, and the
// browser has the latest one for a tab that was closed.

import { entries, refill } from "./fields.js";

const DAY_MS = 24 * 3600 * 1000;
// A guest may be at a machine that others use. Their text is kept briefly, and never their whole link.
const guest = location.pathname.match(/^\/join\/(.{6})/)?.[1];
const LIFE_MS = guest ? DAY_MS : 7 * DAY_MS;
const PREFIX = "kept ";

const keyOf = (name) => `${PREFIX}${guest ?? "owner"} ${name}`;
const lasting = (key) => JSON.parse(localStorage.getItem(key));
const written = new Map();

function store(storage, key, text) {
  try {
    storage.setItem(key, text);
  } catch {
    storage.removeItem(key); // it is full, and an older text must not come back in this one's place
  }
}

const outlast = (text, key) => store(localStorage, key, JSON.stringify({ text, until: Date.now() + LIFE_MS }));

export function recall(name) {
  const key = keyOf(name);
  const text = sessionStorage.getItem(key) ?? lasting(key)?.text;
  if (text) store(sessionStorage, key, text);
  return text ? JSON.parse(text) : null;
}

/** With `lasts` false, it ends with the tab. With no `value`, it is forgotten. */
export function keep(name, value, { lasts = true } = {}) {
  const key = keyOf(name);
  const text = value ? JSON.stringify(value) : null;
  if (lasting(key)?.text === sessionStorage.getItem(key)) localStorage.removeItem(key); // not another tab's
  written.delete(key);
  if (!text) return sessionStorage.removeItem(key);
  store(sessionStorage, key, text);
  if (!lasts) return;
  written.set(key, text);
  outlast(text, key);
}

/** Keeps what is entered in the forms within `root`. Call what it returns once they are drawn. */
export function keepEntries(name, root) {
  root.addEventListener("input", () => keep(name, entries(root), { lasts: false }));
  return () => refill(root, recall(name) ?? {});
}

addEventListener("pagehide", () => written.forEach(outlast));

for (const key of Object.keys(localStorage)) {
  if (key.startsWith(PREFIX) && lasting(key).until < Date.now()) localStorage.removeItem(key);
}
