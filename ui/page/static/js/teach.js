import { text } from "./api.js";
import { complain, patch } from "./dom.js";
import { keepEntries } from "./kept.js";
import { onArrival, view } from "./router.js";

export function mount(element) {
  const restore = keepEntries("teach", element);
  onArrival(() => {
    if (view() !== "teach") return;
    text("api/teach/view").then((html) => patch(element, html)).then(restore, complain);
  });
}
