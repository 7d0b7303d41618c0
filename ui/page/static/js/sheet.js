// A discovery's sheet: typing into its cells, giving it another file, and copying its results.

import { request, text } from "./api.js";
import { attempt, on, showDialog, toast } from "./dom.js";

/**
 * @typedef {object} Workspace
 * @property {HTMLElement} root
 * @property {(path: string) => string} url
 * @property {(name: string, given: object) => Promise<void>} act
 * @property {() => Promise<void>} refresh
 * @property {{ answered: Promise<unknown> }} pending
 */

const CELL = "[data-cell-of]";
const KEYS_OF_A_FIELD = ["ArrowLeft", "ArrowRight", "Home", "End"];

/** @param {HTMLInputElement} field */
const identity = (field) => JSON.stringify([field.dataset.cellOf, field.ariaLabel]);

export class Sheet {
  /** @type {HTMLInputElement | null} The field that has the keys. A redraw may take it away. */
  #field = null;

  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.workspace = workspace;
    const region = /** @type {HTMLElement} */ (workspace.root.querySelector("[data-region=examples]"));
    this.region = region;
    on(region, "focusin", CELL, (/** @type {HTMLInputElement} */ field) => this.#enter(field));
    on(region, "focusout", CELL, (/** @type {HTMLInputElement} */ field) => queueMicrotask(() => this.#leave(field)));
    on(region, "keydown", CELL, (/** @type {HTMLInputElement} */ field, /** @type {KeyboardEvent} */ event) => this.#press(field, event));
    on(region, "change", "[data-sheet]", (/** @type {HTMLInputElement} */ input) => this.#choose(input));
    on(region, "click", "[data-copy-column]", (/** @type {HTMLElement} */ button) => attempt(button, () => this.#copy()));
    on(region, "click", "[data-turn-page]", () => region.scrollTo(0, 0));
    new MutationObserver(() => this.#carryOver()).observe(region, { childList: true });
  }

  /** @param {HTMLInputElement} field */
  #enter(field) {
    if (this.#field && !this.#field.isConnected) return;
    this.#field = field;
    field.select();
  }

  /** @param {HTMLInputElement} field */
  #leave(field) {
    // Another window may have taken the keys in mid-word.
    if (!field.isConnected || document.activeElement === field) return;
    if (this.#field === field) this.#field = null;
    if (field.value !== field.defaultValue) this.#send(field);
  }

  /** What was being typed goes on in the field that has taken this one's place. */
  #carryOver() {
    const old = this.#field;
    if (!old || old.isConnected) return;
    this.#field = this.#fields().find((each) => identity(each) === identity(old)) ?? null;
    if (!this.#field) return;
    const field = this.#field;
    field.focus({ preventScroll: true });
    if (old.value === old.defaultValue) return field.select();
    field.value = old.value;
    field.setSelectionRange(old.selectionStart, old.selectionEnd);
  }

  /**
   * @param {HTMLInputElement} field
   * @param {KeyboardEvent} event
   */
  #press(field, event) {
    if (KEYS_OF_A_FIELD.includes(event.key)) event.stopPropagation();
    if (event.key === "Escape") field.value = field.defaultValue;
    if (event.key !== "Enter" || event.isComposing) return;
    if (field.value !== field.defaultValue) this.#send(field);
    const cells = this.#fields().filter((each) => each.closest("td"));
    if (cells.includes(field)) cells[cells.indexOf(field) + 1]?.focus();
  }

  /** @param {HTMLInputElement} field */
  #send(field) {
    const [before, typed] = [field.defaultValue, field.value];
    field.defaultValue = typed;
    // If it is refused, or changes nothing, the cell shows again what the session has.
    void this.workspace.act("fill_in", { key: field.dataset.cellOf, text: typed }).then(() => {
      if (field.isConnected && field.value === typed) field.defaultValue = field.value = before;
    });
  }

  #fields() {
    return /** @type {HTMLInputElement[]} */ ([...this.region.querySelectorAll(CELL)]);
  }

  /** @param {HTMLInputElement} input */
  async #choose(input) {
    const file = input.files?.[0];
    if (file) await attempt(input.parentElement, () => this.#load(file, new URLSearchParams()));
    input.value = "";
  }

  /**
   * @param {File} file
   * @param {URLSearchParams} columns
   */
  async #load(file, columns) {
    columns.set("name", file.name);
    const response = await request(this.workspace.url(`sheet?${columns}`), { method: "POST", body: file });
    const { picker, notes } = /** @type {{ picker?: string, notes?: string[] }} */ (await response.json());
    for (const note of notes ?? []) toast(note, "note");
    if (!picker) return this.workspace.refresh();
    const dialog = /** @type {HTMLDialogElement} */ (showDialog(picker));
    const form = /** @type {HTMLFormElement} */ (dialog.querySelector("form"));
    form.onsubmit = (event) => {
      event.preventDefault();
      const chosen = [...form.querySelectorAll("select")].map(({ name, value }) => [name, value]);
      void attempt(form, () => this.#load(file, new URLSearchParams(chosen)).then(() => dialog.close()));
    };
  }

  async #copy() {
    await this.workspace.pending.answered;
    if (!navigator.clipboard) throw new Error("This browser does not allow copying here. Download the file instead.");
    await navigator.clipboard.writeText(await text(this.workspace.url("sheet/column")));
    toast("Copied.", "good");
  }
}
