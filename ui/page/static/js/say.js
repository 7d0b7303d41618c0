// The boxes for a standing request and for a new example. Enter sends either.

import { Composer } from "./composer.js";
import { on } from "./dom.js";
import { parameters } from "./router.js";

class Box extends Composer {
  constructor(workspace, form, name) {
    super(workspace, form, name);
    form.text.oninput = () => this.keep(form.text.value && { ...this.work, text: form.text.value });
    form.text.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    };
  }

  show() {
    this.form.text.value = this.work?.text ?? "";
  }

  goOnFrom(sent) {
    const text = this.form.text.value.replace(sent?.text ?? "", "").trimStart();
    this.keep(text && { text });
    this.show();
  }
}

export class Say extends Box {
  #invitation = "";

  get act() {
    return this.workspace.facts.discovering ? "hint" : "say";
  }

  /** A request is about the round that the person has picked, if they have picked one. */
  arguments() {
    const text = this.form.text.value;
    const about = Number(parameters().get("round")) || null;
    return this.act === "hint" ? { text } : { text, about, at: this.workspace.selection.at };
  }

  pointAt(place) {
    const pointer = this.form.querySelector(".pointer");
    pointer.hidden = !place;
    pointer.firstElementChild.textContent = place ? `About ${place}` : "";
    this.form.text.placeholder = place ? "What is wrong here?" : this.#invitation;
  }

  close() {
    super.close();
    this.workspace.selection.clear();
    this.workspace.panels.showTab("conversation");
  }

  offer({ speaks, asked, discovering, draws, coached, rounds }) {
    const about = Number(parameters().get("round"));
    let invitation = draws ? "Say something: “a smaller legend”" : "Say what should change";
    if (asked) invitation = "Answer the question";
    if (about && about < rounds) invitation = `Go back to round ${about}, and say what should change`;
    if (coached) invitation = "Ask the coach";
    if (discovering) invitation = "Give a hint: “it has to do with primes”";
    this.form.hidden = !speaks;
    this.form.text.placeholder = this.#invitation = invitation;
  }
}

export class NewExample extends Box {
  constructor(workspace, form) {
    super(workspace, form, "add_examples");
    on(workspace.root, "click", "[data-correct]", ({ dataset }) => {
      this.keep({ text: dataset.correct, replacing: dataset.key });
      this.show();
      form.text.focus();
    });
  }

  get act() {
    return this.workspace.facts.discovering ? "add_rows" : this.name;
  }

  offer({ takes_examples: takesExamples, discovering }) {
    this.form.hidden = !takesExamples;
    this.form.text.placeholder = `Add an example: f(4) = [2, 2]${discovering ? ", or an input to try" : ""}`;
  }

  arguments() {
    return { text: this.form.text.value, replacing: this.work?.replacing };
  }

  show() {
    super.show();
    this.form.querySelector("button").textContent = this.work?.replacing ? "Correct" : "Add";
  }
}
