// Follows the session in the address, and redraws the regions that change.

import { Adjusting } from "./adjusting.js";
import { get, oneAtATime, post } from "./api.js";
import { Arranging } from "./arranging.js";
import { Attaching } from "./attaching.js";
import { attempt, complain, on, released } from "./dom.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { offerFit } from "./fit.js";
import { follow } from "./news.js";
import { Origin } from "./origin.js";
import { Panels } from "./panels.js";
import { Pending } from "./pending.js";
import { listenToPictures } from "./pointing.js";
import { Queues } from "./queues.js";
import { offerRetyping } from "./retyping.js";
import { Reviewer } from "./reviewer.js";
import { go, onArrival, parameters } from "./router.js";
import { NewExample, Say } from "./say.js";
import { Selection } from "./selection.js";
import { Sharp } from "./sharp.js";
import { Sheet } from "./sheet.js";
import { Styling } from "./styling.js";
import { Timeline } from "./timeline.js";
import "./values.js";

class Workspace {
  session = null;
  facts = {};
  #news = null;
  #offered = null;
  #refused = false;
  #ringsAt = null;

  constructor(root) {
    const part = (selector) => root.querySelector(selector);
    this.root = root;
    this.panels = new Panels(root);
    this.sharp = new Sharp(root);
    this.pending = new Pending(this);
    this.draft = new Draft(root);
    this.queues = new Queues();
    this.origin = new Origin(this);
    this.attaching = new Attaching(this);
    this.say = new Say(this, part(".say"), "say");
    this.selection = new Selection(this);
    this.adjusting = new Adjusting(this, this.selection);
    this.arranging = new Arranging(this);
    this.styling = new Styling(this);
    this.example = new NewExample(this, part(".example"));
    this.sheet = new Sheet(this);
    this.roles = { drive: new Editor(this, part(".editor")), review: new Reviewer(this, part(".reviewer")) };
    this.timeline = new Timeline(part(".timeline"), (position, last) => {
      go(`?session=${this.session}${last ? "" : `&at=${position}`}`, { replace: true });
    });
    this.refresh = oneAtATime(() => this.#draw());
    setInterval(() => this.#showTimer(), 250);
  }

  url = (path) => `api/sessions/${encodeURIComponent(this.session)}/${path}`;
  showPresent = () => parameters().get("session") === this.session && go(`?session=${this.session}`, { replace: true });

  async arrive() {
    // Changes that are on their way belong to the session that is being left.
    if (this.pending.count && parameters().get("session") !== this.session) await this.pending.answered;
    const session = parameters().get("session");
    if (session !== this.session) {
      this.session = session;
      this.#offered = null;
      this.timeline.pause();
      this.panels.clear();
      this.draft.clear();
      this.selection.reset();
      this.sharp.ahead = null;
      [this.say, this.example, ...Object.values(this.roles)].forEach((composer) => composer.restore());
      this.listen();
    }
    this.refresh();
  }

  /** Only a tab in view listens, which spares the server. */
  listen() {
    this.#news?.close();
    if (!this.session || document.hidden) return;
    this.#news = follow(this.url("follow"), {
      opened: () => {
        this.draft.clear();
        this.queues.show({});
        if (this.root.matches(".offline")) document.dispatchEvent(new Event("reconnected"));
        this.root.classList.remove("offline");
      },
      lost: async () => {
        this.root.classList.add("offline");
        await this.refresh();
        return !this.#refused;
      },
      moved: this.refresh,
      draft: (piece) => this.draft.add(piece),
      silent: (silences) => this.draft.hush(silences),
      queued: (ahead) => this.queues.show(ahead),
      typing: (typed) => this.draft.type(typed),
    });
  }

  /** `given` may be a function, for arguments that the changes before this act can alter. */
  async act(name, given = {}) {
    const send = async () => {
      await post(this.url(`acts/${name}`), typeof given === "function" ? given() : given);
      if (["choose", "pick", "go_on_from", "undo", "redo"].includes(name)) this.showPresent();
      await this.refresh();
    };
    await (["stop", "pause"].includes(name) ? send() : this.pending.add(send)).catch(complain);
  }

