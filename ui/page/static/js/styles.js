// The editor of house styles, and the dialogs of sets. The Style tab and the page of sets share them.

import { oneAtATime, post, request, text } from "./api.js";
import { attempt, on, showDialog, toast } from "./dom.js";
import { arrive, go, parameters, view } from "./router.js";

const PAUSE_IN_TYPING = 200;
const LOOK_MS = 1000;

/** The editor's changes, each of which draws its form anew. They take turns, so that none is lost. */
let changing = Promise.resolve();

/**
 * Does what the server's answer asks for. Figures show as each is redrawn.
 * @param {{ problems?: string[], go?: string, redraw?: { style?: string, sessions: unknown[], width_mm?: string } }} answer
 * @returns {Promise<void>}
 */
export async function carryOn({ problems = [], go: address, redraw }) {
  for (const words of problems) toast(words, "note");
  if (address && address !== location.search) go(address);
  else arrive();
  if (!redraw?.sessions.length) return;
  const waiting = toast("Redrawing, with no model…", "note");
  const looking = setInterval(() => view() === "sets" && arrive(), LOOK_MS);
  document.body.classList.add("redrawing");
  const answer = await post("api/styles/redraw", redraw).catch((error) => ({ problems: [error.message] }));
  clearInterval(looking);
  waiting.remove();
  document.body.classList.remove("redrawing");
  return carryOn(answer);
}

/** @param {string} url @param {Blob | undefined} body */
export const upload = async (url, body) => (await request(url, { method: "POST", body })).json();

