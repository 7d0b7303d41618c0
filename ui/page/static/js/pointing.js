// Clicks and drags on the pictures. A drag moves what it starts on, if that can be moved,
// and otherwise, or with Shift, marks an area and selects what lies in it.

import { on } from "./dom.js";

const CLICK_PIXELS = 4;
// A shape that covers this much of the picture is its backdrop, and is dragged only once selected.
const BACKDROP = 0.7;

const clamp = (share) => Math.min(Math.max(share, 0), 1);
const area = ([left, top, right, bottom]) => (right - left) * (bottom - top);
const ordered = ([x0, y0], [x1, y1]) => [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];

export function listenToPictures({ root, selection, adjusting, arranging }) {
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

    const handle = down.target.closest(".arranging i");
    const { element } = selection.found;
    const present = side === "render" ? { element, ...selection.others } : {};
    const marks = side !== "render" || down.shiftKey;
    const choose = () => selection.choose({ ...present, spot: spotTo(from), alone: down.altKey });
    const chosen = handle ? Promise.resolve(selection.found) : side === "render" && marks ? null : arranging.afterLanding(choose);
    const moves = Promise.resolve(chosen).then((found) => {
      return !marks && found?.grip && (area(found.grip.box) < BACKDROP || found.was_kept || found.element.name === element?.name);
    });
    let [dragging, drag] = [false, null];
    const show = async (event) => {
      if (!(await moves)) return selection.draw({ marquee: spotTo(shareOf(event)) });
      drag ??= arranging.take(handle, bounds);
      drag.to([(event.clientX - down.clientX) / bounds.width, (event.clientY - down.clientY) / bounds.height], event.ctrlKey || event.metaKey);
    };
    stage.setPointerCapture(down.pointerId); // the frame itself may be redrawn meanwhile
    stage.onpointermove = (event) => {
      dragging ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > CLICK_PIXELS;
      if (dragging) show(event);
    };
    const up = await new Promise((resolve) => {
      stage.onpointerup = stage.onpointercancel = resolve;
      cancel = () => resolve({});
    });
    stage.onpointermove = null;
    if (!dragging) return up.type === "pointerup" && !handle && click(side, down, chosen, { ...present, spot: spotTo(from) });
    const isMeant = up.type === "pointerup";
    // A download or an undo that comes before the answer must still come after the drag.
    arranging.drop(Promise.resolve(isMeant ? show(up) : moves).then(() => isMeant && drag?.change));
    if (await moves) return void (selection.spot = null);
    if (!isMeant) return selection.draw();
    const found = await selection.choose({ spot: spotTo(shareOf(up)) });
    if (!found?.grip?.bands?.length) invite();
  }

  /** A press keeps several selected, since it may be the start of their drag. A click does not. */
  async function click(side, { shiftKey, altKey }, chosen, query) {
    const found = await chosen;
    if (side === "target") invite();
    else if (shiftKey) selection.choose({ ...query, toggles: true });
    else if (found?.was_kept) selection.choose({ spot: query.spot, alone: altKey });
  }

  let cancel = () => {};
  addEventListener("keydown", ({ key }) => key === "Escape" && cancel());
  on(root, "pointerdown", ".points-at [data-side] .frame", (frame, event) => {
    if (event.button === 0 && !event.target.closest("button")) follow(frame, event);
  });
}
