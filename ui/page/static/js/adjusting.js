// The selected element's controls. The render follows each as it moves, and its release is kept.

import { oneAtATime, post } from "./api.js";
import { complain, covered, on, patch } from "./dom.js";
import { stepWithArrows } from "./stepping.js";

const FIELDS = "input, select, textarea";
const TYPED_IN = "textarea, input:not([type=range], [type=color], [type=radio], [type=checkbox])";

export class Adjusting {
  /** The control that waits for a colour from the target. */
  eyedropper = null;
  #trial = null;
  /** The changes that the server has not answered, in their order. */
  #unanswered = new Set();

  constructor(workspace, selection) {
    const { root } = workspace;
    const change = (field) => ({ key: field.closest(".setting").dataset.key, value: field.value });
    const fields = `.setting :is(${FIELDS})`;
    Object.assign(this, { workspace, selection, panel: selection.panel });
    on(root, "input", fields, (field) => {
      this.#mirror(field.closest(".setting"), field.value, field);
      if (!field.matches("select")) this.tryOut(change(field));
    });
    on(root, "change", fields, (field) => this.commit(change(field)));
    on(root, "focusout", fields, () => this.#trial && this.abandon());
    on(root, "keydown", ".setting textarea", (field, event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      field.blur();
    });
    // Escape lets go of the element, so what was typed for it is kept first.
    on(root, "keydown", fields, (field, { key }) => key === "Escape" && field.blur());
    on(root, "click", "[data-mend]", ({ dataset }) => this.commit({ finding: dataset.mend }));
    on(root, "click", "[data-eyedropper]", (button) => this.#arm(this.eyedropper ? null : button));
    on(root, "click", "[data-pin]", ({ dataset }) => {
      workspace.act("pin", () => ({ lines: dataset.pin.split(","), number: selection.round, what: dataset.what }));
    });
    on(root, "click", "[data-unpin]", ({ dataset }) => workspace.act("release", { key: dataset.unpin.split(",") }));
    stepWithArrows(root);
    document.addEventListener("keydown", (event) => this.#key(event));
    // What is typed and drawn counts, though the page goes before the field is left or the answer comes.
    addEventListener("pagehide", () => {
      const left = [...this.#unanswered].filter((each) => each.id);
      if (this.#trial) left.push({ element: selection.found.element, ...this.#trial });
      if (left.length) navigator.sendBeacon(selection.url("leave"), new Blob([JSON.stringify(left)], { type: "application/json" }));
    });
  }

  get busy() {
    return Boolean(this.#trial || this.#unanswered.size);
  }

  /** The `same` element keeps its sliders, whose ranges would otherwise jump after each release. */
  fill(html, same) {
    const fresh = Object.assign(document.createElement("div"), { innerHTML: html });
    const rows = (parent) => [...parent.querySelectorAll(".setting")];
    const keys = (parent) => String(rows(parent).map((row) => row.dataset.key));
    const kept = same && keys(fresh) === keys(this.panel) && rows(this.panel);
    if (!kept) {
      this.#arm(null);
      this.panel.replaceChildren();
    }
    for (const name of ["header", ".about", ...(kept ? [] : [".settings"])]) {
      const part = fresh.querySelector(name);
      const present = this.panel.querySelector(name) ?? this.panel.appendChild(part.cloneNode());
      patch(present, part.innerHTML);
    }
    if (!kept || this.busy) return;
    rows(fresh).forEach((row, at) => {
      const { value, options } = row.querySelector(".field");
      if (options) kept[at].querySelector("select").replaceChildren(...options);
      this.#mirror(kept[at], value);
    });
  }

  tryOut(change) {
    this.#trial = change;
    this.#render();
  }

  abandon() {
    this.#trial = null;
    if (!this.#unanswered.size) this.selection.live = null;
    this.selection.draw();
    this.selection.renew();
  }

  /** `change` may be the promise of one, which may come to nothing. */
  commit(change) {
    const { selection, workspace } = this;
    const request = { element: selection.found.element };
    const known = Promise.resolve(change).then((wanted) => wanted && Object.assign(request, wanted, { id: String(Math.random()) }));
    known.catch(() => {}); // it is reported in its turn
    const send = async () => {
      const made = (await known) && (await post(selection.url("adjust"), { ...request, side: workspace.sharp.side }));
      if (!made) return;
      Object.assign(selection, { round: made.round, version: made.version, live: made.picture ?? selection.live });
      if (made.picture) workspace.sharp.ahead = made;
      selection.draw();
      workspace.showPresent();
    };
    this.#trial = null;
    this.#unanswered.add(request);
    workspace.pending.add(() => send().finally(() => this.#unanswered.delete(request))).catch((error) => {
      complain(error);
      this.abandon();
    });
  }

  pick(spot) {
    const row = this.eyedropper.closest(".setting");
    this.#arm(null);
    const picked = post(this.selection.url("colour"), spot).then((value) => {
      this.#mirror(row, value);
      return { key: row.dataset.key, value };
    });
    this.commit(picked);
  }

  #render = oneAtATime(async () => {
    const { selection } = this;
    await this.workspace.pending.answered;
    const change = this.#trial;
    if (!change) return;
    // Half-typed values fail, and are only worth a message once they are meant.
    const request = { element: selection.found.element, ...change, side: this.workspace.sharp.side };
    const tried = await post(selection.url("try"), request).catch(() => null);
    if (!(tried && this.#trial)) return;
    selection.live = tried.picture;
    selection.draw();
  });

  #mirror(row, value, source) {
    for (const field of row.querySelectorAll(FIELDS)) {
      if (field.type === "range" && value !== "" && field !== source) {
        Object.assign(field, { min: Math.min(field.min, value), max: Math.max(field.max, value) });
      }
      const fits = field.type !== "color" || /^#[0-9a-f]{6}$/i.test(value);
      if (field !== source && fits && field.value !== value) field.value = value;
    }
  }

  #arm(button) {
    this.eyedropper?.setAttribute("aria-pressed", "false");
    button?.setAttribute("aria-pressed", "true");
    this.eyedropper = button;
    this.workspace.root.querySelector(".stage").classList.toggle("picking", Boolean(button));
  }

  #key(event) {
    const { workspace } = this;
    if (event.key === "Escape") this.#arm(null);
    if (event.key?.toLowerCase() !== "z" || !(event.ctrlKey || event.metaKey)) return;
    const inView = workspace.root.querySelector(".touches").checkVisibility() && !covered();
    if (!inView || event.target.matches(TYPED_IN)) return;
    event.preventDefault();
    // The buttons come with the first change, which may still be on its way.
    if (workspace.pending.count || workspace.root.querySelector("[data-act=undo]")) workspace.act(event.shiftKey ? "redo" : "undo");
  }
}