/** A well and the field beside it show the same colour. @param {HTMLInputElement} source */
export function mirror(source) {
  const value = source.value.trim().replace(/^#?/, "#").toLowerCase();
  const [well, field] = /** @type {HTMLElement} */ (source.closest(".shade")).querySelectorAll("input");
  if (/^#[0-9a-f]{6}$/.test(value)) (source === well ? field : well).value = value;
}

/** @param {HTMLFormElement} form */
function styleIn(form) {
  const data = new FormData(form);
  const [colours, names] = [data.getAll("colour"), data.getAll("called")];
  const plain = ["font", "type_pt", "line_pt", "title_weight", "title_place", "grid", "ink", "page", "plot", "grid_colour"];
  return {
    ...JSON.parse(form.dataset.style ?? "{}"),
    ...Object.fromEntries(plain.map((name) => [name, data.get(name)])),
    name: String(data.get("name")).trim() || "Untitled",
    widths_mm: String(data.get("widths_mm")).split(/(?:mm|[\s,;])+/).filter(Boolean),
    frame: data.getAll("frame"),
    palette: colours.map((each, at) => ({ colour: String(each).trim().replace(/^#?/, "#").toLowerCase(), name: names[at] })),
  };
}

/** @param {string} html @param {string[]} notes @param {boolean} isChanged */
function showEditor(html, notes = [], isChanged = false) {
  const earlier = document.querySelector("dialog[open] .specimen img")?.getAttribute("src");
  /** @type {HTMLDialogElement} */
  const dialog = showDialog(html);
  const form = /** @type {HTMLFormElement} */ (dialog.querySelector("form"));
  const picture = /** @type {HTMLImageElement} */ (form.querySelector(".specimen img"));
  const status = /** @type {HTMLElement} */ (form.querySelector(".specimen [role=status]"));
  let timer = 0;
  if (earlier) picture.src = earlier;

  const draw = oneAtATime(async () => {
    const drawn = await post("api/styles/specimen", styleIn(form)).catch((error) => ({ notes: [error.message] }));
    if (drawn.picture) picture.src = drawn.picture;
    const note = (/** @type {string} */ words) => Object.assign(document.createElement("p"), { className: "notice note", textContent: words });
    status.replaceChildren(...[...notes, ...drawn.notes].map(note));
  });

  /** @param {Element | null} busy @param {(style: any) => object} fields @param {File[]} files */
  function change(busy, fields, files = []) {
    const present = () => /** @type {HTMLFormElement | null} */ (dialog.open ? dialog.querySelector("form[data-style]") : null);
    const before = changing;
    const made = attempt(busy, async () => {
      const answers = await Promise.all(files.map((file) => upload(`api/styles/read?${new URLSearchParams({ name: file.name })}`, file)));
      await before;
      const shown = present();
      if (!shown) return;
      const [style, focused] = [styleIn(shown), [...shown.elements].indexOf(/** @type {Element} */ (document.activeElement))];
      const faces = new Map([...style.fonts, ...answers.flatMap((each) => each.fonts)].map((each) => [each.file, each]));
      const own = style.name === "Untitled" ? {} : { name: style.name };
      const read = Object.assign({}, ...answers.map((each) => each.fields), own, { fonts: [...faces.values()] });
      const redrawn = await post("api/styles/editor", { ...style, ...read, ...fields(style) });
      if (present() !== shown) return;
      showEditor(redrawn, files.length ? answers.flatMap((each) => each.notes) : notes, true);
      /** @type {HTMLElement | undefined} */ (present()?.elements[focused])?.focus();
    });
    changing = before.then(() => made);
  }

  /** @param {string} selector @param {(style: any, data: DOMStringMap) => object} fields */
  const changesOn = (selector, fields) =>
    on(form, "click", selector, (/** @type {HTMLElement} */ button) => change(button, (style) => fields(style, button.dataset)));

  changesOn("[data-preset]", (_, { preset = "" }) => ({ palette: JSON.parse(preset) }));
  changesOn("[data-add-colour]", ({ palette }) => ({ palette: [...palette, { colour: "#808080" }] }));
  changesOn("[data-drop-colour]", ({ palette }, { dropColour }) => ({ palette: palette.toSpliced(Number(dropColour), 1) }));
  changesOn("[data-drop-font]", ({ font, fonts }, { dropFont }) => ({
    font: font === dropFont ? "sans-serif" : font,
    fonts: fonts.filter((/** @type {{ file: string }} */ { file }) => !file.startsWith(`${dropFont}-`)),
  }));
  on(form, "change", "[data-read]", (/** @type {HTMLInputElement} */ input) => {
    const files = [...(input.files ?? [])];
    input.value = "";
    change(input.parentElement, () => ({}), files);
  });
  on(form, "input", ".shade input:not([name=called])", mirror);
  on(form, "input", ":not([type=file])", () => {
    isChanged = true;
    clearTimeout(timer);
    timer = window.setTimeout(draw, PAUSE_IN_TYPING);
  });
  on(form, "click", "[data-delete-style]", (/** @type {HTMLElement} */ button) => {
    if (!confirm("Delete this style? Figures that are in it stay as they are.")) return;
    attempt(button, () => post(`api/styles/${styleIn(form).id}/delete`).then(() => close({})));
  });
  // The page's own handler would give a dropped file to the session beneath.
  form.ondragover = form.ondrop = (event) => {
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") change(form, () => ({}), [...(event.dataTransfer?.files ?? [])]);
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    await changing;
    if (!form.isConnected) return dialog.querySelector("form")?.requestSubmit(); // with the font that was on its way
    const taker = [...parameters()].filter(([name]) => name === "session" || name === "set");
    attempt(form, async () => close(await post(`api/styles/save?${new URLSearchParams(taker)}`, styleIn(form))));
  };
  const mayLeave = () => !isChanged || confirm("Discard your changes to the style?");
  dialog.oncancel = mayLeave;
  dialog.onclick = ({ target }) => void (target instanceof Element && target.closest("[data-close]") && mayLeave() && dialog.close());
  draw();
}

/** @param {Parameters<typeof carryOn>[0]} answer */
function close(answer) {
  document.querySelector("dialog")?.close();
  document.dispatchEvent(new Event("styles-changed"));
  carryOn(answer);
}

/** @param {string} path */
export const showSetDialog = async (path) => void showDialog(await text(`api/sets/${path}`));

on(document, "click", "[data-style-editor]", (/** @type {HTMLElement} */ button) =>
  attempt(button, async () => showEditor(await text(`api/styles/editor?${button.dataset.styleEditor}`))),
);
on(document, "click", "[data-set-dialog]", (/** @type {HTMLElement} */ button) => attempt(button, () => showSetDialog(button.dataset.setDialog ?? "")));
on(document, "submit", "[data-set-form], [data-like]", (/** @type {HTMLFormElement} */ form, /** @type {Event} */ event) => {
  const data = new FormData(form);
  const table = /** @type {File | null} */ (data.get("table"));
  const query = new URLSearchParams({ prompt: String(data.get("prompt") ?? ""), name: table?.name ?? "" });
  const fields = { name: data.get("name"), style: data.get("style"), sessions: data.getAll("sessions") };
  const { like, setForm } = form.dataset;
  event.preventDefault();
  attempt(form, async () => close(await (like ? upload(`${like}&${query}`, table ?? undefined) : post(`api/sets/${setForm}`, fields))));
});
on(document, "change", "[data-sight]", (/** @type {HTMLSelectElement} */ select) => {
  /** @type {HTMLElement} */ (select.closest(".workspace, #sets")).style.setProperty("--sight", select.value);
});
