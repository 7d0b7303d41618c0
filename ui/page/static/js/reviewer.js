// The review form: keep, edit or strike each of the Navigator's points, and add your own.

import { RoleComposer } from "./composer.js";
import { on } from "./dom.js";

export class Reviewer extends RoleComposer {
  constructor(workspace, form) {
    super(workspace, form, "review");
    this.list = form.querySelector("ol");
    form.oninput = () => this.#read();
    form.querySelector("[data-add]").onclick = () => {
      this.#add({ text: "", struck: false }).focus();
      this.#read();
    };
    on(workspace.root, "click", ".lines .line", (line) => {
      if (!this.work) return;
      form.line.value = form.line.value === line.dataset.number ? "" : line.dataset.number;
      this.#read();
    });
  }

  get changed() {
    const { points, given, line } = this.work;
    return Boolean(line) || points.some(({ text, struck }) => struck || (text.trim() && !given.includes(text)));
  }

  begin({ round, version, points }) {
    const listed = (points.length ? points : [""]).map((text) => ({ text, struck: false }));
    return { round, version, given: points, points: listed, line: "" };
  }

  arguments(button) {
    const { points, line, version } = this.work;
    const verdict = button?.value ?? "revise";
    const kept = points.filter(({ struck }) => !struck).map(({ text }) => text);
    return {
      verdict,
      points: verdict === "accept" ? kept.filter((text) => !this.work.given.includes(text)) : kept,
      line: line ? Number(line) : null,
      version_seen: version,
    };
  }

  catchUp() {
    const { version, rounds } = this.workspace.facts;
    this.keep({ ...this.work, version, round: rounds });
    this.show();
  }

  show() {
    if (this.reveal()) {
      this.form.querySelector("strong").textContent = `Your review of round ${this.work.round}`;
      this.form.line.value = this.work.line;
      this.list.replaceChildren();
      this.work.points.forEach((point) => this.#add(point));
    }
    this.markLine();
  }

  focus() {
    this.list.querySelector("textarea").focus();
  }

  markLine() {
    for (const line of this.workspace.root.querySelectorAll(".lines .line")) {
      line.classList.toggle("pointed", line.dataset.number === this.work?.line);
    }
  }

  #add({ text, struck }) {
    const item = this.form.querySelector("template").content.firstElementChild.cloneNode(true);
    item.querySelector("input").checked = struck;
    this.list.append(item);
    return Object.assign(item.querySelector("textarea"), { value: text });
  }

  #read() {
    const points = [...this.list.children].map((item) => ({
      text: item.querySelector("textarea").value,
      struck: item.querySelector("input").checked,
    }));
    this.keep({ ...this.work, points, line: this.form.line.value });
    this.markLine();
  }
}
