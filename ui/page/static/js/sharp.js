// Keeps the pictures on the stage sharp. One with `data-sharp` is fetched from there again when the
// screen gives it more pixels than it has, and stays as it is if that fails.

import { oneAtATime } from "./api.js";

const PAUSE_MS = 150;
const SIDE_STEP = 256;
const LONGEST_SIDE = 6144;
// A picture with many more pixels than its place loses its thin lines.
const TOO_FINE = 3;

/** @param {Element} picture */
function pixelsFor(picture) {
  const { width, height } = picture.getBoundingClientRect();
  return Math.floor(Math.max(width, height) * devicePixelRatio);
}

export class Sharp {
  /** The picture of an adjustment, which its round's own need not fetch again. @type {{ version: number, picture: string } | null} */
  ahead = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {WeakMap<Element, { stored: string, asked?: string }>} */
  #sources = new WeakMap();

  /** @param {HTMLElement} root */
  constructor(root) {
    this.views = /** @type {HTMLElement} */ (root.querySelector(".views"));
    this.views.addEventListener("viewed", () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(this.#renew, PAUSE_MS);
    });
  }

  /** The pixels along the render's longer side. */
  get side() {
    const render = this.views.querySelector("[data-side=render] .frame");
    return (render && pixelsFor(render)) || undefined;
  }

  /** @param {{ version: number, settled: boolean }} facts */
  follow({ version, settled }) {
    if (!(settled && this.ahead && version >= this.ahead.version)) return;
    const render = /** @type {HTMLImageElement | null} */ (this.views.querySelector(".render [data-sharp]"));
    if (render && version === this.ahead.version && pixelsFor(render) > Number(render.dataset.pixels)) {
      this.#sources.set(render, { stored: render.src });
      render.src = this.ahead.picture;
    }
    this.ahead = null;
  }

  #renew = oneAtATime(async () => {
    for (const picture of /** @type {NodeListOf<HTMLImageElement>} */ (this.views.querySelectorAll("[data-sharp]"))) {
      await this.#sharpen(picture).catch(() => {});
    }
  });

  /** @param {HTMLImageElement} picture */
  async #sharpen(picture) {
    if (!picture.checkVisibility()) return;
    await picture.decode();
    const [wanted, present] = [pixelsFor(picture), Math.max(picture.naturalWidth, picture.naturalHeight)];
    if (present >= wanted && present <= TOO_FINE * wanted) return;
    const source = this.#sources.get(picture) ?? { stored: picture.src };
    const side = Math.min(Math.ceil(wanted / SIDE_STEP) * SIDE_STEP, LONGEST_SIDE);
    const address = wanted <= Number(picture.dataset.pixels) ? source.stored : String(picture.dataset.sharp).replace("SIDE", String(side));
    if (address === source.asked) return;
    this.#sources.set(picture, { ...source, asked: address });
    await Object.assign(new Image(), { src: address }).decode();
    picture.src = address;
  }
}
