// Moves, resizes, aligns and groups the selection. A drag shows a cut-out of the render, so it never waits
// for the server, and the real render whenever the pointer rests. The program's own SVG never enters the page.

import { oneAtATime, post } from "./api.js";
import { covered, on } from "./dom.js";
import { moved, snapped } from "./snapping.js";

const SNAP_PIXELS = 5;
const SMALLEST_PIXELS = 6;
const REST_MS = 80;
const NUDGE = 0.004;
const NUDGE_PAUSE_MS = 500;
const WHOLE = [1, 1, 1, 1];
/** The edges that each handle takes along. */
const HANDLES = ["1100", "0100", "0110", "0010", "0011", "0001", "1001", "1000"];
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @typedef {object} Grip
 * @property {number[]} box
 * @property {string} carried A mask of what goes with the pointer.
 * @property {string} vacated A mask of what fades meanwhile, to `ground`.
 * @property {string} ground
 * @property {number[][]} [things] Each of several.
 * @property {number[][]} [landmarks]
 * @property {number[][][]} [bands] Arrows, each from the end that stays to the one that goes.
 * @property {number[][] | null} [ends] Of a line.
 * @property {boolean} [resizable]
 */

/** @param {number} share */
const percent = (share) => `${100 * share}%`;

/** @param {number[]} box */
const placed = ([left, top, right, bottom]) => `inset: ${[top, 1 - right, 1 - bottom, left].map(percent).join(" ")}`;

/** @param {string} kind @param {number[]} ends */
const line = (kind, ends) => `<line class="${kind}" ${["x1", "y1", "x2", "y2"].map((name, at) => `${name}="${percent(ends[at])}"`).join(" ")}/>`;

export class Arranging {
  /** Resolves once the last drag is drawn. @type {Promise<unknown> | null} */
  #landing = null;
  #layer = Object.assign(document.createElement("div"), { className: "arranging" });
  #isHeld = false;
  #resting = 0;
  /** @type {Grip | null} */
  #drawn = null;

