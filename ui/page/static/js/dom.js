// Small tools that every view uses.

import { entries, hasWriting, refill } from "./fields.js";
import { rove } from "./roving.js";

const sources = new WeakMap();
const CONTROLS = "a, button, input, select, textarea";
const NEAR_THE_END = 40;
const LONGEST_PRESS_MS = 1000;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Replaces only the children that differ, so that pictures, focus, selections and entries stay. */
export function patch(region, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const wanted = [...template.content.children];
  const present = [...region.children];
  const entered = entries(region);
  wanted.forEach((child, index) => {
    const old = present[index];
    sources.set(child, child.outerHTML);
    if (!old) region.append(child);
    else if (sources.get(old) !== sources.get(child)) replace(old, child);
  });
  present.slice(wanted.length).forEach((child) => child.remove());
  refill(region, entered);
  for (const time of region.querySelectorAll("time:empty")) {
    time.textContent = WHEN.format(1000 * time.dataset.seconds);
  }
  if ("roving" in region.dataset) rove(region);
}

function replace(old, child) {
  const controls = (parent) => (parent.matches(CONTROLS) ? [parent] : [...parent.querySelectorAll(CONTROLS)]);
  const focused = old.contains(document.activeElement);
  const place = focused && controls(old).indexOf(document.activeElement);
  const popped = old.matches(":popover-open");
  old.replaceWith(child);
  if (popped && child.popover) child.showPopover();
  if (focused) (controls(child)[place] ?? controls(child)[0])?.focus();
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
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

/** Whether a dialog or the Models drawer lies over the view, and so has the keys. */
export const covered = () => Boolean(document.querySelector("dialog[open], #models.open"));

let pressed = Promise.resolve();

addEventListener("pointerdown", ({ target, button }) => {
  if (button !== 0 || !target.closest?.("a, button")) return;
  pressed = new Promise((resolve) => {
    addEventListener("click", () => setTimeout(resolve), { once: true, capture: true });
    setTimeout(resolve, LONGEST_PRESS_MS);
  });
});

/** A button that is redrawn between its press and its release gets no click, so redrawing waits. */
export const released = () => pressed;

/** All within `root` that share a value of `attribute` light up when the pointer is on one. */
export function lightTogether(root, attribute) {
  root.addEventListener("pointerover", ({ target }) => {
    const value = target.closest(`[${attribute}]`)?.getAttribute(attribute);
    for (const each of root.querySelectorAll(`[${attribute}]`)) each.classList.toggle("lit", each.getAttribute(attribute) === value);
  });
}

/** An element of the page's frame, made when it is first needed. */
function fixture(tag, id) {
  const made = () => Object.assign(document.createElement(tag), { id });
  return document.getElementById(id) ?? document.getElementById("app").appendChild(made());
}

export function toast(text, tone = "bad") {
  const note = Object.assign(document.createElement("p"), { className: `notice ${tone}` });
  const toasts = Object.assign(fixture("div", "toasts"), { popover: "manual", role: "status" });
  note.textContent = text;
  for (const earlier of [...toasts.children]) if (earlier.textContent === text) earlier.remove();
  toasts.append(note);
  toasts.togglePopover(false); // and open again, to lie above any dialog
  toasts.togglePopover(true);
  setTimeout(() => note.remove(), 3000 + 60 * text.length);
  return note;
}

export const complain = (error) => void toast(error.message);

/** Shows that `element` is at work until `work` is done, and says so if that fails. */
export async function attempt(element, work) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  const waiting = element.dataset.waiting && toast(element.dataset.waiting, "note");
  try {
    await work();
  } catch (error) {
    complain(error);
  }
  waiting?.remove();
  element.ariaBusy = null;
}

export function showDialog(html) {
  const dialog = fixture("dialog", "dialog");
  const mayLeave = () => !hasWriting(dialog) || confirm("Discard what you have written?");
  const leave = (event) => {
    if (!event.target.closest("[data-close], [data-dialog]")) return;
    if (mayLeave()) return event.target.closest("[data-close]") && dialog.close();
    event.preventDefault();
    event.stopPropagation();
  };
  dialog.onclick = (event) => void leave(event);
  dialog.oncancel = mayLeave;
  dialog.replaceChildren();
  patch(dialog, html);
  dialog.ariaLabel = dialog.querySelector("h2").textContent;
  if (!dialog.open) dialog.showModal();
  return dialog;
}