  async edit(role) {
    await this.roles[role].open();
    if (role === "review") go(`?session=${this.session}&round=${this.facts.rounds}`, { replace: true });
  }

  async #draw() {
    if (!this.session) return;
    const address = location.search;
    const missing = this.root.querySelector(".missing");
    try {
      const { regions, ...facts } = await get(this.url(`view${address}`));
      await released();
      if (parameters().get("session") === facts.session) this.#fill(regions, facts, address === location.search);
      missing.hidden = true;
      this.#refused = false;
    } catch (error) {
      missing.hidden = !error.status;
      missing.firstElementChild.textContent = error.message;
      this.#refused = error.status < 500;
    }
  }

  #fill(regions, facts, stillThere) {
    if (facts.asked && !this.facts.asked) this.panels.showTab("conversation");
    this.facts = facts;
    this.#ringsAt = facts.seconds_left && Date.now() + 1000 * facts.seconds_left;
    this.root.classList.toggle("replaying", parameters().has("at"));
    this.root.classList.toggle("spotting", facts.spotting);
    this.root.classList.toggle("discovering", facts.discovering);
    this.say.offer(facts);
    this.attaching.follow();
    this.example.offer(facts);
    this.root.querySelector(".workspace").classList.toggle("points-at", Boolean(facts.points));
    // Buttons that need a round's evidence would blink at every adjustment.
    for (const name of ["tools", "controls"]) {
      if (facts.settling && this.panels.region(name).hasChildNodes()) delete regions[name];
    }
    this.styling.follow(facts);
    this.panels.fill(regions);
    this.sharp.follow(facts);
    this.selection.follow(facts);
    this.origin.follow(facts);
    this.draft.show();
    this.queues.show();
    this.roles.review.markLine();
    this.#showTimer();
    this.#offerTurn(facts);
    // A guest's seat has moved on to the other role. A partner's editor opens with their text.
    for (const [role, composer] of Object.entries(this.roles)) composer.reveal(facts.may.includes(role));
    document.title = `${this.root.querySelector("h1").textContent} · PairCoder`;
    if (stillThere) this.timeline.show(facts.stops, parameters().get("at"));
    if (parameters().has("play")) {
      go(`?session=${this.session}&at=1`, { replace: true });
      this.timeline.play();
    }
  }

  /** A person's own turn opens their editor, once. An untouched one closes when the turn is over. */
  #offerTurn({ yours, turn }) {
    if (parameters().has("at") || turn === this.#offered) return;
    const first = this.#offered === null;
    this.#offered = turn;
    for (const [role, composer] of Object.entries(this.roles)) {
      const over = role !== yours || !first;
      if (over && composer.work?.unasked && !composer.changed) composer.close();
    }
    this.roles[yours]?.open({ unasked: true }).catch(complain);
  }

  #showTimer() {
    const timer = this.root.querySelector("[role=timer]:not(.rang)");
    const left = Math.max(0, Math.ceil((this.#ringsAt - Date.now()) / 1000));
    if (timer) timer.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  }
}

export function mount(root) {
  const workspace = new Workspace(root);
  on(root, "click", "[data-act]", (button) => {
    const { act, confirm: warning, ...given } = button.dataset;
    if (warning && !confirm(warning)) return;
    if (["undo", "redo"].includes(act)) workspace.act(act); // each of several quick presses counts
    else attempt(button, () => workspace.act(act, given));
  });
  on(root, "click", "[data-edit]", (button) => attempt(button, () => workspace.edit(button.dataset.edit)));
  on(root, "dblclick", ".lines", () => root.querySelector(":not(.in-review) > .pair [data-edit=drive]")?.click());
  listenToPictures(workspace);
  offerRetyping(workspace);
  offerFit(workspace);
  document.addEventListener("visibilitychange", () => workspace.listen());
  document.addEventListener("models-closed", workspace.refresh);
  onArrival(() => workspace.arrive());
}
