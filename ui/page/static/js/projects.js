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

  /** @param {Tray} tray @param {HTMLElement} element @param {(name: string) => string | undefined} usualRole */
  constructor(tray, element, usualRole) {
    this.tray = tray;
    this.usualRole = usualRole;
    document.addEventListener("drop", (event) => this.#dropped(event), { capture: true });
    document.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.matches(".open-folder")) element.querySelector("input")?.click();
    });
    document.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement && "project" in target.dataset) {
        this.#chosen([...(target.files ?? [])]);
        target.value = "";
      } else if (target instanceof HTMLSelectElement && "script" in target.dataset) {
        for (const file of tray.files) if (file.role === "project") file.script = target.value;
        tray.refresh();
      }
    });
    this.#takeOffer();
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
    const [files, slot] = [[...dataTransfer.files], target.closest(".slot")];
    const hasFolder = entries.some((each) => each.isDirectory);
    if (!(hasFolder || (slot ? slot.querySelector("[data-project]") : this.#belongTogether(files)))) return;
    event.preventDefault();
    event.stopPropagation();
    document.getElementById("start")?.classList.remove("lit");
    if (!hasFolder) return this.#chosen(files);
    async function* all() {
      for (const entry of entries) yield* walk(entry);
    }
    this.#add(entries.length === 1 ? entries[0].name : LOOSE, all());
  }

  /** A zip, or a program with more than a picture and tables. @param {File[]} files */
  #belongTogether(files) {
    const roles = files.map(({ name }) => this.usualRole(name));
    const programs = roles.filter((role) => role === "code").length;
    return isZip(files) || programs > 1 || (programs === 1 && roles.includes(undefined));
  }

  /** @param {File[]} files */
  #chosen(files) {
    if (!files.length) return;
    if (isZip(files)) return void this.tray.add(files, "project");
    const name = files[0].webkitRelativePath.split("/")[0] || LOOSE;
    this.#add(name, new Map(files.map((file) => [file.webkitRelativePath || file.name, file])));
  }

  /** @param {string} name @param {Found} found */
  #add(name, found) {
    const waiting = toast(`Reading ${name}…`, "note");
    this.packing = packed(name, found)
      .then((file) => this.tray.add([file], "project"), complain)
      .finally(() => waiting.remove());
  }
}

/** @param {File[]} files */
const isZip = (files) => files.length === 1 && /\.zip$/i.test(files[0].name);
