// What is typed into a starting form survives a reload.

const FIELDS = ["prompt", "typed"];
const field = (id) => document.querySelector(`#${id} textarea`);

/** Listens on the document, since a person may type while the page is still loading. */
export function keep() {
  document.addEventListener("input", ({ target }) => {
    for (const id of FIELDS) if (target === field(id)) sessionStorage.setItem(id, target.value);
  });
}

export function restore() {
  for (const id of FIELDS) {
    if (field(id).value || !sessionStorage.getItem(id)) continue;
    field(id).value = sessionStorage.getItem(id);
    field(id).dispatchEvent(new Event("input", { bubbles: true }));
  }
}
