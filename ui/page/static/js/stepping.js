// The arrow keys move a number by its control's own step, and with Shift by ten. A run of presses is one change.

import { on } from "./dom.js";

const PAUSE_MS = 350;
/** @type {Record<string, number>} */
const WAYS = { ArrowUp: 1, ArrowDown: -1 };
/** @type {Record<string, number>} */
const SLIDER_WAYS = { ...WAYS, ArrowRight: 1, ArrowLeft: -1 };

/** To the next multiple of the step, so that 0.37 goes to 0.4. @param {number} value @param {number} step @param {number} steps */
function stepped(value, step, steps) {
  const place = Number((value / step).toFixed(6));
  return Number((((steps > 0 ? Math.floor(place) : Math.ceil(place)) + steps) * step).toPrecision(12));
}

/** @param {HTMLElement} root */
export function stepWithArrows(root) {
  /** @type {HTMLInputElement | null} */
  let moved = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  function end() {
    clearTimeout(timer);
    const field = moved;
    moved = null;
    field?.dispatchEvent(new Event("change", { bubbles: true }));
  }

  on(root, "keydown", ".setting.number input", (/** @type {HTMLInputElement} */ field, /** @type {KeyboardEvent} */ event) => {
    const way = (field.type === "range" ? SLIDER_WAYS : WAYS)[event.key];
    if (!way) return event.key === "Shift" || end();
    event.preventDefault();
    const [slider, number] = field.parentElement?.querySelectorAll("input") ?? [];
    const value = stepped(number.valueAsNumber || 0, Number(slider.step), way * (event.shiftKey ? 10 : 1));
    number.value = String(Math.min(Math.max(value, Number(number.min || -Infinity)), Number(number.max || Infinity)));
    number.dispatchEvent(new Event("input", { bubbles: true }));
    moved = number;
    clearTimeout(timer);
    timer = setTimeout(end, PAUSE_MS);
  });
  root.addEventListener("focusout", end, { capture: true });
}
