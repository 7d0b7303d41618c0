// The address says what is shown, so every view, session, round and turn has a link.

const VIEWS = { sessions: "history", benchmarks: "benchmarks", sets: "sets", teach: "teach", discover: "discover" };
const listeners = [];

export const parameters = () => new URLSearchParams(location.search);

export function view() {
  return parameters().has("session") ? "workspace" : (VIEWS[parameters().get("view")] ?? "start");
}

export function go(url, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", url);
  arrive();
}

export function openSession(id) {
  if (id) go(`?session=${id}`);
}

export function onArrival(listener) {
  listeners.push(listener);
  listener();
}

/** Has the view that is shown draw itself again. */
export function arrive() {
  document.body.dataset.view = view();
  if (view() !== "workspace") document.title = "PairCoder";
  for (const link of document.querySelectorAll("#header [data-view]")) {
    link.ariaCurrent = link.dataset.view === view() ? "page" : null;
  }
  listeners.forEach((listener) => listener());
}

export function followLinks() {
  addEventListener("popstate", arrive);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("#app a[href]");
    const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (link?.pathname !== location.pathname || elsewhere) return;
    event.preventDefault();
    go(link.href, { replace: "replace" in link.dataset });
  });
  arrive();
}
