// The panels of the workspace, as far as they work with no server: a replay in a file has them too.

import { keepingUp, lightTogether, on, patch, toast } from "./dom.js";
import "./orbit.js";
import { Stage } from "./stage.js";

/** The conversation shrinks when a form opens beneath it. */
function keepTheEndInView(scroller) {
  let height = 0;
  new ResizeObserver(() => {
    scroller.scrollTop += Math.max(0, height - scroller.clientHeight);
    height = scroller.clientHeight;
  }).observe(scroller);
}

export class Panels {
  /** The tab that a selection took the place of. */
  #tabBefore = null;

  constructor(root) {
    this.root = root;
    this.stage = new Stage(root);
    this.states = root.querySelector(".workspace").classList;
    keepTheEndInView(this.region("conversation"));
    on(root, "click", "[data-line]", (button) => this.#showLine(button.dataset.line));
    on(root, "click", "[data-copy]", () => this.#copy());
    on(root, "click", "[data-fold]", () => this.showCode(!this.states.contains("shows-code")));
    on(root, "click", "[name=inspect]", ({ value }) => this.showTab(value));
    on(root, "click", "[data-skip-to]", ({ dataset }) => this.#skipTo(dataset.skipTo));
    lightTogether(root, "data-finding");
    on(root, "input", ".slider input", (input) => {
      input.parentElement.style.setProperty("--split", `${input.value}%`);
    });
  }

  region = (name) => this.root.querySelector(`[data-region=${name}]`);

  clear() {
    this.root.querySelectorAll("[data-region]").forEach((region) => region.replaceChildren());
    this.root.querySelector("[name=compare][value=side]").checked = true;
    this.stage.reset();
    this.showTab("conversation");
  }

  get tab() {
    return this.root.querySelector("[name=inspect]:checked").value;
  }

  /** A tab that is shown `forNow` gives way again at `leaveTab`. */
  showTab(name, { forNow = false } = {}) {
    const [talk, wasHidden] = [this.region("conversation"), this.states.contains("inspecting")];
    this.#tabBefore = forNow ? (this.#tabBefore ?? this.tab) : null;
    this.#tabNamed(name).control.checked = true;
    this.states.toggle("inspecting", name !== "conversation");
    this.root.querySelector(".workspace").dataset.tab = name;
    this.states.toggle("adjusting", name === "adjust");
    if (wasHidden) talk.scrollTop = talk.scrollHeight;
  }

  leaveTab() {
    if (this.#tabBefore) this.showTab(this.#tabBefore);
  }

  showCode(open) {
    this.states.toggle("shows-code", open);
    this.root.querySelector("[data-fold]").ariaExpanded = String(open);
    this.#showNotableLine();
  }

  fill(regions) {
    const round = () => this.root.querySelector(".lines")?.dataset.round;
    const before = round();
    keepingUp(this.region("conversation"), () => {
      for (const [name, html] of Object.entries(regions)) patch(this.region(name), html);
    });
    const has = (selector) => Boolean(this.root.querySelector(selector));
    const inspects = this.region("findings").hasChildNodes();
    this.states.toggle("pictureless", !this.region("pictures").hasChildNodes());
    this.states.toggle("code-first", has("[data-work=code]"));
    this.states.toggle("inspects", inspects);
    this.#tabNamed("adjust").hidden = !(inspects && this.states.contains("points-at") && has(".lines"));
    this.#tabNamed("style").hidden = !(inspects && this.states.contains("takes-style"));
    this.#tabNamed("findings").hidden = !inspects || has(".dimensions");
    this.#tabNamed("conversation").classList.toggle("at-work", has(".conversation .turn .working"));
    if (this.#tabNamed(this.tab).hidden) this.showTab("conversation");
    this.root.querySelector("[data-count]").dataset.count = this.root.querySelectorAll(".remarks li").length;
    this.stage.arrange();
    if (round() === before) return;
    const strip = this.region("strip");
    const chip = strip.querySelector("[aria-current=true]");
    if (chip) strip.scrollLeft = chip.offsetLeft - strip.clientWidth / 2;
    this.#showNotableLine();
  }

  #tabNamed = (name) => this.root.querySelector(`[name=inspect][value=${name}]`).parentElement;

  #showNotableLine() {
    const code = this.region("code");
    const notable = code.querySelector(".chosen") ?? code.querySelector(".fault, .pinned");
    code.scrollTop = notable ? notable.offsetTop - code.clientHeight / 2 : 0;
  }

  #skipTo(selector) {
    [...this.root.querySelectorAll(selector)].find((each) => each.checkVisibility())?.focus();
  }

  #showLine(number) {
    this.showCode(true);
    this.root.querySelector("[name=tab][value=code]").checked = true;
    for (const line of this.root.querySelectorAll(`.program .line[data-number="${number}"]`)) {
      line.scrollIntoView({ block: "center" });
      line.animate({ backgroundColor: ["#f0c24b88", "transparent"] }, 1500);
    }
  }

  async #copy() {
    const lines = [...this.root.querySelectorAll(".lines .line")];
    try {
      await navigator.clipboard.writeText(lines.map((line) => `${line.textContent}\n`).join(""));
      toast("Copied.", "good");
    } catch {
      toast("This browser does not allow copying here. Select the text instead.");
    }
  }
}
