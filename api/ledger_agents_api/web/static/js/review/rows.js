// The table's rows: which are shown, which is current, and which are selected.
import { $, $$, counted } from "../dom.js";
import { tell } from "../notices.js";

export const { ledger, caller } = $("#review").dataset;
export const table = $("#sheet");
export const rows = new Map($$("tr[data-id]", table).map((row) => [row.dataset.id, row]));
export const [groups, batches] = [$$(".group", table), $$(".batch", table)];
export const selected = new Set();
export const view = { account: "", text: "", shown: [], current: null };

const APPROVABLE = ["question", "held", "unsure", "edited", "sure"];
let announced = false;

export const idOf = (row) => row.dataset.id;
export const isApprovable = (row) => APPROVABLE.includes(row.dataset.state);
export const answersOf = (row) => $$("[data-answer]:enabled", row).map((button) => button.dataset.answer);
export const accountsOf = (row) => row.dataset.accounts.split(" ");
export const detailOf = (row) => JSON.parse(row.dataset.detail);
export const nameOf = (row) => [".when", ".bank p", ".sum"].map((cell) => $(cell, row).textContent).join(" · ");

/** Tells the rest of the page that rows, the view or the decisions under way have changed. */
export function announce() {
  if (announced) return;
  announced = true;
  queueMicrotask(() => {
    announced = false;
    table.dispatchEvent(new Event("moved"));
  });
}

export const onMove = (listener) => table.addEventListener("moved", listener);

const texts = new WeakMap();
const searchable = (text) => text.toLowerCase().replaceAll("−", "-").replaceAll(",", "");

function passes(row, words) {
  if (view.account && !accountsOf(row).includes(view.account)) return false;
  if (!view.text) return true;
  if (!texts.has(row)) texts.set(row, searchable(row.textContent));
  return words.every((word) => texts.get(row).includes(word));
}

/** A filter can bring dozens of nearly empty batches into view. Refilling them would lay out every row at once. */
function restThinned() {
  const near = batches.indexOf(view.current?.parentNode);
  const thinned = batches.filter((batch, index) => Math.abs(index - near) > 1 && !batch.hidden && $("[hidden]", batch));
  for (const batch of thinned) batch.classList.add("resting");
  requestAnimationFrame(() => setTimeout(() => thinned.forEach((batch) => batch.classList.remove("resting"))));
}

/** Applies the filter and the account to the rows as they stand in the table. */
export function arrange(change = {}) {
  Object.assign(view, change, { shown: [] });
  const words = searchable(view.text).split(/\s+/);
  if ("text" in change || "account" in change) restThinned();
  for (const batch of batches) {
    const before = view.shown.length;
    for (const row of batch.children) {
      if (!row.toggleAttribute("hidden", !passes(row, words))) view.shown.push(row);
    }
    batch.toggleAttribute("hidden", view.shown.length === before);
  }
  for (const group of groups) {
    group.hidden = batches.every((batch) => batch.hidden || batch.dataset.rank !== group.dataset.rank);
  }
  for (const id of selected) if (rows.get(id).hidden) select(rows.get(id), false);
  table.hidden = !view.shown.length;
  $("#no-rows").hidden = !table.hidden;
  if (!view.shown.includes(view.current)) setCurrent(view.shown[0]);
  announce();
}

export function setCurrent(row) {
  view.current?.classList.remove("current");
  view.current?.setAttribute("tabindex", -1);
  view.current = row;
  row?.classList.add("current");
  row?.parentNode.classList.remove("resting"); // or it could not take the focus
  row?.setAttribute("tabindex", 0);
}

export function goTo(row) {
  if (!row || row.hidden) return;
  if (row !== view.current) view.current?.classList.remove("changed");
  setCurrent(row);
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
  announce();
}

export function step(by) {
  const index = view.shown.indexOf(view.current) + by;
  goTo(view.shown[Math.max(0, Math.min(index, view.shown.length - 1))]);
}

/** Moves to the next row that passes a test, wrapping from the last to the first. */
export function advance(test) {
  const index = view.shown.indexOf(view.current);
  goTo(view.shown.slice(index).find(test) ?? view.shown.find(test) ?? view.current);
}

export function select(row, on = !selected.has(idOf(row))) {
  const box = (on || selected.has(idOf(row))) && $(".pick input", row);
  if (!box) return void selected.delete(idOf(row));
  selected[on ? "add" : "delete"](idOf(row));
  box.checked = on;
  row.ariaSelected = on;
}

export function clearSelection() {
  for (const id of selected) select(rows.get(id), false);
}

/** Returns the rows that every action acts on: the selection, or else the current row. */
export const targets = () => (selected.size ? [...selected].map((id) => rows.get(id)) : [view.current].filter(Boolean));

export const subjectOf = (some) => (some.length === 1 ? nameOf(some[0]) : counted(some.length, "ticked row"));

/** Returns the target of an action that takes one row, and brings it into view. Says so if several are ticked. */
export function soleTarget() {
  const [row, other] = targets();
  if (other) return tell(`That takes one row, and ${selected.size} are ticked. Esc unticks them.`);
  goTo(row);
  return row;
}
