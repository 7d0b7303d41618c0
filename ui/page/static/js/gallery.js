import { on } from "./dom.js";

export function mount(element, trigger) {
  on(element, "click", "[data-example]", (tile) => trigger("select", { name: tile.dataset.example }));
}
