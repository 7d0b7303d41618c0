// The Style tab: the figure's house style, and every colour in it.

import { oneAtATime, post, text } from "./api.js";
import { attempt, complain, on, patch, released } from "./dom.js";
import { carryOn, mirror, showSetDialog } from "./styles.js";

export class Styling {
  /** The colour that is being tried. @type {object | null} */
  #trial = null;

  /** @param {any} workspace */
  constructor(workspace) {
    const { root } = workspace;
    this.workspace = workspace;
    /** @type {HTMLElement} */
    this.panel = root.querySelector(".styling > div");
    const changeOf = (/** @type {HTMLInputElement} */ field) => ({ old: rowOf(field).dataset.colour, new: field.value });
    const rowOf = (/** @type {Element} */ field) => /** @type {HTMLElement} */ (field.closest(".shade"));

    on(root, "click", "[name=inspect][value=style]", this.#draw);
    on(this.panel, "input", ".shade input", (/** @type {HTMLInputElement} */ field) => {
      mirror(field);
      this.#trial = changeOf(field);
      this.#tryOut();
    });
    on(this.panel, "change", ".shade input", (/** @type {HTMLInputElement} */ field) => {
      this.#commit("colours", changeOf(field));
      // A second change may come before the row is drawn again.
      rowOf(field).dataset.colour = rowOf(field).querySelector("input")?.value;
    });
    on(this.panel, "focusout", ".shade input", () => this.#trial && this.#abandon());
    on(this.panel, "click", "[data-palette]", (/** @type {HTMLElement} */ button) =>
      attempt(button, () => this.#commit("colours", { palette: button.dataset.palette })),
    );
    on(this.panel, "change", "[data-restyle]", (/** @type {HTMLSelectElement} */ { dataset, value }) => this.#commit("apply", { [dataset.restyle ?? ""]: value }));
    on(root, "click", "[data-apply-style]", (/** @type {HTMLElement} */ button) =>
      attempt(button, () => this.#commit("apply", { style: button.dataset.applyStyle || null })),
    );
    on(this.panel, "change", "[data-join]", (/** @type {HTMLSelectElement} */ select) => {
      const [key, query] = [select.value, `session=${workspace.session}`];
      select.value = "";
      attempt(select, () => (key === "new" ? showSetDialog(`dialog?${query}`) : post(`api/sets/${key}/join?${query}`).then(carryOn)));
    });
    // The house palette, beneath each colour in Adjust.
    on(root, "click", "[data-swatch]", (/** @type {HTMLElement} */ swatch) => {
      const field = /** @type {HTMLInputElement} */ (swatch.closest(".setting")?.querySelector(".field"));
      field.value = swatch.dataset.swatch ?? "";
      field.dispatchEvent(new Event("change", { bubbles: true }));
    });
  }

  /** Call it before the panels are filled. @param {{ points: boolean, draws: boolean, may: string[], settled: boolean }} facts */
  follow({ points, draws, may, settled }) {
    this.workspace.panels.states.toggle("takes-style", points && draws && may.includes("drive"));
    if (settled) queueMicrotask(this.#draw);
  }

  /** @param {string} name */
  #url = (name) => this.workspace.url(`style/${name}?round=${this.workspace.selection.round}`);

  #draw = oneAtATime(async () => {
    const { workspace } = this;
    const { session } = workspace;
    if (this.panel.dataset.session !== session) this.panel.replaceChildren();
    this.panel.dataset.session = session;
    if (workspace.panels.tab !== "style" || !workspace.selection.round) return;
    const html = await text(this.#url("panel")).catch(() => null);
    await released();
    if (html !== null && session === workspace.session && !this.#trial) patch(this.panel, html);
  });

  #tryOut = oneAtATime(async () => {
    const { selection, pending } = this.workspace;
    await pending.answered;
    // Half-typed colours fail, and are only worth a message once they are meant.
    const picture = this.#trial && (await post(this.#url("try"), this.#trial).catch(() => null));
    if (!(picture && this.#trial)) return;
    selection.live = picture;
    selection.draw();
  });

  #abandon() {
    this.#trial = this.workspace.selection.live = null;
    this.workspace.selection.draw();
    for (const row of this.panel.querySelectorAll(".shade, .house")) row.replaceWith(row.cloneNode(true)); // so that it is drawn again
    this.#draw();
  }

  /** @param {string} name @param {object} change */
  async #commit(name, change) {
    const { workspace } = this;
    this.#trial = null;
    try {
      await workspace.pending.add(async () => {
        Object.assign(workspace.selection, await post(this.#url(name), change));
        workspace.showPresent();
      });
    } catch (error) {
      complain(error);
      this.#abandon();
    }
  }
}
