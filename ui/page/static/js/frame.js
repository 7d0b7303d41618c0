// What works the same in every view. The markup asks for it:
//   data-dialog="URL"   opens what the server draws there
//   data-post="URL"     sends a button's press or a form's fields, then goes where it is told
//   data-get="URL"      draws a dialog again when a choice in it changes
//   download            saves a file

import { post, text } from "./api.js";
import { attempt, complain, on, showDialog, toast } from "./dom.js";
import { setUpExport } from "./export.js";
import { fieldValues } from "./fields.js";
import { arrive, followLinks, go } from "./router.js";
import { download } from "./saving.js";

let dialog = null;
let dialogUrl = null;

async function open(url) {
  document.querySelector(":popover-open.menu")?.hidePopover();
  try {
    dialog = showDialog(await text(url));
    dialogUrl = url;
    dialog.querySelectorAll("[data-export]").forEach(setUpExport);
  } catch (error) {
    complain(error);
  }
}

function send(element) {
  return attempt(element, async () => {
    const answer = await post(element.dataset.post, fieldValues(element));
    if ("stay" in element.dataset) await open(dialogUrl);
    else dialog?.close();
    if (answer?.go) go(answer.go);
    else arrive();
  });
}

async function redraw(form, field) {
  const query = new URLSearchParams(new FormData(form));
  query.delete(field.dataset.resets);
  await open(`${form.dataset.get}?${query}`);
  dialog.querySelector(`[name=${field.name}]`).focus();
}

/** By the second click of a double click, another button may lie there: Pause in the place of Resume. */
function ignoreSecondClick(event) {
  const button = event.detail > 1 && event.target.closest?.("button, a.button");
  if (!button || button.closest("[data-act=undo], [data-act=redo], .timeline, .zoom")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function mount() {
  const instead = (handle) => (element, event) => {
    event.preventDefault();
    handle(element);
  };
  on(document, "click", "[data-dialog]", (button) => open(button.dataset.dialog));
  on(document, "click", "button[data-post]", send);
  on(document, "submit", "form[data-post]", instead(send));
  on(document, "change", "form[data-get] select", (select) => redraw(select.form, select));
  on(document, "click", "a.button[download], .menu a[download]", instead(download));
  on(document, "click", ".menu > *", (item) => item.parentElement.togglePopover(false));
  on(document, "click", "[data-copy-field]", (button) => {
    button.previousElementSibling.select();
    document.execCommand("copy"); // the clipboard's own API needs HTTPS
    toast("Copied.", "good");
  });
  // The open list of one of Gradio's dropdowns would take the focus, and lose it as it closes.
  on(document, "keydown", "[role=combobox]", ({ ariaControlsElements: lists }) => lists?.forEach((list) => (list.tabIndex = -1)));
  addEventListener("click", ignoreSecondClick, { capture: true });
  followLinks();
}
