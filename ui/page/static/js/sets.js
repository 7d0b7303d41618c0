// The page of sets and styles, and a set's figures side by side.

import { get, oneAtATime, post, text } from "./api.js";
import { ask } from "./attaching.js";
import { attempt, complain, on, patch, released } from "./dom.js";
import { onArrival, parameters, view } from "./router.js";
import { carryOn, upload } from "./styles.js";

const LOOK_MS = 500;

/** @param {HTMLElement} root */
export function mount(root) {
  const [head, ruler, body] = /** @type {HTMLElement[]} */ ([".of-set", ".ruler", ".members"].map((selector) => root.querySelector(selector)));
  const url = (/** @type {string} */ path) => `api/sets/${parameters().get("set")}/${path}`;
  const sessionOf = (/** @type {Element} */ part) => /** @type {HTMLElement} */ (part.closest(".member")).dataset.session;
  let timer = 0;

  const refresh = oneAtATime(async () => {
    clearTimeout(timer);
    if (view() !== "sets") return;
    const address = location.search;
    try {
      const found = await get(`api/sets/view${address}`);
      await released();
      if (address !== location.search) return;
      patch(head, found.head);
      patch(body, found.body);
      ruler.hidden = !body.querySelector(".member");
      if (found.busy) timer = window.setTimeout(refresh, LOOK_MS);
      if (!document.body.matches(".redrawing")) for (const each of body.querySelectorAll("[data-proof]")) layOut(each);
    } catch (error) {
      complain(error);
    }
  });

  /** The round's own render stands in until it has been laid out for print. @param {Element} place */
  async function layOut(place) {
    place.removeAttribute("data-proof");
    try {
      place.innerHTML = await text(`api/sets/proof/${sessionOf(place)}`);
    } catch (error) {
      /** @type {HTMLElement} */ (place.querySelector("p")).textContent = /** @type {Error} */ (error).message;
    }
  }

  /** @param {Element} control @param {() => any} work */
  const doing = (control, work) => attempt(control, async () => carryOn(await work()));

  /** @param {Element} control @param {string} [width_mm] */
  const restyle = (control, width_mm) =>
    doing(control, () => ({ redraw: { style: /** @type {HTMLSelectElement} */ (head.querySelector("[data-set-style]")).value, sessions: [sessionOf(control)], width_mm } }));

  /** @param {File[]} files */
  async function replace(files) {
    const problems = [];
    for (const file of files) {
      const send = (/** @type {string} */ replaces) => upload(url(`data?${new URLSearchParams({ name: file.name, replaces })}`), file);
      const answer = await send("");
      const replaces = answer.question && (await ask(answer.question));
      problems.push(...((replaces ? await send(replaces) : answer).problems ?? []));
    }
    return { problems };
  }

  on(root, "change", "[data-set-style]", (/** @type {HTMLSelectElement} */ select) => doing(select, () => post(url("change"), { style: select.value })));
  on(root, "change", "[data-export-as]", (/** @type {HTMLSelectElement} */ select) => {
    /** @type {HTMLAnchorElement} */ (select.nextElementSibling).search = `format=${select.value}`;
  });
  on(root, "change", "[data-width]", (/** @type {HTMLSelectElement} */ select) => restyle(select, select.value));
  on(root, "click", "[data-mend-style]", (/** @type {Element} */ button) => restyle(button));
  on(root, "click", "[data-earlier]", (/** @type {Element} */ button) => {
    const sessions = [...body.querySelectorAll(".member")].map(sessionOf);
    const at = sessions.indexOf(sessionOf(button));
    sessions.splice(at - 1, 2, sessions[at], sessions[at - 1]);
    attempt(button, () => post(url("change"), { sessions }).then(refresh));
  });
  on(root, "change", "[data-new-data]", (/** @type {HTMLInputElement} */ input) => {
    const files = [...(input.files ?? [])];
    input.value = "";
    doing(/** @type {Element} */ (input.parentElement), () => replace(files));
  });
  root.ondragover = root.ondrop = (event) => {
    if (!(parameters().has("set") && event.dataTransfer?.types.includes("Files"))) return;
    event.preventDefault();
    if (event.type === "drop") doing(head, () => replace([...(event.dataTransfer?.files ?? [])]));
  };
  onArrival(refresh);
}
