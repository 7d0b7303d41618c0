// The Discover form: its fields are kept, and it starts one session at a time.

import { keep, recall } from "./kept.js";
import { openSession } from "./router.js";

const UNCHANGED = { __type__: "update" };
const restored = new Set();

const unusual = ({ usual }, value) => (value ?? "") !== (usual ?? "");

function record({ name, fields }, values) {
  const own = fields.map((field, at) => ({ ...field, value: values[at] })).filter((field) => unusual(field, field.value));
  const inWords = ({ label, choices, value }) => {
    const shown = choices.find((choice) => choice[1] === value)?.[0] ?? value;
    return value === true ? label : `${label}: ${value === false ? "no" : shown}`;
  };
  const summary = document.querySelector(`[data-summary="${name}"]`);
  if (summary) Object.assign(summary, { hidden: !own.length, textContent: own.map(inWords).join(" · ") });
  return own.length ? Object.fromEntries(own.map(({ label, value }) => [label, value])) : null;
}

export function note(group, ...values) {
  const own = restored.has(group.name) && record(group, values);
  if (own !== false && JSON.stringify(own) !== JSON.stringify(recall(group.name))) keep(group.name, own, group);
}

/** What a person has typed while the page was loading stays. */
export function restore(group, ...values) {
  const kept = recall(group.name) ?? {};
  const merged = group.fields.map((field, at) => (unusual(field, values[at]) ? values[at] : (kept[field.label] ?? values[at])));
  restored.add(group.name);
  note(group, ...merged);
  const updates = merged.map((value, at) => (value === values[at] ? UNCHANGED : value));
  return updates.length > 1 ? updates : updates[0];
}

/** A second press, while the first is at work, starts nothing. */
export function guard(id) {
  const press = (event) => {
    const button = event.target.closest?.(`#${id}`);
    if (button?.ariaBusy) event.stopPropagation();
    else if (button) button.ariaBusy = "true";
  };
  document.addEventListener("click", press, { capture: true });
}

/** Words that a session has taken need not come back in another tab. */
export function begun(words, session) {
  document.getElementById("begin-discovery").ariaBusy = null;
  if (session) keep(words, recall(words), { lasts: false });
  openSession(session);
}
