// Changing a row: its account, its texts, a rule from it, and an account for it.
import { $ } from "../dom.js";
import { tell } from "../notices.js";
import { chartOf, offerAccounts } from "./accounts.js";
import { Mistake, openDialog } from "./dialog.js";
import { seenOf, underWay, unfinished, waits } from "./jobs.js";
import { submit } from "./outbox.js";
import { detailOf, idOf, nameOf, view } from "./rows.js";

/** Returns the current row and its values, with pending edits applied, or nothing if it cannot be edited. */
export function editable() {
  const row = view.current;
  if (!waits(row, underWay())) return tell("This row is already decided. Take it back first, with t.");
  if (!row.dataset.detail) return tell("Only a bank line can be edited. This row is approved or rejected as it is.");
  const detail = detailOf(row);
  for (const { kind, seen, body } of unfinished()) {
    if (kind !== "edit" || !(idOf(row) in seen)) continue;
    detail.edited = !body.reset;
    detail.edit = body.match || body.unmatch || body.reset ? body : { ...detail.edit, ...body };
  }
  return { row, ...detail };
}

/** Returns the edit that would take `body` back, if there is one. */
function inverse(body, { action, edit, edited }) {
  if (body.reset) return null;
  if (!edited) return { reset: true };
  if (body.together_with?.length) return null;
  if (body.unmatch) return edit.match ? edit : { reset: true };
  if (body.match) return edit.match ? edit : action === "new" ? { ...edit, unmatch: true } : null;
  const back = Object.fromEntries(Object.keys(body).map((key) => [key, edit[key]]));
  if (body.meta && edit.meta) back.meta = withRemovals(edit.meta, body.meta);
  return Object.values(back).includes(undefined) ? null : back;
}

/** A written entry loses a key only if the edit gives the key an empty value. */
const withRemovals = (meta, old) => ({ ...Object.fromEntries(Object.keys(old).map((key) => [key, ""])), ...meta });

/** Drops the current row's edits. The lines of an unmatched transfer come together again. */
export function reset() {
  const target = editable();
  if (target) change(target, { reset: true });
}

export function change(target, body, of) {
  submit({ kind: "edit", seen: seenOf([target.row]), body, back: inverse(body, target), of });
}

export function changeAccount() {
  const target = editable();
  if (!target) return;
  const form = openDialog("account", nameOf(target.row), () => {
    const { account, fresh } = options.active ?? {};
    if (fresh) return () => openAccount(fresh, target);
    if (!account) throw new Mistake("No account has these letters. An approver can open one.");
    change(target, { splits: [{ account }] });
  });
  const opening = (typed) => {
    const known = chartOf().some((name) => name.toLowerCase() === typed.toLowerCase());
    return typed && !known && $("[data-do=openAccount]")
      ? [{ fresh: typed, label: `Open “${typed}” as a new account…` }]
      : [];
  };
  const options = offerAccounts(form.elements.account, target.suggestions, () => form.requestSubmit(), opening);
}

/** Returns the account that the current row names and the chart lacks, if there is one. */
function lacking() {
  const legs = view.current?.dataset.detail ? (detailOf(view.current).edit.splits ?? []) : [];
  return legs.find(({ account }) => !chartOf().includes(account))?.account ?? "";
}

/** Opens an account. With a target, also books the target's line to that account. */
export function openAccount(name = lacking(), target = null) {
  const open = ({ account, date }) => {
    account = account.trim();
    if (!/^[^\s:]+(:[^\s:]+)+$/.test(account))
      throw new Mistake("Give the full name without spaces, as in Expenses:Garden.");
    const job = submit({ kind: "open", body: { account, date: date || null } });
    if (target) change(target, { splits: [{ account }] }, job.key);
  };
  openDialog("open", target ? nameOf(target.row) : "", open, { account: name });
}

function metaFrom(text) {
  const pairs = text
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => {
      const [, key, value] = line.match(/^\s*([^\s:]+)\s*:\s*(.*?)\s*$/) ?? [];
      if (!key) throw new Mistake(`“${line}” is not metadata. Write it as in receipt: 0042.`);
      return [key, value.replace(/^"(.*)"$/, "$1")];
    });
  return Object.fromEntries(pairs);
}

export function editTexts() {
  const target = editable();
  if (!target) return;
  if (!("payee" in target.edit))
    return tell("This row has no single entry to edit, or its last change is still being saved.");
  const { payee, narration, tags, meta } = target.edit;
  const lines = Object.entries(meta).map(([key, value]) => `${key}: ${value}`);
  const before = { payee, narration, tags: tags.join(" "), meta: lines.join("\n") };
  const save = (fields) => {
    const now = { ...fields, tags: fields.tags.split(/[\s,]+/).filter(Boolean), meta: metaFrom(fields.meta) };
    now.meta = withRemovals(now.meta, meta);
    const changed = Object.entries(now).filter(([name]) => fields[name] !== before[name]);
    if (changed.length) change(target, Object.fromEntries(changed));
  };
  openDialog("texts", nameOf(target.row), save, before);
}

export function always() {
  const target = editable();
  if (!target) return;
  const { row, edit, pattern } = target;
  if (edit.splits?.length !== 1)
    return tell("A rule is made from a line with one account. Choose it first, with c.");
  const form = openDialog("always", nameOf(row), (body) => void submit({ kind: "rule", seen: seenOf([row]), body }), {
    pattern,
  });
  $(".target", form).textContent = edit.splits[0].account;
}
