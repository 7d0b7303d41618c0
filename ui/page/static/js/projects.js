// A project on the empty page: a folder, a zip or several files, or what `paircoder open` names.

import { get } from "./api.js";
import { complain, toast } from "./dom.js";
import { parameters, view } from "./router.js";
import { zip } from "./zipping.js";

/** @typedef {import("./tray.js").Tray & { files: Record<string, unknown>[] }} Tray */
/** @typedef {Iterable<[string, Blob]> | AsyncIterable<[string, Blob]>} Found */

const LOOSE = "your files";
/** What the server would hide by its name never leaves the browser. Only the name is sent. */
const HIDDEN = /(^|\/)(\.[^/]*|node_modules|site-packages|__pycache__)(\/|$)/;

/** @param {FileSystemEntry} entry @returns {AsyncGenerator<[string, Blob]>} */
async function* walk(entry) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    yield [path, await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject))];
    return;
  }
  yield [`${path}/`, new Blob()];
  if (HIDDEN.test(path)) return;
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @returns {Promise<FileSystemEntry[]>} */
  const batch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await batch(); entries.length; entries = await batch()) {
    for (const each of entries) yield* walk(each);
  }
}

/** @param {string} name @param {Found} found */
async function packed(name, found) {
  const [limits, files] = [await get("api/project-limits"), new Map()];
  let [count, bytes] = [0, 0];
  for await (const [path, content] of found) {
    const hidden = HIDDEN.exec(path);
    files.set(hidden ? path.slice(0, hidden.index + hidden[0].length) : path, hidden ? new Blob() : content);
    if (!hidden) [count, bytes] = [count + 1, bytes + content.size];
    if (count > limits.files || bytes > limits.mb * 1e6) {
      throw new Error(`${name} is over the limit of ${limits.files} files and ${limits.mb} MB. Run “paircoder open” on its script instead.`);
    }
  }
  return new File([await zip(files)], name);
}

export class Projects {
  /** Start waits for a folder that is still being packed. */
  packing = Promise.resolve();

  /** @param {Tray} tray @param {HTMLElement} root */
  constructor(tray, root) {
    this.tray = tray;
    const { scriptName = "", knownName = "" } = /** @type {HTMLElement} */ (root.querySelector("#drop")).dataset;
    this.script = new RegExp(scriptName, "i");
    this.known = new RegExp(knownName, "i");
    const [chooser, folder] = /** @type {NodeListOf<HTMLInputElement>} */ (root.querySelectorAll("[type=file]"));
    const takeFrom = (/** @type {HTMLInputElement} */ input) => {
      this.take([...(input.files ?? [])]);
      input.value = "";
    };
    document.addEventListener("drop", (event) => this.#dropped(event), { capture: true });
    root.querySelector("[data-folder]")?.addEventListener("click", () => folder.click());
    root.addEventListener("change", ({ target }) => {
      if (target === chooser || target === folder) takeFrom(target === folder ? folder : chooser);
      if (!(target instanceof HTMLSelectElement && "script" in target.dataset)) return;
      for (const file of tray.files) file.script = target.value;
      tray.refresh();
    });
    this.#takeOffer();
    takeFrom(chooser); // what was chosen before this script came
  }

  /** A folder's files, or a script with more than pictures, tables and tests, belong together. @param {File[]} files */
  take(files) {
    const folder = files[0]?.webkitRelativePath.split("/")[0];
    const scripts = files.filter(({ name }) => this.script.test(name)).length;
    const isProject = folder || scripts > 1 || (scripts && files.some(({ name }) => !this.known.test(name)));
    if (!isProject) return this.tray.add(files);
    this.#add(folder || LOOSE, new Map(files.map((file) => [file.webkitRelativePath || file.name, file])));
  }

  #takeOffer() {
    const { role, name, key } = Object.fromEntries(parameters());
    if (view() !== "start" || !key) return;
    this.tray.files = [{ role, name, key }];
    history.replaceState(null, "", location.pathname);
  }

  /** @param {DragEvent} event */
  #dropped(event) {
    const { dataTransfer, target } = event;
    if (view() !== "start" || !dataTransfer || !(target instanceof Element) || target.closest("#models")) return;
    const entries = [...dataTransfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
    if (!dataTransfer.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    document.getElementById("start")?.classList.remove("lit");
    if (!entries.some((each) => each.isDirectory)) return this.take([...dataTransfer.files]);
    async function* all() {
      for (const entry of entries) yield* walk(entry);
    }
    this.#add(entries.length === 1 ? entries[0].name : LOOSE, all());
  }

  /** @param {string} name @param {Found} found */
  #add(name, found) {
    const waiting = toast(`Reading ${name}…`, "note");
    this.packing = packed(name, found)
      .then((file) => this.tray.add([file], "project"), complain)
      .finally(() => waiting.remove());
  }
}
