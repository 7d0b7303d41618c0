// How the pictures lie on the stage: beside or above each other, and at one zoom and pan for all of them.
// Both are CSS variables on `.views`, so they outlast any redrawing, and a frame's own box stays true.

import { covered, on } from "./dom.js";

// As far as a render can be drawn sharp at double density.
const LONGEST_PIXELS = 3072;
const ZOOM_STEP = Math.SQRT2;
const PAN_PIXELS = 60;
const CAPTION_PIXELS = 40;
/** @type {Record<string, number[]>} */
const PAN_KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Record<string, string>} */
const ZOOM_KEYS = { "+": "in", "=": "in", "-": "out", 0: "whole" };

/** @typedef {{ clientX: number, clientY: number }} Place */

/** @param {number} value @param {number} least @param {number} most */
const within = (value, least, most) => Math.min(Math.max(value, least), most);

export class Stage {
  #zoom = 1;
  /** The place in the pictures that lies in the middle of their mats, in shares. */
  #middle = [0.5, 0.5];
  /** @type {Map<number, Place>} */
  #fingers = new Map();

  /** @param {HTMLElement} root */
  constructor(root) {
    this.views = /** @type {HTMLElement} */ (root.querySelector(".views"));
    this.label = /** @type {HTMLElement} */ (root.querySelector("[data-zoom=whole]"));
    on(root, "click", "[data-zoom]", (/** @type {HTMLElement} */ button) => this.#step(button.dataset.zoom));
    on(root, "keydown", ".zoom", (/** @type {Element} */ _, /** @type {KeyboardEvent} */ event) => this.#panByKey(event));
    this.views.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.views.addEventListener("pointerdown", (event) => this.#grab(event), { capture: true });
    this.views.addEventListener("load", ({ target }) => this.#shape(target), { capture: true });
    addEventListener("keydown", (event) => this.#key(event));
    addEventListener("keyup", ({ key }) => key === " " && this.views.classList.remove("grabs"));
    addEventListener("blur", () => this.views.classList.remove("grabs"));
    root.addEventListener("change", () => this.arrange());
    new ResizeObserver(() => this.arrange()).observe(this.views);
  }

  get #frames() {
    return [...this.views.querySelectorAll(".mat > .frame")].filter((frame) => frame.checkVisibility());
  }

  /** Pictures lie beside each other, unless they are clearly larger one above the other. */
  arrange() {
    const { clientWidth: width, clientHeight: height } = this.views;
    const [frame] = this.#frames;
    const count = [...this.views.querySelectorAll("figure, section")].filter((each) => each.checkVisibility()).length;
    const ratio = frame ? Number(getComputedStyle(frame).getPropertyValue("--ratio")) : 1;
    const beside = Math.min(width / count, (height - CAPTION_PIXELS) * ratio);
    const above = Math.min(width, (height / count - CAPTION_PIXELS) * ratio);
    this.views.classList.toggle("stacked", above > 1.1 * beside);
    this.#move(frame, 1);
  }

  reset() {
    this.#zoom = 1;
    this.#middle = [0.5, 0.5];
    this.#show();
  }

  #show() {
    const [x, y] = this.#middle;
    for (const [name, value] of Object.entries({ zoom: this.#zoom, x, y })) this.views.style.setProperty(`--${name}`, String(value));
    this.label.textContent = `${Math.round(100 * this.#zoom)}%`;
    this.views.dispatchEvent(new Event("viewed"));
  }

  /**
   * Zooms by `factor`, and brings what lay under `from` to `to`.
   * @param {Element | undefined} frame @param {number} factor @param {Place} [from] @param {Place} [to]
   */
  #move(frame, factor, from, to = from) {
    if (!frame?.parentElement) return;
    const [picture, mat] = [frame.getBoundingClientRect(), frame.parentElement.getBoundingClientRect()];
    const zoom = Math.max(1, this.#zoom * Math.min(factor, LONGEST_PIXELS / Math.max(picture.width, picture.height)));
    const reach = (1 - 1 / zoom) / 2; // an edge comes no further in than it lies unzoomed
    const axes = /** @type {const} */ ([["clientX", "left", "width"], ["clientY", "top", "height"]]);
    this.#middle = axes.map(([along, edge, side]) => {
      const [centre, size] = [mat[edge] + mat[side] / 2, (picture[side] * zoom) / this.#zoom];
      const held = ((from?.[along] ?? centre) - picture[edge]) / picture[side];
      return within(held + (centre - (to?.[along] ?? centre)) / size, 0.5 - reach, 0.5 + reach);
    });
    this.#zoom = zoom;
    this.#show();
  }

  /** @param {Element | undefined} frame @param {number} right @param {number} down */
  #pan(frame, right, down) {
    this.#move(frame, 1, { clientX: 0, clientY: 0 }, { clientX: right, clientY: down });
  }

  /** Closer, it keeps to what is selected. @param {string} [way] */
  #step(way) {
    if (way === "whole") return this.reset();
    const outline = way === "in" ? this.views.querySelector(".outline") : null;
    const [frame, box] = [outline?.closest(".frame") ?? this.#frames.at(-1), outline?.getBoundingClientRect()];
    const place = box && { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2 };
    this.#move(frame, way === "in" ? ZOOM_STEP : 1 / ZOOM_STEP, place);
  }

  /** @param {Event} event */
  #frameAt({ target }) {
    return (target instanceof Element && target.closest(".mat")?.querySelector(":scope > .frame")) || undefined;
  }

  /** A trackpad's pinch comes as a wheel with Ctrl. @param {WheelEvent} event */
  #wheel(event) {
    const [frame, zooms] = [this.#frameAt(event), event.ctrlKey || event.metaKey];
    if (!(frame && (zooms || this.#zoom > 1))) return;
    event.preventDefault();
    if (zooms) this.#move(frame, Math.exp(-within(event.deltaY, -30, 30) / 100), event);
    else this.#pan(frame, -event.deltaX, -event.deltaY);
  }

  /** The middle button, Space with a drag, and two fingers move the view, and point at nothing. @param {PointerEvent} down */
  #grab(down) {
    const [frame, fingers] = [this.#frameAt(down), this.#fingers];
    const grabs = down.button === 1 || this.views.matches(".grabs");
    if (!(frame && (grabs || down.pointerType === "touch"))) return;
    const [first] = fingers.keys();
    if (grabs || fingers.size) {
      down.preventDefault();
      down.stopPropagation();
    }
    if (first !== undefined) this.views.dispatchEvent(new PointerEvent("pointercancel", { pointerId: first }));
    fingers.set(down.pointerId, down);
    const held = new AbortController();
    /** @param {PointerEvent} event */
    const follow = (event) => {
      const before = fingers.get(event.pointerId);
      if (event.pointerId !== down.pointerId || !before) return;
      const other = [...fingers.values()].find((each) => each !== before);
      fingers.set(event.pointerId, event);
      const shown = frame.isConnected ? frame : this.#frames.at(-1);
      if (other) this.#move(shown, apart(event, other) / apart(before, other), halfway(before, other), halfway(event, other));
      else if (grabs) this.#move(shown, 1, before, event);
    };
    /** @param {PointerEvent} event */
    const leave = ({ pointerId }) => pointerId === down.pointerId && fingers.delete(pointerId) && held.abort();
    addEventListener("pointermove", follow, held);
    addEventListener("pointerup", leave, held);
    addEventListener("pointercancel", leave, held);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { key, target } = event;
    const isTaken = target instanceof Element && target.matches("textarea, select, input:not([type=radio]), orbit-view");
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey || covered() || !this.#frames.length) return;
    if (key in ZOOM_KEYS) this.#step(ZOOM_KEYS[key]);
    if (key !== " " || this.#zoom === 1 || !this.views.matches(":hover")) return;
    event.preventDefault();
    if (target instanceof HTMLElement) target.blur(); // or its release would press the button that has the focus
    this.views.classList.add("grabs");
  }

  /** @param {KeyboardEvent} event */
  #panByKey(event) {
    const [right, down] = PAN_KEYS[event.key] ?? [];
    if (right === undefined) return;
    event.preventDefault();
    this.#pan(this.#frames.at(-1), PAN_PIXELS * right, PAN_PIXELS * down);
  }

  /** The render of an edit has a shape only once it has come. @param {EventTarget | null} picture */
  #shape(picture) {
    if (!(picture instanceof HTMLImageElement && picture.matches(".preview img"))) return;
    picture.parentElement?.style.setProperty("--ratio", String(picture.naturalWidth / picture.naturalHeight));
    this.arrange();
  }
}

/** @param {Place} one @param {Place} other */
const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;

/** @param {Place} one @param {Place} other */
const halfway = (one, other) => ({ clientX: (one.clientX + other.clientX) / 2, clientY: (one.clientY + other.clientY) / 2 });
