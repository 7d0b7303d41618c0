// The empty page. The server says what each file is for, and which kind of result follows from them.

import { get, post } from "./api.js";
import { attempt, complain, on, patch } from "./dom.js";
import { entries, fieldValues, refill } from "./fields.js";
import { keep, recall } from "./kept.js";
import { pick } from "./picker.js";
import { Projects } from "./projects.js";
import { openSession, view } from "./router.js";
import { Tray } from "./tray.js";

/** @typedef {{ role: string, name: string, key: string, page?: number }} Given */

class StartPage {
  /** The files that the last advice was about. @type {string | undefined} */
  #advised;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.form = /** @type {HTMLFormElement} */ (root.querySelector("form"));
    this.button = /** @type {HTMLButtonElement} */ (root.querySelector("#begin"));
    this.again = /** @type {HTMLElement} */ (root.querySelector("[data-again]"));
    this.tray = new Tray("start", root, { roleOf: () => "auto", changed: () => this.#advise() });
    this.projects = new Projects(this.tray, root);
    refill(this.form, recall("start") ?? {});
    root.querySelector("#options")?.removeAttribute("open"); // its summary says what was changed
    this.form.addEventListener("input", () => this.#keep());
    this.form.kind.addEventListener("change", () => this.tray.refresh());
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      event.stopPropagation();
      attempt(this.button, () => this.#start());
    });
    this.form.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.form.requestSubmit();
    });
    this.again.onclick = () => this.#fill(recall("last job"));
    on(root, "click", "[data-example]", (/** @type {HTMLElement} */ tile) => attempt(tile, () => this.#start(tile.dataset.example)));
    on(root, "change", ".chip select", (/** @type {HTMLSelectElement} */ select) => this.#chooseRole(select));
    on(root, "click", "[data-repick]", (/** @type {HTMLElement} */ button) => attempt(button, () => this.#pickAgain(button)));
    document.addEventListener("paste", (event) => {
      const files = view() === "start" && !document.querySelector("#models.open") ? pastedFiles(event) : [];
      if (files.length) event.preventDefault();
      this.projects.take(files);
    });
  }

  /** Draws what depends on the seats. */
  async refresh() {
    const { kinds, styles, ...regions } = await get("api/start/view");
    this.form.kind.innerHTML = kinds;
    Object.assign(this.form.house_style, { innerHTML: styles, hidden: !styles });
    refill(this.form, recall("start") ?? {});
    this.#draw(regions);
    this.#keep();
    this.button.disabled = false;
    await this.tray.refresh();
  }

  /** @param {Record<string, string>} regions */
  #draw(regions) {
    for (const [name, html] of Object.entries(regions)) patch(this.root.querySelector(`[data-region=${name}]`), html);
  }

  /** Options that differ from the usual are named beside their fold, since what will be used must be in view. */
  #keep() {
    const options = /** @type {HTMLInputElement[]} */ ([...this.form.querySelectorAll("#options [name]")]);
    /** @type {HTMLElement} */ (this.root.querySelector("[data-changed]")).textContent = options.flatMap(changeInWords).join(" · ");
    this.again.hidden = !recall("last job") || Boolean(this.tray.files.length || this.form.prompt.value);
    keep("start", entries(this.form));
  }

  /** A person's own kind stays, unless a file that came later cannot work with it. @returns {Promise<unknown>} */
  async #advise() {
    await this.#pickFigures();
    const [sent, files, { kind }] = [[...this.tray.files], this.tray.listed, this.form];
    const advice = await post("api/start/advice", { files, kind: kind.value }).catch(complain);
    if (!advice) return;
    const before = this.#advised;
    this.#advised = String(files.map((/** @type {Given} */ file) => [file.role, file.name]));
    if (before !== undefined && before !== this.#advised && kind.value && !advice.possible.includes(kind.value)) {
      kind.value = "";
      return this.#advise();
    }
    kind.options[0].text = `Automatic: ${kind.querySelector(`[value="${advice.suggested}"]`)?.text ?? ""}`;
    this.#draw({ project: advice.project, message: advice.message });
    this.#keep();
    return sent.map((file, at) => [file, advice.chips[at]]);
  }

  /** A paper is of no use until one of its figures is picked. One that cannot be read gets its message from the advice. */
  async #pickFigures() {
    for (const paper of /** @type {Given[]} */ (this.tray.files)) {
      if (!(paper.key && /\.pdf$/i.test(paper.name)) || paper.page || paper.role === "data" || view() !== "start") continue;
      const part = await pick(paper, false).catch(() => ({}));
      if (part) Object.assign(paper, part);
      else this.tray.files = this.tray.files.filter((/** @type {Given} */ each) => each !== paper);
    }
  }

  /** @param {HTMLElement} button */
  async #pickAgain(button) {
    const paper = this.tray.fileAt(button);
    Object.assign(paper, await pick(paper, true));
    await this.tray.refresh();
  }

  /** The place is taken from whichever file had it by choice. @param {HTMLSelectElement} select */
  #chooseRole(select) {
    const place = (/** @type {string} */ role) => role.replace("look", "target");
    for (const file of this.tray.files) {
      if (select.value !== "data" && place(file.role) === place(select.value)) file.role = "auto";
    }
    this.tray.fileAt(select).role = select.value;
    this.tray.refresh();
  }

  /** What a job has taken leaves the form, so that the next does not take it too. @param {string} [example] */
  async #start(example) {
    if (!example) await this.projects.packing.then(() => this.tray.refresh());
    const job = { ...fieldValues(this.form), files: example ? [] : this.tray.listed, example };
    try {
      openSession(await post("api/start", job));
    } catch (error) {
      const note = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert" });
      note.textContent = /** @type {Error} */ (error).message;
      this.#draw({ message: note.outerHTML });
      return this.root.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
    }
    if (example) return;
    keep("last job", job, { lasts: false });
    this.#fill({ prompt: "", kind: "", files: [] });
  }

  /** @param {{ prompt: string, kind: string, files: Given[] }} job */
  #fill({ prompt, kind, files }) {
    [this.form.prompt.value, this.form.kind.value, this.tray.files] = [prompt, kind, files];
    this.#advised = undefined;
    this.#keep();
    this.tray.refresh();
  }
}

/** @param {HTMLInputElement | HTMLSelectElement} field */
function changeInWords(field) {
  const label = field.labels?.[0];
  const name = (label?.querySelector("span") ?? label)?.textContent;
  if (field instanceof HTMLSelectElement) return field.selectedIndex ? [`${name}: ${field.selectedOptions[0].text}`] : [];
  if (field.type !== "checkbox") return field.value ? [`${name}: ${field.value}`] : [];
  return field.checked === field.defaultChecked ? [] : [`${name}${field.checked ? "" : ": no"}`];
}

/** Figma and Illustrator copy a drawing as SVG text. @param {ClipboardEvent} event */
function pastedFiles({ clipboardData, target }) {
  const text = clipboardData?.getData("text/plain") ?? "";
  const isInField = target instanceof Element && target.matches("textarea, input.field");
  if (!isInField && /^\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<svg\b/s.test(text)) return [new File([text], "pasted.svg")];
  // Office programs copy a picture of the text along with the text.
  return text && isInField ? [] : [...(clipboardData?.files ?? [])];
}

/** @type {StartPage | undefined} */
let page;

/** @param {HTMLElement} root */
export function mount(root) {
  page = new StartPage(root);
  document.addEventListener("styles-changed", refresh);
  refresh();
}

export const refresh = () => void page?.refresh().catch(complain);
