// What a person has entered in the forms that the server draws, and draws again.

const FIELDS = ":is(input, select, textarea):not([type=hidden], [type=file], [type=range], [type=radio], [readonly])";

const isBox = (field) => field.type === "checkbox";
const valueOf = (field) => (isBox(field) ? field.checked : field.value);

function usual(field) {
  if (field.options) return ([...field.options].find((each) => each.defaultSelected) ?? field.options[0])?.value ?? "";
  return isBox(field) ? field.defaultChecked : field.defaultValue;
}

/** The same for the field that takes this one's place, unless that asks another question. */
function identity(field) {
  const asked = [...(field.form?.querySelectorAll("[type=hidden]") ?? [])].map(({ value }) => value);
  return JSON.stringify([field.form?.dataset.post, ...asked, field.name, isBox(field) && field.value]);
}

/** Of forms that are sent, and of boxes that pick from a list. The address holds all others. */
const fieldsOf = (root) => [...root.querySelectorAll(FIELDS)].filter((field) => (field.form ? field.form.dataset.post && field.name : isBox(field)));

export function entries(root) {
  const own = fieldsOf(root).filter((field) => valueOf(field) !== usual(field));
  return Object.fromEntries(own.map((field) => [identity(field), valueOf(field)]));
}

/** A fold that holds an entry is opened, since what will be used must be in view. */
export function refill(root, entered) {
  for (const field of fieldsOf(root)) {
    const value = entered[identity(field)] ?? valueOf(field);
    const offered = !field.options || [...field.options].some((each) => each.value === value);
    if (value === valueOf(field) || !offered) continue;
    field[isBox(field) ? "checked" : "value"] = value;
    field.closest("details")?.setAttribute("open", "");
  }
}

/** By name, as they are sent. */
export function fieldValues(form) {
  const value = (field) => {
    const [box, list] = [field.type === "checkbox", "list" in field.dataset];
    if (box) return list ? new FormData(form).getAll(field.name) : field.checked;
    return list ? field.value.split(",") : field.value;
  };
  const named = [...(form.elements ?? [])].filter((field) => field.name);
  return Object.fromEntries(named.map((field) => [field.name, value(field)]));
}

export function hasWriting(root) {
  return fieldsOf(root).some((field) => !(isBox(field) || field.options) && valueOf(field) !== usual(field));
}
