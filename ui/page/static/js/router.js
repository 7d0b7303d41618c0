// The address says what is shown, so every view, session and round has a link.

const listeners = [];

export const parameters = () => new URLSearchParams(location.search);

export function view() {
  if (parameters().has("session")) return "workspace";
  return parameters().get("view") === "sessions" ? "history" : "start";
}

export function go(url, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", url);
  arrive();
}

export function openSession(id) {
  if (id) go(`/?session=${id}`);
}

export function onArrival(listener) {
  listeners.push(listener);
  listener();
}

function arrive() {
  document.body.dataset.view = view();
  if (view() !== "workspace") document.title = "PairCoder";
  for (const link of document.querySelectorAll("#header [data-view]")) {
    link.ariaCurrent = link.dataset.view.includes(view()) ? "page" : null;
  }
  listeners.forEach((listener) => listener());
}

export function mount() {
  addEventListener("popstate", arrive);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("#app a[href]");
    if (link?.pathname !== "/" || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.href, { replace: "replace" in link.dataset });
  });
  arrive();
}
