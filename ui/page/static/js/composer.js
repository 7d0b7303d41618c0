// What the program editor, the review form and the box for requests share: nothing typed is lost.

import { post } from "./api.js";
import { toast } from "./dom.js";
import { keep, recall } from "./kept.js";

export class Composer {
  /** What is being written, kept so that it survives a reload and the tab. */
  work = null;

  constructor(workspace, form, name) {
    Object.assign(this, { workspace, form, name });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit(event.submitter);
    });
  }

  get #key() {
    return `${this.workspace.session}/${this.name}`;
  }

  get act() {
    return this.name;
  }

  get changed() {
    return true;
  }

  keep(work) {
    this.work = work;
    keep(this.#key, work, { lasts: Boolean(work) && this.changed });
  }

  /** Shows whatever was being written in the session that is now open. */
  restore() {
    this.work = recall(this.#key);
    this.show();
  }

  close() {
    this.keep(null);
    this.show();
  }

  /** The person went on writing while `sent` was on its way. */
  async goOnFrom(sent) {
    await this.workspace.refresh();
    this.catchUp();
  }

  async #submit(button) {
    const { pending } = this.workspace;
    const send = async () => {
      const sent = this.work;
      await post(this.workspace.url(`acts/${this.act}`), this.arguments(button));
      if (this.work === sent) this.close();
      else await this.goOnFrom(sent);
      this.workspace.showPresent();
    };
    if (this.form.ariaBusy) return;
    this.form.ariaBusy = "true";
    try {
      if (await pending.settle({ evidence: this.name !== "drive" })) await pending.add(send);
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
