// What the program editor, the review form and the box for requests share: nothing typed is lost.

import { post } from "./api.js";
import { toast } from "./dom.js";

export class Composer {
  /** What is being written, kept in the tab's storage so that it survives a reload. */
  work = null;

  constructor(workspace, form, name) {
    Object.assign(this, { workspace, form, name });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit(event.submitter);
    });
  }

  get #key() {
    return `${location.pathname}${this.workspace.session}/${this.name}`;
  }

  get act() {
    return this.name;
  }

  keep(work) {
    this.work = work;
    if (work) sessionStorage.setItem(this.#key, JSON.stringify(work));
    else sessionStorage.removeItem(this.#key);
  }

  /** Shows whatever was being written in the session that is now open. */
  restore() {
    this.work = JSON.parse(sessionStorage.getItem(this.#key));
    this.show();
  }

  close() {
    this.keep(null);
    this.show();
  }

  async #submit(button) {
    if (this.form.ariaBusy) return;
    this.form.ariaBusy = "true";
    try {
      await post(this.workspace.url(`acts/${this.act}`), this.arguments(button));
      this.close();
      this.workspace.showPresent();
    } catch (error) {
      await this.workspace.refresh();
      const moved = error.status === 409;
      if (moved) this.catchUp();
      toast(moved ? `${error.message} Your text is kept. Send it again to use it anyway.` : error.message);
    }
    this.form.ariaBusy = null;
  }
}

/** A composer for one of the two roles. The agents wait while it is open. */
export class RoleComposer extends Composer {
  constructor(workspace, form, name) {
    super(workspace, form, name);
    form.querySelector("[data-cancel]").onclick = () => {
      if (this.changed && !confirm("Discard what you have written?")) return;
      this.close();
      workspace.act("carry_on");
    };
  }

  /** Shows the form if there is work in it, and says whether there is. */
  reveal(allowed = true) {
    this.form.hidden = !(this.work && allowed);
    this.form.closest(".workspace").classList.toggle(`in-${this.name}`, !this.form.hidden);
    return Boolean(this.work);
  }

  async open({ unasked = false } = {}) {
    const { session, facts } = this.workspace;
    if (!this.work) {
      const round = facts.round ? `?round=${facts.round}` : "";
      const given = await post(this.workspace.url(`edit/${this.name}${round}`));
      if (session !== this.workspace.session) return;
      this.keep({ ...this.begin(given), unasked });
      this.show();
    }
    // A turn that comes while the person types elsewhere must not catch their keys.
    if (!(unasked && document.activeElement.matches("input, textarea"))) this.focus();
  }
}
