import { on } from "./dom.js";

export function mount(element, trigger) {
  on(element, "click", "[data-example]", (tile, event) => {
    if (event.detail < 2) trigger("select", { name: tile.dataset.example });
  });
}
