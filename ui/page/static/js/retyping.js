// A double click on a text of the render opens a field in its place. Enter or a click elsewhere keeps it.

/** @typedef {{ key: string, value: string, box: number[], size: number }} Words Places and sizes are shares of the render. */
/**
 * @typedef {object} Workspace
 * @property {HTMLElement} root
 * @property {import("./selection.js").Selection} selection
 * @property {import("./adjusting.js").Adjusting} adjusting
 */

const SMALLEST_TYPE = 14;
const LARGEST_TYPE = 44;

/** @param {Workspace} workspace */
export function offerRetyping(workspace) {
  const { root, selection } = workspace;
  const views = /** @type {HTMLElement} */ (root.querySelector(".views"));
  views.addEventListener("dblclick", async ({ clientX, clientY }) => {
    const frame = document.elementFromPoint(clientX, clientY)?.closest(".points-at [data-side=render] .frame");
    if (!frame) return;
    const { left, top, width, height } = frame.getBoundingClientRect();
    const place = [(clientX - left) / width, (clientY - top) / height];
    const found = await selection.choose({ spot: { round: selection.round, on: "render", box: [...place, ...place] }, alone: true });
    if (found?.words) open(workspace, views, found.element, found.words);
  });
}

/** @param {Workspace} workspace @param {HTMLElement} views @param {unknown} element @param {Words} words */
function open({ adjusting }, views, element, { key, value, box, size }) {
  const field = Object.assign(document.createElement("textarea"), { className: "retyping", ariaLabel: "The text, in its place", rows: 1, value });
  const closing = new AbortController();
  const change = () => ({ element, key, value: field.value });

  /** It lies in the stage, since the frame may be redrawn meanwhile. */
  function place() {
    const frame = views.querySelector("[data-side=render] .frame")?.getBoundingClientRect();
    const stage = field.parentElement?.getBoundingClientRect();
    if (!(frame?.width && stage)) return field.blur();
    field.style.fontSize = `${Math.min(Math.max(size * frame.width, SMALLEST_TYPE), LARGEST_TYPE)}px`;
    const left = frame.left - stage.left + (frame.width * (box[0] + box[2]) - field.offsetWidth) / 2;
    const top = frame.top - stage.top + (frame.height * (box[1] + box[3]) - field.offsetHeight) / 2;
    field.style.left = `${Math.max(4, Math.min(left, stage.width - field.offsetWidth - 6))}px`;
    field.style.top = `${Math.max(4, Math.min(top, views.offsetHeight - field.offsetHeight))}px`;
  }

  /** @param {boolean} keeps */
  function close(keeps) {
    closing.abort();
    field.remove();
    if (keeps && field.value !== value) adjusting.commit(change());
    else adjusting.abandon();
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
    event.preventDefault();
    event.stopPropagation();
    close(event.key === "Enter");
  }

  views.after(field);
  place();
  field.focus({ preventScroll: true });
  field.select();
  field.addEventListener("input", () => adjusting.tryOut(change()), closing);
  field.addEventListener("input", place, closing);
  field.addEventListener("keydown", press, closing);
  field.addEventListener("blur", () => close(true), closing);
  views.addEventListener("viewed", place, closing);
}
