// Files that a person gives to a session that has begun: by a button, or by dropping them on it.

import { request } from "./api.js";
import { complain, showDialog, toast } from "./dom.js";
import { view } from "./router.js";

/**
 * @typedef {object} Workspace
 * @property {HTMLElement} root
 * @property {{ may?: string[], discovering?: boolean, spotting?: boolean }} facts
 * @property {{ add: (work: () => Promise<unknown>) => Promise<unknown> }} pending
 * @property {(path: string) => string} url
 * @property {() => unknown} showPresent
 */

/** The table that is to be replaced, "" for none, or null if the dialog is closed. @param {string} html */
export function ask(html) {
  const dialog = showDialog(html);
  return new Promise((resolve) => {
    for (const button of dialog.querySelectorAll("[data-replaces]")) {
      button.addEventListener("click", () => dialog.close(`:${button.dataset.replaces}`));
    }
    dialog.returnValue = "";
    dialog.addEventListener("close", () => resolve(dialog.returnValue ? dialog.returnValue.slice(1) : null), { once: true });
  });
}

export class Attaching {
  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.workspace = workspace;
    const stage = workspace.root.querySelector(".workspace");
    document.addEventListener("click", ({ target }) => {
      const button = target instanceof Element && target.closest("[data-attach]");
      if (button) this.#choose(button.getAttribute("data-attach") || undefined);
    });
    document.addEventListener("dragover", (event) => {
      if (!(this.#isOffered && event.dataTransfer?.types.includes("Files"))) return;
      event.preventDefault();
      stage?.classList.add("lit");
    });
    document.addEventListener("dragleave", () => stage?.classList.remove("lit"));
    document.addEventListener("drop", (event) => {
      stage?.classList.remove("lit");
      if (!(this.#isOffered && event.dataTransfer?.files.length)) return;
      event.preventDefault();
      this.#attach([...event.dataTransfer.files]);
    });
  }

  get #isOffered() {
    const { may, discovering, spotting } = this.workspace.facts;
    return view() === "workspace" && Boolean(may?.includes("drive")) && !discovering && !spotting;
  }

  follow() {
    this.workspace.root.querySelector(".say [data-attach]")?.toggleAttribute("hidden", !this.#isOffered);
  }

  /** @param {string} [replaces] */
  #choose(replaces) {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: !replaces });
    input.onchange = () => {
      document.querySelector("dialog")?.close();
      this.#attach([...(input.files ?? [])], replaces);
    };
    input.click();
  }

  /** @param {File[]} files @param {string} [replaces] */
  async #attach(files, replaces) {
    for (const file of files) {
      try {
        const question = await this.#send(file, replaces);
        const answer = question ? await ask(question) : null;
        if (answer !== null) await this.#send(file, answer);
      } catch (error) {
        complain(error);
      }
    }
  }

  /** Gives the server's question, if it has one. @param {File} file @param {string} [replaces] */
  async #send(file, replaces) {
    const query = new URLSearchParams({ name: file.name, ...(replaces === undefined ? {} : { replaces }) });
    const address = this.workspace.url(`attach?${query}`);
    const waiting = toast(`Reading ${file.name}…`, "note");
    let question = "";
    const send = async () => {
      ({ question } = await (await request(address, { method: "POST", body: file })).json());
    };
    await this.workspace.pending.add(send).finally(() => waiting.remove());
    if (!question) this.workspace.showPresent();
    return question;
  }
}
