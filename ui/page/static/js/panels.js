// The panels of the workspace, as far as they work with no server: a replay in a file has them too.

import { keepingUp, lightTogether, on, patch, showDialog, toast } from "./dom.js";
import "./orbit.js";

/** The conversation shrinks when a form opens beneath it. */
function keepTheEndInView(scroller) {
  let height = 0;
  new ResizeObserver(() => {
    scroller.scrollTop += Math.max(0, height - scroller.clientHeight);
    height = scroller.clientHeight;
  }).observe(scroller);
}

function enlarge(picture) {
  const dialog = showDialog(document.getElementById("enlarged").innerHTML);
  dialog.ariaLabel = dialog.querySelector("h2").textContent = picture.alt;
  Object.assign(dialog.querySelector("img"), { src: picture.src, style: `--ratio: ${picture.width / picture.height}` });
}

export class Panels {
  constructor(root) {
    this.root = root;
    keepTheEndInView(this.region("conversation"));
    on(root, "click", "[data-line]", (button) => this.#showLine(button.dataset.line));
    on(root, "click", "[data-copy]", () => this.#copy());
    on(root, "click", ".preview img", enlarge);
    on(root, "click", ".enlarge", (button) => enlarge(button.parentElement.querySelector("img")));
    on(root, "click", "[data-skip-to]", ({ dataset }) => this.#skipTo(dataset.skipTo));
    lightTogether(root, "data-finding");
    on(root, "input", ".slider input", (input) => {
      input.parentElement.style.setProperty("--split", `${input.value}%`);
    });
  }

  region = (name) => this.root.querySelector(`[data-region=${name}]`);

  clear() {
    this.root.querySelectorAll("[data-region]").forEach((region) => region.replaceChildren());
    // The table hides the render, which the next session should show first.
    if (this.root.querySelector("[name=compare][value=values]:checked")) this.root.querySelector("[name=compare][value=side]").checked = true;
  }

  fill(regions) {
    const round = () => this.root.querySelector(".lines")?.dataset.round;
    const before = round();
    keepingUp(this.region("conversation"), () => {
      for (const [name, html] of Object.entries(regions)) patch(this.region(name), html);
    });
    const { classList } = this.root.querySelector(".workspace");
    classList.toggle("pictureless", !this.region("pictures").hasChildNodes());
    classList.toggle("inspects", this.region("findings").hasChildNodes());
    classList.toggle("models-3d", Boolean(this.root.querySelector(".dimensions")));
    this.root.querySelector("[data-count]").dataset.count = this.root.querySelectorAll(".remarks li").length;
    if (round() === before) return;
    const [code, strip] = [this.region("code"), this.region("strip")];
    const chip = strip.querySelector("[aria-current=true]");
    const notable = code.querySelector(".fault, .pinned");
    code.scrollTop = notable ? notable.offsetTop - code.clientHeight / 2 : 0;
    if (chip) strip.scrollLeft = chip.offsetLeft - strip.clientWidth / 2;
  }

  #skipTo(selector) {
    [...this.root.querySelectorAll(selector)].find((each) => each.checkVisibility())?.focus();
  }

  #showLine(number) {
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
