// The box for a standing request.

import { Composer } from "./composer.js";
import { parameters } from "./router.js";

export class Say extends Composer {
  constructor(workspace, form) {
    super(workspace, form, "say");
    form.text.oninput = () => this.keep(form.text.value);
    form.text.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    };
  }

  /** A request is about the round that the person has picked, if they have picked one. */
  arguments() {
    return { text: this.form.text.value, about: Number(parameters().get("round")) || null };
  }

  show() {
    this.form.text.value = this.work ?? "";
  }
}
