// The empty page's files, and the kind of result that follows from them.

import { post } from "./api.js";
import { guard } from "./briefs.js";
import { attempt, complain, on, patch, toast } from "./dom.js";
import { keep, recall } from "./kept.js";
import { pick } from "./picker.js";
import { Projects } from "./projects.js";
import { view } from "./router.js";
import { Tray } from "./tray.js";

let tray = null;
let projects = null;
const mounted = Promise.withResolvers();
let advice = { message: "", possible: [], suggested: "svg" };
/** A person's own kind, and the files that were there when they chose it. */
let choice = recall("kind");
let shown = null;

const given = () => JSON.stringify(tray.files.map(({ role, name }) => [role, name]));

/** A person's choice stays, unless a file that came later cannot work with it. */
function kind() {
  const stands = choice && (advice.possible.includes(choice.kind) || choice.given === given());
  return stands ? choice.kind : advice.suggested;
}

export function choose(chosen) {
  shown = chosen;
  choice = { kind: chosen, given: given() };
  keep("kind", choice, { lasts: false });
}

/** Gradio reports a choice by keyboard only as input, and so it does when the list is merely left. */
export const entered = (value) => void (value !== shown && choose(value));

export const advised = () => [advice.message, (shown = kind())];

export async function ready() {
  await projects.packing;
  await tray.refresh();
  return ["", JSON.stringify(tray.listed), (shown = kind())];
}

/** Figma and Illustrator copy a drawing as SVG text. */
function pastedFiles({ clipboardData, target }) {
  const text = clipboardData.getData("text/plain");
  const drawing = /^\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<svg\b/s.test(text);
  if (drawing && !target.matches("textarea")) return [new File([text], "pasted.svg")];
  // Office programs copy a picture of the text along with the text.
  return text && target.matches("textarea, input") ? [] : [...clipboardData.files];
}

/** A paper is of no use until one of its figures is picked. One that cannot be read gets its message from the advice. */
async function pickFigure() {
  const paper = tray.files.find(({ role, name, key }) => role === "target" && key && /\.pdf$/i.test(name));
  if (!paper || paper.page || view() !== "start") return;
  tray.refresh(); // so that a reload finds the upload, while the person is still choosing
  const part = await pick(paper, false).catch(() => ({}));
  if (part) Object.assign(paper, part);
  else tray.files = tray.files.filter((each) => each !== paper);
}

async function pickAgain() {
  const paper = tray.files.find(({ role }) => role === "target");
  Object.assign(paper, await pick(paper, true));
  tray.refresh();
}

export function mount(element, trigger) {
  const zone = document.getElementById("drop");
  function usualRole(name) {
    const roles = JSON.parse(zone.querySelector("input").dataset.suffixes);
    return roles.find(([, suffixes]) => suffixes.some((suffix) => name.toLowerCase().endsWith(suffix)))?.[0];
  }
  function roleOf({ name }) {
    const role = usualRole(name);
    if (!role) toast(`${name} is not a picture, a table or a program. Other files go under “Data, tests and options”.`);
    return role;
  }
  const adding = (role) => role === "target" && zone.classList.add("reading");
  async function changed() {
    await pickFigure();
    const files = tray.listed;
    const fresh = await post("api/advice", files).catch(complain);
    zone.classList.toggle("reading", tray.files.some(({ role, key, refusal }) => role === "target" && !(key || refusal)));
    if (fresh) patch(zone.querySelector("[data-preview]"), fresh.preview);
    if (fresh) patch(element.querySelector(".project"), fresh.project);
    if (fresh && JSON.stringify({ ...fresh, files }) !== JSON.stringify(advice)) {
      advice = { ...fresh, files };
      trigger("select");
    }
    return fresh?.faulty;
  }
  tray = new Tray("start", element, { roleOf, changed, adding });
  projects = new Projects(tray, element, usualRole);
  mounted.resolve();
  guard("begin");
  on(zone, "click", "[data-clear]", () => tray.remove(({ role }) => role === "target"));
  on(zone, "click", "[data-repick]", (button) => attempt(button, pickAgain));
  document.addEventListener("paste", (event) => {
    const files = view() === "start" && !event.target.closest?.("#options, #models") ? pastedFiles(event) : [];
    if (files.length) event.preventDefault();
    tray.add(files);
  });
}

/** The seats have a say in the usual kind. The page may have loaded before the tray is mounted. */
export const refresh = () => void mounted.promise.then(() => tray.refresh());
