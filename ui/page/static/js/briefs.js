// What is typed into a starting form survives a reload.

export function keep() {
  for (const id of ["prompt", "typed"]) {
    const field = document.querySelector(`#${id} textarea`);
    field.addEventListener("input", () => sessionStorage.setItem(id, field.value));
    if (field.value || !sessionStorage.getItem(id)) continue;
    field.value = sessionStorage.getItem(id);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
