// Opens one of the page's dialogs. It opens at once, so that no key typed ahead is lost.
import { Refused } from "../api.js";
import { $, complain, h } from "../dom.js";
import { nameOf, view } from "./rows.js";

const MOST_LISTED = 50;

/** What `onSubmit` throws to keep the dialog open with a message. */
export class Mistake extends Error {}

/** While a dialog is being submitted: a function that shows it again as it was, or returns false if it is too late. */
export let reopener = null;

/** `onSubmit` gets the form's fields. It may be async, and may give a function to call once the dialog has closed. */
export function openDialog(id, subject, onSubmit, values = {}) {
  const dialog = document.getElementById(id);
  const form = $("form", dialog);
  const close = () => {
    dialog.close();
    if (!$("dialog[open]")) view.current?.focus({ preventScroll: true });
  };
  const reopen = (message) => {
    if (form.onsubmit !== submit) return false;
    dialog.showModal();
    complain(form, message);
    return true;
  };
  const submit = async (event) => {
    event.preventDefault();
    if (dialog.ariaBusy) return;
    reopener = reopen;
    try {
      let next = onSubmit(Object.fromEntries(new FormData(form)));
      if (next instanceof Promise) {
        dialog.ariaBusy = true;
        next = await next;
      }
      close();
      next?.();
    } catch (error) {
      if (!(error instanceof Mistake || error instanceof Refused)) throw error;
      complain(form, error.message);
    } finally {
      [dialog.ariaBusy, reopener] = [null, null];
    }
  };
  form.reset();
  complain(form);
  $(".subject", form).textContent = subject;
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
  $(".cancel", form).onclick = close;
  form.onsubmit = submit;
  dialog.onkeydown = (event) => void (dialog.ariaBusy && event.key !== "Escape" && event.preventDefault());
  dialog.showModal();
  const first = $("input, [role=listbox]", form) ?? $(".primary", form);
  first.focus();
  first.select?.();
  return form;
}

/** Stops an async `onSubmit` whose dialog was cancelled while it waited. */
export function requireOpen(form) {
  if (!form.closest("dialog").open) throw new Mistake("");
}

/** Asks before an action that reaches more rows than the one in view, and lists them. */
export function confirmRows(id, subject, rows, act) {
  const form = openDialog(id, subject, () => act);
  const names = rows.slice(0, MOST_LISTED).map(nameOf);
  if (rows.length > MOST_LISTED) names.push(`and ${rows.length - MOST_LISTED} more`);
  $("ul", form).replaceChildren(...names.map((name) => h("li", {}, name)));
}
