// The replies that are arriving. They only ever reach the page as text.

import { keepingUp } from "./dom.js";

const LAST_THOUGHTS = 240;

/** The parts of a reply so far, by the names that `data-draft` uses. */
function parts({ text, reasoning }) {
  const [, thought = "", said] = text.match(/^(?:\s*<think>(.*?)(?:<\/think>|$))?\s*(.*)$/s);
  const edits = /^(.*?)(?:```[^\n]*\n)?(<{7}.*)$/s;
  const [, words, code = ""] = said.match(edits) ?? said.match(/^(.*?)(?:```[^\n]*\n?(.*?)(?:\n`{1,3}\s*$|\n```.*|$)|$)/s);
  const thinking = said ? "" : (reasoning + thought).slice(-LAST_THOUGHTS);
  return { text: said, words: words.trim(), code, reasoning: thinking };
}

export class Draft {
  #root;
  #replies = new Map();
  #silences = {};
  #typed = {};

  constructor(root) {
    this.#root = root;
  }

  clear() {
    this.#replies.clear();
    this.#silences = {};
    this.#typed = {};
  }

  add(piece) {
    const { text = "", reasoning = "" } = this.#replies.get(piece.position) ?? {};
    this.#replies.set(piece.position, { text: text + piece.text, reasoning: reasoning + piece.reasoning });
    this.show();
  }

  /** By the position of its call: for how long a reply has brought nothing, in words. */
  hush(silences) {
    this.#silences = silences;
    this.show();
  }

  /** The program that a person in another browser is writing. */
  type(typed) {
    this.#typed = typed;
    this.show();
  }

  show() {
    const typing = this.#root.querySelector(`[data-typing="${this.#typed.round}"]`);
    if (typing) typing.textContent = this.#typed.text;
    for (const place of this.#root.querySelectorAll("[data-silent]")) {
      const time = this.#silences[place.dataset.position];
      keepingUp(place.closest("[data-region]"), () => {
        Object.assign(place, { hidden: !time, textContent: time ? `Nothing from ${place.dataset.silent} for ${time}.` : "" });
      });
    }
    for (const place of this.#root.querySelectorAll("[data-draft]")) {
      const reply = this.#replies.get(Number(place.dataset.position));
      if (!reply) continue;
      keepingUp(place.closest("[data-region]"), () => {
        place.textContent = parts(reply)[place.dataset.draft];
        place.removeAttribute("data-waiting");
      });
    }
  }
}
