// Small tools that every view uses.

const sources = new WeakMap();
const NEAR_THE_END = 40;

/** Replaces only the children that differ, so that pictures, focus and selections stay. */
export function patch(region, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const wanted = [...template.content.children];
  const present = [...region.children];
  wanted.forEach((child, index) => {
    const old = present[index];
    sources.set(child, child.outerHTML);
    if (!old) region.append(child);
    else if (sources.get(old) !== sources.get(child)) replace(old, child);
  });
  present.slice(wanted.length).forEach((child) => child.remove());
}

function replace(old, child) {
  const focused = old.contains(document.activeElement);
  old.replaceWith(child);
  const control = "a, button, input, textarea";
  if (focused) (child.matches(control) ? child : child.querySelector(control))?.focus();
}

/** Runs `change`, and stays at the end of `scroller` unless the reader has scrolled away. */
export function keepingUp(scroller, change) {
  const left = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
  change();
  if (left < NEAR_THE_END) scroller.scrollTop = scroller.scrollHeight;
}

/** Listens on `root` for events inside elements that match, including ones added later. */
export function on(root, type, selector, handle) {
  root.addEventListener(type, (event) => {
    const element = event.target.closest(selector);
    if (element) handle(element, event);
  });
}

export function toast(text, tone = "bad") {
  const note = Object.assign(document.createElement("p"), { className: `notice ${tone}` });
  note.textContent = text;
  note.onclick = () => note.remove();
  document.getElementById("toasts").append(note);
  setTimeout(() => note.remove(), 3000 + 60 * text.length);
}
