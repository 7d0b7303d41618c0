// The target's values as a table, fetched when it is first shown. A cell and its dot light up together.

import { text } from "./api.js";
import { complain } from "./dom.js";

class ChartValues extends HTMLElement {
  #watcher = new ResizeObserver(() => this.offsetWidth && this.#load());

  connectedCallback() {
    this.#watcher.observe(this);
    this.addEventListener("pointerover", (event) => this.#light(/** @type {Element} */ (event.target)));
  }

  disconnectedCallback() {
    this.#watcher.disconnect();
  }

  async #load() {
    this.#watcher.disconnect();
    try {
      this.innerHTML = await text(this.getAttribute("src") ?? "");
    } catch (error) {
      complain(error);
    }
  }

  /** @param {Element} target */
  #light(target) {
    for (const each of this.querySelectorAll(".lit")) each.classList.remove("lit");
    const cell = target.closest("[data-cell]")?.getAttribute("data-cell");
    for (const each of this.querySelectorAll(`[data-cell="${cell}"]`)) each.classList.add("lit");
    if (target.closest("svg")) this.querySelector("td.lit")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

customElements.define("chart-values", ChartValues);
