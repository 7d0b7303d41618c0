// What a person has selected or pointed at, and how that shows on the pictures and in the code.

import { oneAtATime, post } from "./api.js";
import { complain, covered, on } from "./dom.js";

const HOVER_MS = 120;
const KEEP = '<button class="button" data-keep title="Puts these pixels of the target into the figure">Keep as a picture</button>';

const inset = ([left, top, right, bottom]) =>
  [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");

export class Selection {
  /** The place that was pointed at, in shares of its picture. */
  spot = null;
  /** The server's account of the selected element. */
  found = {};
  /** A picture that is ahead of the round's own. */
  live = null;
  round = null;
  version = 0;
  #hovered = null;
  #asked = 0;
  #seen = null;
  #foundIn = null;
  #choosing = null;
  #keepable = null;

  constructor(workspace) {
    const { root } = workspace;
    Object.assign(this, { workspace, root, panel: root.querySelector(".selected") });
    this.renew = oneAtATime(async () => {
      while (this.#choosing) await this.#choosing; // or it would ask for the element before that
      await this.#ask({ element: this.found.element, ...this.others }).catch(() => {});
    });
    on(root, "click", ".lines .line", (line, { target }) => {
      if (target.matches("button") || !workspace.facts.traced || !getSelection().isCollapsed) return;
      this.choose({ line: Number(line.dataset.number) }, { scroll: false });
    });
    on(root, "click", "[data-choose]", async (button, { detail: clicks }) => {
      await this.#chooseNamed(button);
      if (!clicks && this.found.element) this.panel.querySelector("select").focus(); // by keyboard
    });
    on(root, "change", "[data-elements]", ({ value }) => this.choose({ element: { name: value } }));
    on(root, "change", "[data-also]", async ({ value }) => {
      await this.choose({ element: this.found.element, also: [...this.others.also, { name: value }] });
      this.panel.querySelector("[data-also], [data-align]").focus();
    });
    on(root, "click", "[data-unpoint]", () => this.clear());
    document.addEventListener("keydown", ({ key }) => {
      if (key === "Escape" && !covered() && !document.querySelector(".picking")) this.clear();
    });
    this.#lightHoveredLines();
  }

  url = (path) => this.workspace.url(`rounds/${this.round}/${path}`);

  /** What is selected besides the element, or whether that is taken without what belongs to it. */
  get others() {
    return { also: this.found.also ?? [], alone: this.found.alone ?? false };
  }

  /** Where a request is about, for the agents. */
  get at() {
    const { element, box } = this.found;
    if (!(this.spot || box)) return null;
    if (this.others.also.length) return { round: this.round, on: "render", box };
    return { round: this.round ?? 0, on: "render", box, ...this.spot, element: element?.name };
  }

  clear() {
    this.#asked++;
    Object.assign(this, { spot: null, found: {} });
    this.workspace.panels.leaveTab();
    this.draw();
    this.renew();
  }

  reset() {
    Object.assign(this, { round: null, version: 0, live: null });
    this.#seen = null;
    this.panel.replaceChildren();
    this.clear();
  }

  /** Keeps up with the session. An answer to an adjustment may be ahead of these facts. */
  follow({ round, version, settled, points }) {
    if (!points) return this.round && this.reset();
    if (version >= this.version || !this.live) {
      Object.assign(this, { round, version });
      if (settled && !this.workspace.adjusting.busy) this.live = null;
    }
    const seen = settled && `${round} ${version} ${this.workspace.facts.position}`;
    if (seen && seen !== this.#seen) this.renew();
    this.#seen = seen;
    this.draw();
  }

  async choose(query, { scroll = true } = {}) {
    this.spot = query.spot ?? null;
    const mine = (this.#choosing = this.#ask(query).catch(complain));
    const found = await mine;
    if (this.#choosing === mine) this.#choosing = null;
    if (this.found.element) this.workspace.panels.showTab("adjust", { forNow: true });
    if (scroll) this.root.querySelector(".lines .chosen")?.scrollIntoView({ block: "nearest", container: "nearest" });
    return found;
  }

  /** Puts back whatever a redrawn region has lost. */
  draw({ marquee = this.spot } = {}) {
    const { lines = [], box, element } = this.found;
    const veil = this.live ? null : this.#hovered;
    const outline = !this.live && this.#foundIn === this.version && box;
    const dragged = marquee && marquee.box[0] !== marquee.box[2];
    this.#layer("render", "img.live", this.live && { src: this.live });
    this.#layer("render", "img.veil", veil && { src: veil });
    this.#layer("render", "span.outline", outline && { style: `inset: ${inset(outline)}` });
    for (const side of ["target", "render"]) {
      const marked = marquee?.on === side && ((dragged && !(marquee === this.spot && this.others.also.length)) || side === "target" || !element);
      const area = this.#layer(side, "span.spot", marked && { style: `inset: ${inset(marquee.box)}` });
      const keeps = marquee === this.spot && side === "target" && this.#keepable === this.spot;
      if (area && keeps !== area.hasChildNodes()) area.innerHTML = keeps ? KEEP : "";
    }
    this.workspace.arranging.draw(Boolean(outline));
    for (const line of this.root.querySelectorAll(".lines .line")) {
      line.classList.toggle("chosen", lines.includes(Number(line.dataset.number)));
    }
    const name = this.others.also.length ? "these shapes" : element?.name;
    this.workspace.say.pointAt(this.at && (this.spot?.on === "target" ? "a place on the target" : name ?? "a place on the render"));
  }

  async #ask(query) {
    const [mine, version] = [++this.#asked, this.version];
    if (!this.round) return this.draw();
    const found = await post(this.url("select"), query);
    if (mine !== this.#asked) return found;
    const same = !(query.spot || query.line) && query.element === this.found.element;
    this.found = found;
    this.#foundIn = version; // its box is of that version, and a move would leave it behind
    this.workspace.adjusting.fill(found.html, same);
    if (found.can_keep) this.#keepable = query.spot;
    if (query.line) this.#hovered = found.veil;
    this.draw();
    return found;
  }

  #chooseNamed(button) {
    const { element: name, finding } = button.closest("[data-finding], [data-element]").dataset;
    const row = this.root.querySelector(`.remarks [data-finding="${finding}"]`);
    const mark = this.root.querySelector(`[data-side] .box[data-finding="${finding}"]`);
    if (name ?? row?.dataset.element) return this.choose({ element: { name: name ?? row.dataset.element } });
    const box = JSON.parse(mark.dataset.box);
    return this.choose({ spot: { round: this.round, on: mark.closest("[data-side]").dataset.side, box } });
  }

  #layer(side, selector, properties) {
    const frame = this.root.querySelector(`[data-side=${side}] :is(.frame, orbit-view)`);
    let layer = frame?.querySelector(`:scope > ${selector}`);
    if (!(frame && properties)) return layer?.remove();
    const [tag, className] = selector.split(".");
    layer ??= frame.appendChild(Object.assign(document.createElement(tag), { className, alt: "" }));
    if (layer.src !== properties.src || !properties.src) Object.assign(layer, properties);
    return layer;
  }

  #lightHoveredLines() {
    const code = this.root.querySelector("[data-region=code]");
    let [timer, over] = [null, null];
    const light = (veil) => {
      this.#hovered = veil;
      this.draw();
    };
    code.onpointerover = ({ target }) => {
      const line = Number(target.closest(".lines .line")?.dataset.number);
      if (line === over || !this.workspace.facts.traced) return;
      over = line;
      clearTimeout(timer);
      timer = setTimeout(async () => {
        const found = line && (await post(this.url("select"), { line }).catch(() => null));
        if (Object.is(line, over)) light(found?.veil);
      }, HOVER_MS);
    };
    code.onpointerleave = () => {
      over = null;
      clearTimeout(timer);
      light(null);
    };
  }
}
