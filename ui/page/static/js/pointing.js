// Clicks and drags on the pictures. A drag moves what it starts on, if that can be moved,
// and otherwise, or with Shift, marks an area.

import { covered, on } from "./dom.js";

const CLICK_PIXELS = 4;
const NUDGE = 0.004;
const NUDGE_PAUSE_MS = 500;
const MIDDLE = [0.5, 0.5];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// A shape that covers this much of the picture is its backdrop, and is dragged only once selected.
const BACKDROP = 0.7;

const clamp = (share) => Math.min(Math.max(share, 0), 1);
const area = ([left, top, right, bottom]) => (right - left) * (bottom - top);
const ordered = ([x0, y0], [x1, y1]) => [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];

export function listenToPictures({ root, selection, adjusting }) {
  const stage = root.querySelector(".views");
  const invite = () => root.querySelector(".say:not([hidden]) textarea")?.focus({ preventScroll: true });

  async function follow(frame, down) {
    const side = frame.closest("[data-side]").dataset.side;
    const bounds = frame.getBoundingClientRect();
    const shareOf = ({ clientX, clientY }) => [
      clamp((clientX - bounds.left) / bounds.width),
      clamp((clientY - bounds.top) / bounds.height),
    ];
    const from = shareOf(down);
    const spotTo = (to) => ({ round: selection.round ?? 0, on: side, box: ordered(from, to) });
    if (adjusting.eyedropper) return side === "target" && adjusting.pick(spotTo(from));

    const before = selection.found.element?.name;
    const moves = selection.choose({ spot: spotTo(from) }).then(({ grip, element } = {}) => {
      return side === "render" && !down.shiftKey && grip && (area(grip) < BACKDROP || element.name === before) && element;
    });
    let dragging = false;
    stage.setPointerCapture(down.pointerId); // the frame itself may be redrawn meanwhile
    stage.onpointermove = async (event) => {
      dragging ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > CLICK_PIXELS;
      const to = shareOf(event);
      if (!dragging) return;
      if (!(await moves)) return selection.draw({ marquee: spotTo(to) });
      if (!stage.onpointermove) return;
      adjusting.tryOut({ drag: [...from, ...to] });
      selection.draw({ shift: [to[0] - from[0], to[1] - from[1]] });
    };
    const up = await new Promise((resolve) => (stage.onpointerup = stage.onpointercancel = resolve));
    stage.onpointermove = null;
    if (!dragging) return side === "target" && moves.then(invite);
    if (up.type === "pointercancel") return adjusting.abandon();
    adjusting.commit(moves.then((element) => element && { element, drag: [...from, ...shareOf(up)] }));
    if (await moves) return void (selection.spot = null);
    await selection.choose({ spot: spotTo(shareOf(up)) });
    invite();
  }

  on(root, "pointerdown", ".points-at [data-side] .frame", (frame, event) => {
    if (event.button === 0 && !event.target.closest("button")) follow(frame, event);
  });
  nudgeWithArrows(selection, adjusting);
}

/** Presses that follow closely are one move. It ends at a pause, or as the person does anything else. */
function nudgeWithArrows(selection, adjusting) {
  let [move, timer] = [null, null];
  function end() {
    clearTimeout(timer);
    if (move) adjusting.commit(move);
    move = null;
  }
  function press(event) {
    const arrow = ARROWS[event.key];
    const nudges = arrow && event.target.matches("body, [data-nudge]") && selection.found.grip && !covered();
    if (!nudges) return event.key === "Shift" || end();
    event.preventDefault();
    const step = NUDGE * (event.shiftKey ? 5 : 1);
    const to = (move?.drag.slice(2) ?? MIDDLE).map((share, axis) => clamp(share + arrow[axis] * step));
    move = { element: selection.found.element, drag: [...MIDDLE, ...to] };
    adjusting.tryOut(move);
    clearTimeout(timer);
    timer = setTimeout(end, NUDGE_PAUSE_MS);
  }
  addEventListener("keydown", press, { capture: true });
  for (const type of ["pointerdown", "click", "popstate"]) addEventListener(type, end, { capture: true });
}
