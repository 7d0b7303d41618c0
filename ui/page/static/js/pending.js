// The changes that a person has made and the server has not yet. Whatever uses the round waits for them.

import { toast } from "./dom.js";

/** These need the round's evidence too, which follows each change. */
const NEED_EVIDENCE = ".tools :is(a, [data-dialog], [data-post]), [data-fit], [data-act=choose], [data-edit=review]";
const WAIT = `${NEED_EVIDENCE}, [data-copy], [data-edit], [data-act=go_on_from], .controls [data-post], .strip a`;
const LOOK_MS = 50;
// Between two steps a session may be at rest for a moment.
const LOOKS_AT_REST = 20;

/** What a control does, whichever round it was drawn for. */
function purpose({ dataset, download, href }) {
  const address = (dataset.dialog ?? dataset.post)?.replace(/\d+/g, "");
  return download || href || address || dataset.act || dataset.edit || String(Object.keys(dataset));
}

export class Pending {
  count = 0;
  /** Resolves once the server has answered all that was added so far. */
  answered = Promise.resolve();
  #drawn = Promise.resolve();
  #failures = 0;
  #waiting = new Set();
  #passing = false;

  constructor(workspace) {
    this.workspace = workspace;
    workspace.root.addEventListener("click", (event) => this.#holdBack(event), { capture: true });
  }

  /** Changes are made one after another, each to the round that the last one left. */
  add(change) {
    const made = this.answered.then(change);
    this.count++;
    this.answered = made.catch(() => this.#failures++);
    this.#drawn = this.answered.then(() => this.workspace.refresh()).then(() => this.count--);
    return made;
  }

  /** False if a change was refused, or the person has left the session meanwhile. */
  async settle({ evidence }) {
    const { workspace } = this;
    const [{ session }, failures] = [workspace, this.#failures];
    if (!(this.count || workspace.facts.settling)) return true;
    for (let atRest = 0; session === workspace.session && failures === this.#failures; ) {
      const { round, settled, running } = workspace.facts;
      atRest = running ? 0 : atRest + 1;
      if (this.count) await this.#drawn;
      else if (!evidence || !round || settled !== false || atRest > LOOKS_AT_REST) return true;
      else await new Promise((resolve) => setTimeout(resolve, LOOK_MS)).then(() => document.hidden && workspace.refresh());
    }
    return false;
  }

  /** The click goes to the control that has taken this one's place, and so to the new round. */
  async #holdBack(event) {
    const { root, facts } = this.workspace;
    const control = event.target.closest(WAIT);
    const evidence = control?.matches(NEED_EVIDENCE);
    if (!control || this.#passing || !(this.count || (evidence && facts.settling))) return;
    event.preventDefault();
    event.stopPropagation();
    const wanted = purpose(control);
    if (this.#waiting.has(wanted)) return;
    this.#waiting.add(wanted);
    control.ariaBusy = "true";
    const ready = await this.settle({ evidence });
    this.#waiting.delete(wanted);
    control.ariaBusy = null;
    if (!ready) return;
    const successor = [...root.querySelectorAll(WAIT)].find((each) => purpose(each) === wanted);
    this.#passing = true;
    successor?.click();
    this.#passing = false;
    if (!successor && control.matches("[download], [data-dialog], [data-fit]")) {
      toast(`“${control.textContent.trim()}” needs a render, and there is none after that change.`);
    }
  }
}
