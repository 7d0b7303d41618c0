// The Discover page's files, and its ready-made examples.

import { guard } from "./briefs.js";
import { on } from "./dom.js";
import { Tray } from "./tray.js";

let tray = null;
const mounted = Promise.withResolvers();

export const listed = () => JSON.stringify(tray.listed);

export async function ready() {
  await tray.refresh();
  return ["", listed()];
}

function fillIn({ dataset }) {
  const typed = document.querySelector("#typed textarea");
  const readyMade = [...document.querySelectorAll("[data-examples]")].map((tile) => tile.dataset.examples);
  const own = tray.files.length || (typed.value.trim() && !readyMade.includes(typed.value));
  if (own && !confirm("Replace the examples that you have given?")) return;
  typed.value = dataset.examples;
  typed.dispatchEvent(new Event("input", { bubbles: true }));
  tray.remove(() => true);
}

export function mount(element, trigger) {
  tray = new Tray("discover", element, { roleOf: () => "examples", changed: () => void trigger("select") });
  mounted.resolve();
  guard("begin-discovery");
  on(document.getElementById("discover"), "click", "[data-examples]", fillIn);
}

export const refresh = () => void mounted.promise.then(() => tray.refresh());
