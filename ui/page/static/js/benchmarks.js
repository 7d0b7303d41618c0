// Draws the list of batches or the batch in the address, and follows those that are running.

import { get, oneAtATime } from "./api.js";
import { on, patch } from "./dom.js";
import { keepEntries } from "./kept.js";
import { go, onArrival, parameters, view } from "./router.js";

const POLL = { running: 700, resting: 5000 };
// A large batch's report is slow, and the server has the batch itself to play.
const REST_PER_WORK = 10;

export function mount(root) {
  const region = (name) => root.querySelector(`[data-part=${name}]`);
  const [missing, overview, inspector] = [".missing", ".overview", ".batch"].map((selector) => root.querySelector(selector));
  const showing = () => view() === "benchmarks";
  const drawn = { batch: null, address: "", stamp: null, restsUntil: 0 };
  let timer = null;

  /** Fills the regions that `url` gives, unless the page has moved on to another batch. */
  async function fill(url) {
    const { batch } = drawn;
    try {
      const { regions, ...facts } = await get(url);
      if (batch !== drawn.batch) return {};
      for (const [name, html] of Object.entries(regions)) patch(region(name), html);
      return facts;
    } catch (error) {
      if (batch === drawn.batch) complain(error);
      return {};
    }
  }

  function complain({ message, status }) {
    missing.hidden = false;
    missing.firstElementChild.textContent = message;
    missing.classList.toggle("passing", !status);
  }

  const ofBatch = (part) => fill(`api/batches/${encodeURIComponent(drawn.batch)}/${part}${drawn.address}`);

  const restore = keepEntries("batch", region("new"));
  const benchmark = () => region("new").benchmark?.value ?? "humaneval";
  const drawForm = oneAtATime(async () => {
    const asked = benchmark();
    await fill(`api/batches/form?benchmark=${asked}`);
    restore();
    if (benchmark() !== asked) drawForm();
  });

  const drawSummary = oneAtATime(async () => {
    const began = Date.now();
    if (drawn.batch) await ofBatch("summary");
    drawn.restsUntil = Date.now() + REST_PER_WORK * (Date.now() - began);
  });

  const drawCases = oneAtATime(async () => {
    if (drawn.batch) await ofBatch("cases");
    const { text } = region("filters").elements;
    if (text && text !== document.activeElement) text.value = parameters().get("text") ?? "";
  });

  const poll = oneAtATime(async () => {
    clearTimeout(timer);
    if (!showing() || document.hidden) return;
    const { running, stamp } = await (drawn.batch ? ofBatch("progress") : fill("api/batches/list"));
    timer = setTimeout(poll, running ? POLL.running : POLL.resting);
    if (running !== undefined && missing.matches(".passing")) missing.hidden = true;
    if (!stamp) return;
    document.title = `${inspector.querySelector("h1").textContent} · PairCoder`;
    inspector.dataset.status = stamp[0];
    if (`${stamp}` === drawn.stamp || (running && Date.now() < drawn.restsUntil)) return;
    drawn.stamp = `${stamp}`;
    drawCases();
    drawSummary();
  });

  function arrive() {
    if (!showing()) return;
    const batch = parameters().get("batch");
    if (batch !== drawn.batch) {
      inspector.querySelectorAll("[data-part]").forEach((each) => each.replaceChildren());
      delete inspector.dataset.status;
      scrollTo(0, 0);
    }
    Object.assign(drawn, { batch, address: location.search, stamp: null, restsUntil: 0 });
    [missing.hidden, overview.hidden, inspector.hidden] = [true, Boolean(batch), !batch];
    if (batch) sessionStorage.setItem(`batch ${batch}`, location.search); // for a case's way back
    else drawForm();
    poll();
  }

  function change(changes) {
    const address = parameters();
    for (const [name, value] of Object.entries({ page: "", ...changes })) {
      if (value) address.set(name, value);
      else address.delete(name);
    }
    go(`?${address}`, { replace: true });
  }

  on(root, "change", "[name=benchmark]", drawForm);
  on(root, "input", "[data-part=filters] [name]", ({ name, value }) => change({ [name]: value }));
  on(root, "submit", "[data-part=filters]", (_, event) => event.preventDefault());
  on(root, "change", "[name=against]", ({ value }) => change({ against: value, change: "", before: "", after: "" }));
  on(root, "click", ":is(.standings, .pages) a[href]", () => {
    const heading = root.querySelector(".cases h2");
    heading.focus({ preventScroll: true });
    heading.scrollIntoView();
  });
  document.addEventListener("visibilitychange", poll);
  document.addEventListener("models-closed", arrive);
  onArrival(arrive);
}
