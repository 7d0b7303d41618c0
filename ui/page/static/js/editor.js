// The program editor: a clear textarea over highlighted lines, and a render that follows the keys.

import { post } from "./api.js";
import { RoleComposer } from "./composer.js";
import { patch } from "./dom.js";

const PAUSE_MS = 80;
const ENCODED = /(?<=base64,)[A-Za-z0-9+/=]{1000,}/g;

export class Editor extends RoleComposer {
  #id = String(Math.random());
  #highlighted = new Map();
  #faults = [];
  /** The embedded pictures and fonts that the text shows only as marks. */
  #encoded = [];
  #timer = null;
  #tabLeaves = false;

  constructor(workspace, form) {
    super(workspace, form, "drive");
    this.text = form.program;
    this.picture = workspace.root.querySelector(".preview img");
    this.report = form.querySelector(".report");
    this.text.onkeydown = (event) => this.#key(event);
    form.querySelector("[data-other]").onclick = () => {
      const { program, original, unfinished, other } = this.work;
      this.keep({ ...this.work, ...other, other: { program, original, unfinished } });
      this.show();
      this.focus();
    };
    form.oninput = () => {
      this.keep({ ...this.work, program: this.#unfolded(), pin: form.pin.checked });
      this.#mirror();
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#preview(), PAUSE_MS);
    };
  }

  get changed() {
    return [this.work, this.work.other].some((text) => text && text.program !== text.original);
  }

  /** Beside an unfinished reply there is the round before it. Each keeps what is typed into it. */
  begin({ whole, ...given }) {
    const other = whole && { program: whole, original: whole, unfinished: false };
    return { ...given, original: given.program, other };
  }

  get act() {
    return "parent" in this.work ? "propose" : "drive";
  }

  arguments() {
    const { program, original, pin, rounds, parent } = this.work;
    if (this.act === "propose") return { program, parent };
    return { program, original, pin, rounds_seen: rounds };
  }

  catchUp() {
    this.keep({ ...this.work, rounds: this.workspace.facts.rounds });
  }

  show() {
    clearTimeout(this.#timer);
    if (!this.reveal()) return;
    this.form.querySelector("strong").textContent = this.work.unfinished
      ? "You are driving: finish what the model began"
      : "You are driving";
    Object.assign(this.form.querySelector("[data-other]"), {
      hidden: !this.work.other,
      textContent: this.work.unfinished ? `Edit round ${this.work.round} instead` : "Finish the model's text instead",
    });
    this.text.value = this.#folded(this.work.program);
    this.form.pin.checked = this.work.pin;
    this.form.pin.parentElement.hidden = !this.work.original || this.act === "propose";
    this.picture.removeAttribute("src");
    this.report.replaceChildren();
    this.#faults = [];
    this.#mirror();
    this.#preview();
  }

  focus() {
    const caret = this.work.unfinished ? this.text.value.length : 0;
    const scroller = this.form.querySelector(".listing");
    this.text.setSelectionRange(caret, caret);
    this.text.focus({ preventScroll: true });
    this.form.scrollIntoView({ block: "nearest" });
    scroller.scrollTop = caret ? scroller.scrollHeight : 0;
  }

  #folded(program) {
    return program.replace(ENCODED, (data) => `⟦data ${this.#encoded.indexOf(data) + 1 || this.#encoded.push(data)}⟧`);
  }

  #unfolded() {
    return this.text.value.replace(/(?<=base64,)⟦data (\d+)⟧/g, (mark, number) => this.#encoded[number - 1] ?? mark);
  }

  /** A line keeps its colours until it changes, and gets new ones with the next render. */
  #mirror() {
    const original = new Set(this.#folded(this.work.original).split("\n"));
    const lines = this.text.value.split("\n").map((text, index) => {
      const line = Object.assign(document.createElement("div"), { className: "line" });
      line.dataset.number = index + 1;
      line.classList.toggle("edited", Boolean(text.trim()) && !original.has(text));
      line.classList.toggle("fault", this.#faults.includes(index + 1));
      if (this.#highlighted.has(text)) line.innerHTML = this.#highlighted.get(text);
      else line.textContent = text;
      return line;
    });
    this.form.querySelector(".mirror").replaceChildren(...lines);
  }

  async #preview() {
    const program = this.#unfolded();
    const stillWanted = () => this.work && program === this.#unfolded();
    if (!program.trim()) return;
    this.picture.classList.add("stale");
    const result = await post(this.workspace.url("preview"), { program, editor: this.#id }).catch(
      (error) => stillWanted() && this.report.replaceChildren(error.message),
    );
    if (!(result && stillWanted())) return;
    this.#highlighted = new Map(program.split("\n").map((text, index) => [text, result.lines[index] ?? ""]));
    this.#faults = result.faults;
    this.#mirror();
    this.report.replaceChildren();
    patch(this.report, result.report);
    this.picture.classList.toggle("stale", !result.picture);
    if (result.picture) this.picture.src = result.picture;
  }

  #key(event) {
    const before = this.text.value.slice(0, this.text.selectionStart);
    const line = before.slice(before.lastIndexOf("\n") + 1);
    // `insertText` keeps the browser's own undo, which setting the value would lose.
    const type = (text) => {
      event.preventDefault();
      document.execCommand("insertText", false, text);
    };
    const selecting = this.text.selectionStart !== this.text.selectionEnd;
    if (event.isComposing) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.form.requestSubmit();
    else if (event.key === "Enter") type(`\n${line.match(/^\s*/)[0]}${line.endsWith(":") ? "    " : ""}`);
    else if (event.key === "Tab" && !(event.shiftKey || selecting || this.#tabLeaves)) type("    ");
    this.#tabLeaves = event.key === "Escape";
  }
}
