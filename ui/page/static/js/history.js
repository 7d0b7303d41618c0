import { get, oneAtATime } from "./api.js";
import { on, patch, toast } from "./dom.js";
import { onArrival, view } from "./router.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function mount(element) {
  let pages = 1;
  const refresh = oneAtATime(async () => {
    if (view() !== "history") return;
    try {
      patch(element, (await get(`/api/sessions/view?pages=${pages}`)).sessions);
    } catch (error) {
      toast(error.message);
    }
    for (const time of element.querySelectorAll("time")) {
      time.textContent = WHEN.format(1000 * time.dataset.seconds);
    }
  });
  on(element, "click", "[data-more]", () => {
    pages += 1;
    refresh();
  });
  onArrival(refresh);
}
