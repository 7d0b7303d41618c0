// A restart, or another tab, may have changed the seats and their keys since this page showed them.

import { get } from "./api.js";
import { on } from "./dom.js";

export function mount(element, trigger) {
  async function check() {
    const shown = element.querySelector("[data-stamp]")?.dataset.stamp;
    const stamp = shown && (await get("api/seats/stamp").catch(() => null));
    if (stamp && stamp !== shown) trigger("select");
  }
  addEventListener("focus", check);
  document.addEventListener("reconnected", check);
  on(document, "click", "[data-open-models]", check);
}
