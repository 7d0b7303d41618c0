// The files of a starting form. Each is uploaded as it is given, shown as a chip, and outlasts a reload.

import { oneAtATime, request } from "./api.js";
import { on, toast } from "./dom.js";
import { keep, recall } from "./kept.js";
import { view } from "./router.js";

const ROLES = { target: "Picture", code: "Program", data: "Data", tests: "Tests", project: "Project", examples: "Examples", black_box: "Black box" };
const MANY = ["data", "examples"];

export class Tray {
  #faulty = [];

  /** `name` is its view's. `roleOf` places a file that is dropped on no field, and `changed` may
   * return the places in the list of files that are of no use. */
  constructor(name, element, { roleOf, changed, adding }) {
    Object.assign(this, { name, element, roleOf, changed, adding, files: recall(`${name} files`) ?? [] });
    const root = document.getElementById(name);
    const wanted = ({ target }) => view() === name && !target.closest?.("#models");
    on(root, "change", "input[data-role]", (input) => {
      this.add([...input.files], input.dataset.role);
      input.value = "";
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

  add(files, into) {
    const filled = new Map();
    for (const content of files) {
      const [{ name }, role] = [content, into ?? this.roleOf(content)];
      if (!role) continue;
      if (filled.has(role)) {
        toast(`${name} was left out: there is room for one, and ${filled.get(role)} came first.`);
        continue;
      }
      this.adding?.(role);
      if (!MANY.includes(role)) filled.set(role, name);
      const at = this.files.findIndex((each) => each.role === role && (filled.has(role) || each.name === name));
      this.files[at < 0 ? this.files.length : at] = { role, name, content };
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
    const sent = [...this.files];
    if (!sent.some(({ content, refusal }) => content && !refusal)) {
      const faulty = await this.changed(this.listed);
      this.#faulty = (faulty ?? []).map((index) => sent[index]);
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
    const faulty = (file) => Boolean(file.refusal) || this.#faulty.includes(file);
    const chips = this.files.filter((file) => file.role !== "target" || faulty(file)).map((file) => {
      const chip = this.element.querySelector("template").content.firstElementChild.cloneNode(true);
      const [role, name, button] = chip.children;
      role.textContent = ROLES[file.role];
      name.textContent = name.title = file.name;
      button.ariaLabel = `Remove ${file.name}`;
      button.onclick = () => this.remove((each) => each.role === file.role && each.name === file.name);
      chip.classList.toggle("bad", faulty(file));
      chip.classList.toggle("uploading", !(file.key || file.refusal));
      return chip;
    });
    const list = this.element.querySelector(".tray");
    const look = (items) => String([...items].map((chip) => chip.outerHTML));
    // The same chips stay, since one may have the focus or be under a press.
    if (look(chips) !== look(list.children)) list.replaceChildren(...chips);
  }
}
