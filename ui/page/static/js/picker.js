// Picks one figure of a PDF: from its thumbnails, or by cropping a page.

import { text } from "./api.js";
import { Cropper } from "./cropper.js";
import { on, showDialog } from "./dom.js";

/** @typedef {{ page: number, crop: number[] | null }} Part */

/**
 * Or a double click on a figure would also press whatever lay beneath the dialog.
 * @param {MouseEvent} event
 */
function ignoreSecondClick(event) {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

/**
 * Resolves to null if the person closes the dialog. A file with nothing to choose from is taken
 * whole, unless they have `asked` to crop it.
 * @param {{ name: string, key: string }} file
 * @param {boolean} asked
 * @returns {Promise<Part | null>}
 */
export async function pick({ name, key }, asked) {
  const html = await text(`api/documents/${key}/picker?${new URLSearchParams({ name })}`);
  const sheet = new DOMParser().parseFromString(html, "text/html").querySelector(".picker");
  const single = !sheet || sheet.hasAttribute("data-single");
  if (!sheet || (single && !asked)) return { page: 1, crop: null };

  /** @type {HTMLDialogElement} */
  const dialog = showDialog(html);
  const root = /** @type {HTMLElement} */ (dialog.querySelector(".picker"));
  const form = /** @type {HTMLFormElement} */ (root.querySelector(".cropper"));
  const cropper = new Cropper(form);
  /** @type {Part | null} */
  let chosen = null;
  let page = 1;

  /** @param {Part} part */
  function choose(part) {
    chosen = part;
    dialog.close();
    addEventListener("click", ignoreSecondClick, { capture: true, once: true });
  }

  /** @param {Element} button */
  function placeOf(button) {
    const { page, crop = "null", size = "" } = button.closest("li")?.dataset ?? {};
    return { page: Number(page), crop: JSON.parse(crop), size: JSON.parse(size) };
  }

  /** @param {HTMLElement} button */
  function frame(button) {
    const place = placeOf(button);
    page = place.page;
    cropper.open(`${root.dataset.api}/pages/${page}`, place.size, place.crop);
    /** @type {HTMLElement} */ (form.querySelector("[data-back]")).onclick = () => {
      form.hidden = true;
      if (single) dialog.close();
      else button.focus();
    };
  }

  on(root, "click", "[data-pick]", (/** @type {Element} */ button) => {
    const { page, crop } = placeOf(button);
    choose({ page, crop });
  });
  on(root, "click", "[data-frame]", frame);
  form.onsubmit = (event) => {
    event.preventDefault();
    choose({ page, crop: cropper.box });
  };
  if (single) frame(/** @type {HTMLElement} */ (root.querySelector("[data-frame]")));
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return chosen;
}
