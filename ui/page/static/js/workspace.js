// Follows the session in the address, and redraws the regions that change.

import { get, oneAtATime, post, request } from "./api.js";
import { keepingUp, on, patch, toast } from "./dom.js";
import { Draft } from "./draft.js";
import { onArrival, parameters } from "./router.js";

class Workspace {
  session = null;
  #news = null;

  constructor(root) {
    this.root = root;
    this.draft = new Draft(root);
    this.refresh = oneAtATime(() => this.#draw());
  }

  region = (name) => this.root.querySelector(`[data-region=${name}]`);
  url = (path) => `/api/sessions/${encodeURIComponent(this.session)}/${path}`;

  arrive() {
    const session = parameters().get("session");
    if (session !== this.session) {
      this.session = session;
      this.root.querySelectorAll("[data-region]").forEach((region) => region.replaceChildren());
      this.listen();
    }
    this.refresh();
  }

  /** Only a tab in view listens: a browser allows a server six connections in all. */
  listen() {
    this.#news?.close();
    if (!this.session || document.hidden) return;
    this.#news = new EventSource(this.url("follow"));
    this.#news.onopen = () => {
      this.draft.clear();
      this.root.classList.remove("offline");
    };
    this.#news.onerror = () => this.root.classList.add("offline");
    this.#news.addEventListener("moved", this.refresh);
    this.#news.addEventListener("draft", (event) => this.draft.add(JSON.parse(event.data)));
  }

  async #draw() {
    if (!this.session) return;
    const address = location.search;
    const missing = this.root.querySelector(".missing");
    try {
      const regions = await get(this.url(`view${address}`));
      if (address === location.search) this.#fill(regions);
      missing.hidden = true;
    } catch (error) {
      missing.hidden = !error.refused;
      missing.firstElementChild.textContent = error.message;
    }
  }

  #fill(regions) {
    const round = () => this.root.querySelector(".lines")?.dataset.round;
    const before = round();
    keepingUp(this.region("conversation"), () => {
      for (const [name, html] of Object.entries(regions)) patch(this.region(name), html);
    });
    this.draft.show();
    document.title = `${this.root.querySelector("h1").textContent} · PairCoder`;
    if (round() === before) return;
    this.region("code").scrollTop = 0;
    const chip = this.root.querySelector(".round-chip[aria-current=true]");
    if (chip) this.region("strip").scrollLeft = chip.offsetLeft - this.region("strip").clientWidth / 2;
  }

  async act(path, body) {
    await post(this.url(path), body).catch((error) => toast(error.message));
    await this.refresh();
  }

  showLine(number) {
    this.root.querySelector("[name=tab][value=code]").checked = true;
    this.root.querySelector(`.lines [data-number="${number}"]`)?.scrollIntoView({ block: "center" });
  }
}

/** Fetched rather than followed, so that a failed export is a message and not a broken file. */
async function download(link) {
  link.ariaBusy = "true";
  try {
    const response = await request(link.href);
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: link.download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    JSON.parse(response.headers.get("X-Warnings") ?? "[]").forEach((text) => toast(text, "note"));
  } catch (error) {
    toast(error.message);
  }
  link.ariaBusy = null;
}

async function copyProgram(root) {
  const lines = [...root.querySelectorAll(".lines .line")].map((line) => `${line.textContent}\n`);
  try {
    await navigator.clipboard.writeText(lines.join(""));
    toast("Copied.", "good");
  } catch {
    toast("This browser does not allow copying here. Download the program instead.");
  }
}

export function mount(root) {
  const workspace = new Workspace(root);
  on(root, "click", "[data-act]", (button) => workspace.act(button.dataset.act));
  on(root, "click", "[data-line]", (button) => workspace.showLine(button.dataset.line));
  on(root, "click", "[data-copy]", () => copyProgram(root));
  on(root, "click", "a[download]", (link, event) => {
    event.preventDefault();
    download(link);
  });
  on(root, "input", ".slider input", (input) => {
    input.parentElement.style.setProperty("--split", `${input.value}%`);
  });
  document.addEventListener("visibilitychange", () => workspace.listen());
  document.addEventListener("models-closed", workspace.refresh);
  onArrival(() => workspace.arrive());
}
