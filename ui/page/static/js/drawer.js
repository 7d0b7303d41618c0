// The Models drawer opens over any view, so that a wrong key can be mended beside its session.

import { on } from "./dom.js";

let opener = null;

const drawer = () => document.getElementById("models");

function show(open) {
  drawer().classList.toggle("open", open);
  for (const other of drawer().parentElement.children) other.inert = open && other !== drawer();
  (open ? drawer().querySelector("[data-close-models]") : opener)?.focus();
  if (!open) document.dispatchEvent(new Event("models-closed"));
}

export function closeUnless(complaint) {
  if (!complaint) show(false);
}

export function mount() {
  Object.assign(drawer(), { role: "dialog", ariaModal: "true", ariaLabel: "Models" });
  const isOpen = () => drawer().classList.contains("open");
  document.addEventListener("pointerdown", (event) => {
    if (isOpen() && !drawer().contains(event.target)) show(false);
  });
  // On the window, so that the view behind still counts as covered when it hears the key.
  addEventListener("keydown", (event) => {
    if (isOpen() && event.key === "Escape") show(false);
  });
  on(document, "click", "[data-close-models]", () => show(false));
  on(document, "click", "[data-open-models]", (button) => {
    opener = button;
    show(true);
  });
}
