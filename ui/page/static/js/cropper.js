// A region of a page, drawn and adjusted with the pointer or the arrow keys. It is in points.

const SMALLEST = 8;
const STEP = 4;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ALL_EDGES = [0, 1, 2, 3];

export class Cropper {
  /** Left, top, right and bottom. */
  box = [0, 0, 1, 1];
  #size = [1, 1];

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    this.leaf = /** @type {HTMLElement} */ (form.querySelector(".leaf"));
    this.region = /** @type {HTMLElement} */ (form.querySelector(".region"));
    this.leaf.onpointerdown = (event) => this.#drag(event);
    this.region.onkeydown = (event) => this.#press(event);
  }

  /**
   * @param {string} picture
   * @param {number[]} size
   * @param {number[] | null} box
   */
  open(picture, size, box) {
    this.#size = size;
    const image = /** @type {HTMLImageElement} */ (this.leaf.querySelector("img"));
    image.removeAttribute("src"); // or the last page would show until this one arrives
    image.src = picture;
    this.leaf.style.setProperty("--ratio", String(size[0] / size[1]));
    this.#set(box ?? [0, 0, ...size]);
    this.form.hidden = false;
    this.region.focus();
  }

  /** @param {PointerEvent} down */
  #drag(down) {
    const target = /** @type {HTMLElement} */ (down.target);
    const start = this.#place(down);
    const isWhole = String(this.box) === String([0, 0, ...this.#size]);
    const held = target.dataset.edges?.split(" ").map(Number) ?? (target === this.region && !isWhole ? ALL_EDGES : null);
    const from = held ? this.box : [...start, ...start];
    this.leaf.setPointerCapture(down.pointerId);
    this.leaf.onpointermove = (event) => {
      const moved = this.#place(event).map((at, axis) => at - start[axis]);
      this.#move(from, held ?? [2, 3], moved);
    };
    this.leaf.onlostpointercapture = () => {
      this.leaf.onpointermove = null;
    };
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.key === "Enter") this.form.requestSubmit();
    else if (event.key in ARROWS) {
      const step = ARROWS[event.key].map((each) => each * STEP);
      this.#move(this.box, event.shiftKey ? [2, 3] : ALL_EDGES, step);
    } else return;
    event.preventDefault();
  }

  /**
   * @param {number[]} box
   * @param {number[]} edges
   * @param {number[]} by
   */
  #move(box, edges, by) {
    const allowed = by.map((step, axis) => {
      const moving = edges.filter((edge) => edge % 2 === axis).map((edge) => box[edge]);
      return Math.min(Math.max(step, -Math.min(...moving)), this.#size[axis] - Math.max(...moving));
    });
    const [x0, y0, x1, y1] = box.map((at, edge) => (edges.includes(edge) ? at + allowed[edge % 2] : at));
    if (Math.min(Math.abs(x1 - x0), Math.abs(y1 - y0)) < SMALLEST) return;
    this.#set([Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)]);
  }

  /** @param {number[]} box */
  #set(box) {
    this.box = box;
    const [left, top, right, bottom] = box.map((at, edge) => (100 * at) / this.#size[edge % 2]);
    this.region.style.inset = `${top}% ${100 - right}% ${100 - bottom}% ${left}%`;
  }

  /** @param {PointerEvent} event */
  #place({ clientX, clientY }) {
    const { left, top, width, height } = this.leaf.getBoundingClientRect();
    return [((clientX - left) / width) * this.#size[0], ((clientY - top) / height) * this.#size[1]];
  }
}