  /** @param {any} workspace */
  constructor(workspace) {
    this.workspace = workspace;
    this.selection = workspace.selection;
    const { root } = workspace;
    on(root, "click", "[data-align]", (/** @type {HTMLElement} */ { dataset }) => this.#commit({ align: dataset.align }));
    on(root, "click", "[data-together]", (/** @type {HTMLElement} */ { dataset }) => this.#commit({ group: dataset.together === "true" }));
    on(root, "click", "[data-keep]", (/** @type {HTMLElement} */ { dataset }) => {
      const spot = dataset.keep ? { round: this.selection.round, on: "target", box: JSON.parse(dataset.keep) } : this.selection.spot;
      workspace.adjusting.commit({ element: null, keep: spot });
      this.selection.clear();
    });
    this.#listenToKeys();
  }

  /** The handles, and the outline of each of several. @param {boolean} shows */
  draw(shows) {
    const frame = this.workspace.root.querySelector("[data-side=render] .frame");
    if (frame && this.#layer.parentElement !== frame) frame.append(this.#layer);
    /** @type {Grip | null} */
    const grip = shows ? this.selection.found.grip : null;
    if (this.#isHeld || grip === this.#drawn) return;
    this.#drawn = grip;
    if (!grip) return this.#layer.replaceChildren();
    const things = (grip.things ?? []).map((box) => `<span class="held" style="${placed(box)}"></span>`);
    const ends = (grip.ends ?? []).map(([x, y], end) => `<i data-end="${end}" style="left: ${percent(x)}; top: ${percent(y)}"></i>`);
    const handles = grip.resizable ? HANDLES.map((edges) => `<i data-edges="${edges}"></i>`) : [];
    const whole = grip.resizable ? `<span class="held whole" style="${placed(grip.box)}">${handles.join("")}</span>` : "";
    this.#layer.innerHTML = [...things, ...ends, whole].join("");
  }

  /**
   * Begins a drag of the selection, or of one of its handles.
   * @param {HTMLElement | null} handle @param {DOMRect} bounds The picture's.
   */
  take(handle, bounds) {
    /** @type {Grip} */
    const grip = this.selection.found.grip;
    const end = handle?.dataset.end ? Number(handle.dataset.end) : undefined;
    const edges = handle?.dataset.edges ? [...handle.dataset.edges].map(Number) : WHOLE;
    const tips = end === undefined ? null : [grip.ends?.[1 - end] ?? [], grip.ends?.[end] ?? []];
    const box = tips ? [...tips[1], ...tips[1]] : grip.box;
    const bands = tips ? [tips] : handle ? [] : (grip.bands ?? []);
    const { carried, outline, lines } = this.#hold(grip, !handle);
    const [{ element }, sides] = [this.selection.found, [bounds.width, bounds.height]];
    const change = { element, arrange: { ...this.selection.others, by: [0, 0, 0, 0], end } };
    const ahead = this.#renderAhead(change, lines, Boolean(handle));
    /** With `isFree` it snaps to nothing. @param {number[]} shift @param {boolean} isFree */
    const to = (shift, isFree) => {
      const landmarks = isFree || !grip.landmarks ? [] : [box, ...grip.landmarks];
      const { by, guides } = snapped(box, shift, edges, landmarks, sides.map((side) => SNAP_PIXELS / side));
      const now = moved(box, by);
      if (sides.some((side, axis) => edges[axis] !== edges[axis + 2] && (now[axis + 2] - now[axis]) * side < SMALLEST_PIXELS)) return;
      if (String(by) === String(change.arrange.by) && outline.style.inset) return;
      change.arrange.by = by;
      carried.style.translate = `${percent(by[0])} ${percent(by[1])}`;
      outline.style.cssText = placed(now);
      const stretched = bands.map(([stays, goes]) => line("band", [...stays, goes[0] + by[0], goes[1] + by[1]]));
      lines.innerHTML = [...stretched, ...guides.map((each) => line("guide", each))].join("");
      ahead(now.every((edge) => edge >= 0 && edge <= 1));
    };
    return { change, to };
  }

  /**
   * The cut-out stays where it was dropped until the new render can take its place.
   * @param {Promise<object | false | undefined>} change It may come to nothing.
   */
  drop(change) {
    const { adjusting, pending, root } = this.workspace;
    clearTimeout(this.#resting);
    adjusting.commit(change);
    this.#landing = pending.answered.then(async () => {
      await root.querySelector("img.live")?.decode().catch(() => {});
      this.#landing = this.#drawn = null;
      this.#isHeld = false;
      this.#layer.classList.remove("in-hand");
      this.#layer.replaceChildren();
      this.selection.draw();
    });
  }

  /** What is pointed at next has to be looked for where the last drag has left it. @param {() => unknown} next */
  afterLanding = (next) => (this.#landing ? this.#landing.then(next) : next());

  /**
   * Gives a function to call at each move. People rest before they let go, so the result is then already there.
   * @param {{ arrange: { by: number[] } }} change @param {Element} lines @param {boolean} isShaping It has no cut-out.
   */
  #renderAhead(change, lines, isShaping) {
    const picture = Object.assign(new Image(), { className: "ahead", alt: "" });
    const render = oneAtATime(async () => {
      const { by } = change.arrange;
      const tried = !this.#landing && lines.isConnected && (await post(this.selection.url("try"), { ...change, side: this.workspace.sharp.side }).catch(() => null));
      if (!tried || !(isShaping || by === change.arrange.by)) return;
      picture.src = tried.picture;
      lines.before(picture);
    });
    /** A page that would have to grow is shown only at the end. @param {boolean} isOnPage */
    return (isOnPage) => {
      clearTimeout(this.#resting);
      if (!isShaping) picture.remove();
      if (isOnPage && !this.#landing) this.#resting = window.setTimeout(render, isShaping ? 0 : REST_MS);
    };
  }

  /** @param {Grip} grip @param {boolean} isCarried */
  #hold(grip, isCarried) {
    const frame = /** @type {HTMLElement} */ (this.#layer.parentElement);
    const shown = /** @type {HTMLImageElement} */ (frame.querySelector("img.live") ?? frame.querySelector("img"));
    this.#layer.innerHTML = '<span class="vacated"></span><svg aria-hidden="true"></svg><img class="carried" alt=""><span class="held"></span>';
    const [vacated, lines, carried, outline] = /** @type {HTMLElement[]} */ ([...this.#layer.children]);
    if (isCarried) {
      Object.assign(vacated.style, { background: grip.ground, maskImage: `url(${grip.vacated})` });
      Object.assign(carried.style, { background: grip.ground, maskImage: `url(${grip.carried})` });
      carried.setAttribute("src", shown.src);
    } else carried.remove();
    this.#isHeld = true;
    this.#layer.classList.add("in-hand");
    return { carried, outline, lines };
  }

  /** @param {object} wanted */
  #commit(wanted) {
    this.workspace.adjusting.commit({ arrange: { ...this.selection.others, ...wanted } });
  }

  /** Presses that follow closely are one change. It ends at a pause, or as the person does anything else. */
  #listenToKeys() {
    const { selection, workspace } = this;
    /** @type {{ element: object, arrange: { by: number[] } } | null} */
    let change = null;
    let [timer, resizes] = [0, false];
    const end = () => {
      clearTimeout(timer);
      if (change) workspace.adjusting.commit(change);
      change = null;
    };
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      const { grip, element } = selection.found;
      const [arrow, isCommand] = [ARROWS[event.key], event.ctrlKey || event.metaKey];
      const isOurs = grip && !covered() && event.target instanceof Element && event.target.matches("body, [data-nudge], .arrange button");
      if (["Shift", "Control", "Meta"].includes(event.key)) return;
      if (!(isOurs && arrow) || isCommand !== resizes) end();
      if (isOurs && isCommand && event.key.toLowerCase() === "g") {
        event.preventDefault();
        workspace.root.querySelector(`[data-together=${!event.shiftKey}]`)?.click();
      }
      if (!(isOurs && arrow) || (isCommand && !grip.resizable)) return;
      event.preventDefault();
      resizes = isCommand;
      const [right, down] = arrow.map((way) => way * NUDGE * (event.shiftKey ? 5 : 1));
      const by = moved(change?.arrange.by ?? [0, 0, 0, 0], resizes ? [0, 0, right, down] : [right, down, right, down]);
      change = { element, arrange: { ...selection.others, by } };
      workspace.adjusting.tryOut(change);
      clearTimeout(timer);
      timer = window.setTimeout(end, NUDGE_PAUSE_MS);
    };
    addEventListener("keydown", press, { capture: true });
    for (const type of ["pointerdown", "click", "popstate"]) addEventListener(type, end, { capture: true });
  }
}
