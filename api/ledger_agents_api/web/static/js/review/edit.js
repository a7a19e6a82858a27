// Changing rows: what can be edited, sending an edit, and choosing an account.
import { newKey } from "../api.js";
import { tell } from "../notices.js";
import { chartOf, mayOpen, offerAccounts } from "./accounts.js";
import { Mistake, openDialog } from "./dialog.js";
import { seenOf, underWay, unfinished, waits } from "./jobs.js";
import { openAccount } from "./open-account.js";
import { submit } from "./outbox.js";
import { detailOf, idOf, soleTarget, subjectOf, targets } from "./rows.js";

function withPendingEdits(row) {
  const detail = detailOf(row);
  for (const { kind, seen, body } of unfinished()) {
    if (kind !== "edit" || !(idOf(row) in seen)) continue;
    detail.edited = !body.reset;
    detail.edit = body.match || body.unmatch || body.reset || body.text ? { ...body } : { ...detail.edit, ...body };
  }
  return { row, ...detail };
}

/** Returns the rows with their values, or nothing if one of them cannot be edited. */
export function editableRows(rows = targets()) {
  const [busy, which] = [underWay(), rows.length > 1 ? "One of the ticked rows" : "This row"];
  if (!rows.every((row) => waits(row, busy))) return tell(`${which} is already decided. Take it back first, with t.`);
  if (!rows.every((row) => row.dataset.detail))
    return tell(`Only a bank line can be edited. ${which} is approved or rejected as it is.`);
  return rows.map(withPendingEdits);
}

/** Returns the one row that is the target, with its values, or nothing. */
export function editable() {
  const row = soleTarget();
  return row && editableRows([row])?.[0];
}

/** Returns the edit that would take `body` back, if there is one. */
function inverse(body, { action, edit, edited }) {
  if (body.reset) return null;
  if (!edited) return { reset: true };
  if (body.together_with?.length || body.receipt || body.inbox) return null;
  if (body.unmatch) return edit.match ? edit : { reset: true };
  if (body.match) return edit.match ? edit : action === "new" ? { ...edit, unmatch: true } : null;
  const back = Object.fromEntries(Object.keys(body).map((key) => [key, edit[key]]));
  return Object.values(back).includes(undefined) ? null : back;
}

/** Drops the target's edits. The lines of an unmatched transfer come together again. */
export function reset() {
  const target = editable();
  if (target) change(target, { reset: true });
}

/** `more` adds to the job: the job that it follows from (`of`), its `group`, or a `file`. */
export function change(target, body, more = {}) {
  submit({ kind: "edit", seen: seenOf([target.row]), body, back: inverse(body, target), ...more });
}

/** Makes the same edit in several rows. One undo takes all of them back. */
export function changeAll(some, body, of) {
  const group = newKey();
  for (const target of some) change(target, body, { of, group });
}

export function changeAccount() {
  const chosen = editableRows();
  if (!chosen) return;
  const book = (account, of) => changeAll(chosen, { splits: [{ account }] }, of);
  const form = openDialog("account", subjectOf(chosen.map(({ row }) => row)), () => {
    const { account, fresh } = options.active ?? {};
    if (fresh && mayOpen) return () => openAccount(fresh, book);
    if (!account) throw new Mistake("There is no such account. An approver can open one.");
    return void book(account);
  });
  const options = offerAccounts(form.elements.account, chosen[0].suggestions, () => form.requestSubmit());
  if (!mayOpen) return;
  form.elements.opening.onclick = () => {
    form.closest("dialog").close();
    openAccount(options.items.find((choice) => choice.fresh)?.fresh, book);
  };
}

/** Opens an account, starting from any that the target names and the chart lacks. */
export function openLacking() {
  const legs = targets().flatMap((row) => (row.dataset.detail && detailOf(row).edit.splits) || []);
  openAccount(legs.find(({ account }) => !chartOf().includes(account))?.account);
}
