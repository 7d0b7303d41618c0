// The Export dialog. Its preview and its download links follow each change of size.

import { oneAtATime, text } from "./api.js";
import { lightTogether, on } from "./dom.js";

const PAUSE_IN_TYPING = 350;

/** The size that was chosen last, for the next time that the dialog opens. */
let remembered = null;

export function setUpExport(form) {
  const named = form.querySelector("select");
  const fields = [...form.querySelectorAll("input")];
  const proof = form.querySelector(".proof");
  const alert = form.querySelector("[role=alert]");
  const query = () => String(new URLSearchParams(fields.filter((f) => f.value).map((f) => [f.name, f.value])));
  const paperOf = (option) => JSON.parse(option.dataset.paper ?? "null");
  const fill = (paper) => fields.forEach((field) => (field.value = paper[field.name] ?? ""));
  let timer = null;

  function complain(words) {
    Object.assign(alert, { textContent: words, hidden: !words });
    proof.classList.toggle("stale", Boolean(words));
  }

  const draw = oneAtATime(async () => {
    const asked = query();
    const invalid = fields.find((field) => !field.validity.valid);
    try {
      if (invalid) throw new Error(limitsOf(invalid));
      const html = await text(`${form.dataset.export}/proof?${asked}`);
      if (asked !== query()) return;
      proof.innerHTML = html;
      complain("");
    } catch (error) {
      complain(error.message);
    }
    proof.ariaBusy = null;
  });

  function follow(delay) {
    const valid = form.checkValidity();
    const width = Math.round(form.width_mm.value);
    for (const link of form.querySelectorAll("[data-format]")) {
      link.download = `${form.dataset.stem}-${named.value === "slide" ? "slide" : `${width}mm`}.${link.dataset.format}`;
      if (valid) link.href = `${form.dataset.export}/figure.${link.dataset.format}?${query()}`;
      else link.removeAttribute("href");
    }
    if (valid && !("styled" in form.dataset)) remembered = Object.fromEntries(new FormData(form));
    proof.ariaBusy = "true";
    clearTimeout(timer);
    timer = setTimeout(draw, delay);
  }

  function nameTheSize() {
    const fits = (paper) =>
      paper?.width_mm === Number(form.width_mm.value) &&
      [null, Number(form.height_mm.value)].includes(paper.height_mm);
    named.value = [...named.options].find((option) => fits(paperOf(option)))?.value ?? "custom";
  }

  named.addEventListener("change", () => {
    const paper = paperOf(named.selectedOptions[0]);
    if (!paper) return form.width_mm.select();
    fill(paper);
    follow(0);
  });
  on(form, "input", "input", () => {
    nameTheSize();
    follow(PAUSE_IN_TYPING);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  lightTogether(proof, "data-check");

  fill((!("styled" in form.dataset) && remembered) || paperOf(named.options[0]));
  nameTheSize();
  follow(0);
}

function limitsOf(field) {
  const name = field.labels[0].firstChild.textContent.trim().toLowerCase();
  return `The ${name} must be from ${field.min} to ${field.max} ${field.parentElement.dataset.unit}.`;
}
