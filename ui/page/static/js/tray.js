// The files of a starting form. Each is uploaded as it is given, shown as a chip, and outlasts a reload.

import { oneAtATime, request } from "./api.js";
import { on, patch, toast } from "./dom.js";
import { keep, recall } from "./kept.js";
import { view } from "./router.js";

const ROLES = { examples: "Examples", black_box: "Black box" };
const MANY = ["auto", "examples"];

export class Tray {
  #chips = new WeakMap();
  #shown = [];

  /** `name` is its view's. `roleOf` places a file that is dropped on no field, and `changed` may
   * return pairs of a file and its chip. */
  constructor(name, element, { roleOf, changed }) {
    Object.assign(this, { name, element, roleOf, changed, files: recall(`${name} files`) ?? [] });
    const root = document.getElementById(name);
    const wanted = ({ target }) => view() === name && !target.closest?.("#models");
    on(root, "change", "input[data-role]", (input) => {
      this.add([...input.files], input.dataset.role);
      input.value = "";
    });
    on(element, "click", "[data-remove]", (button) => {
      const file = this.fileAt(button);
      this.remove((each) => each === file);
    });
    document.addEventListener("dragover", (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      root.classList.toggle("lit", wanted(event));
    });
    document.addEventListener("dragleave", () => root.classList.remove("lit"));
    document.addEventListener("drop", (event) => {
      const files = [...event.dataTransfer.files];
      root.classList.remove("lit");
      if (files.length) event.preventDefault();
      if (wanted(event)) this.add(files, event.target.closest?.(".slot")?.control.dataset.role);
    });
  }

  get listed() {
    return this.files.map(({ role, name, key, refusal, script, page, crop }) => ({ role, name, key, refusal, script, page, crop }));
  }

  /** The file whose chip holds this element. */
  fileAt(element) {
    const chip = element.closest("li");
    return this.#shown[[...chip.parentElement.children].indexOf(chip)];
  }

  add(files, into) {
    const filled = new Map();
    for (const content of files) {
      const [{ name }, role] = [content, into ?? this.roleOf(content)];
      if (filled.has(role)) {
        toast(`${name} was left out: there is room for one, and ${filled.get(role)} came first.`);
        continue;
      }
      if (!MANY.includes(role)) filled.set(role, name);
      const at = this.files.findIndex((each) => (filled.has(role) ? each.role === role : each.name === name));
      const [earlier] = at < 0 ? [] : this.files.splice(at, 1);
      this.files.push({ role: role === "auto" && earlier ? earlier.role : role, name, content });
    }
    if (files.length) this.refresh();
  }

  remove(unwanted) {
    this.files = this.files.filter((file) => !unwanted(file));
    return this.refresh();
  }

  /** Resolves when every file has arrived or been refused. One that a lost connection stopped is sent again. */
  refresh() {
    this.#draw();
    return this.#catchUp();
  }

  #catchUp = oneAtATime(async () => {
    await Promise.all(this.files.filter(({ content }) => content).map((file) => this.#upload(file)));
    this.#draw();
    if (!this.files.some(({ content, refusal }) => content && !refusal)) {
      for (const [file, chip] of (await this.changed(this.listed)) ?? []) this.#chips.set(file, chip);
    }
    this.#draw();
  });

  async #upload(file) {
    try {
      const address = `api/uploads?${new URLSearchParams({ role: file.role, name: file.name })}`;
      const { key } = await (await request(address, { method: "POST", body: file.content })).json();
      Object.assign(file, { key, refusal: "", content: null });
    } catch ({ message, status }) {
      file.refusal = status ? message : `${file.name} did not arrive. Give it again, or remove it.`;
      if (status) file.content = null;
    }
  }

  #draw() {
    keep(`${this.name} files`, this.listed, { lasts: false });
    this.#shown = [...this.files];
    const chips = this.files.map((file) => {
      const chip = this.element.querySelector("template").content.firstElementChild.cloneNode(true);
      const [role, name, button] = chip.children;
      role.textContent = ROLES[file.role] ?? "";
      name.textContent = name.title = file.name;
      button.ariaLabel = `Remove ${file.name}`;
      chip.classList.toggle("bad", Boolean(file.refusal));
      chip.classList.toggle("uploading", !(file.refusal || (file.key && file.role in ROLES)));
      return this.#chips.get(file) ?? chip.outerHTML;
    });
    patch(this.element.querySelector(".tray"), chips.join(""));
  }
}
