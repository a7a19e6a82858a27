// Brings the page up to date with the server. Rows keep their place, unless they come to need more attention.
import { request } from "../api.js";
import { $, $$, parse } from "../dom.js";
import { arrange, batches, groups, idOf, ledger, rows, select, selected, setCurrent, table, view } from "./rows.js";

const rankOf = (row) => groups.findIndex((group) => group.dataset.states.split(" ").includes(row.dataset.state));

/** Returns how many rows changed. A row whose entry changed is marked, unless its id is `expected`. */
export async function sync(expected = new Set()) {
  const stamps = Object.fromEntries([...rows].map(([id, row]) => [id, row.dataset.stamp]));
  const fresh = parse(await request("POST", `/ledgers/${ledger}/changes`, stamps));
  const [changed, gone] = [await rowsIn(fresh), JSON.parse($("#changed", fresh).dataset.gone)];
  const focused = table.contains(document.activeElement);
  for (const region of $$("[data-region]", fresh)) replaceRegion(region);
  for (const row of changed) place(row, expected.has(idOf(row)));
  for (const id of gone) remove(rows.get(id));
  arrange();
  if (focused) view.current?.focus({ preventScroll: true });
  return changed.length + gone.length;
}

async function rowsIn(fresh) {
  const found = [];
  for (const batch of $$("#changed script", fresh)) {
    if (found.length && !document.hidden) await new Promise((done) => setTimeout(done)); // lets key presses be handled
    found.push(...$$("tr", parse(batch.textContent)));
  }
  return found;
}

const drawn = new Map();

function replaceRegion(region) {
  const old = document.getElementById(region.id);
  if (drawn.get(region.id) === region.outerHTML) return;
  drawn.set(region.id, region.outerHTML);
  Object.assign(old.dataset, region.dataset);
  old.replaceChildren(...region.children); // the element itself stays, so a screen reader announces the change
}

function place(row, expected) {
  const [old, rank] = [rows.get(idOf(row)), rankOf(row)];
  rows.set(idOf(row), row);
  const unseen = old?.classList.contains("changed") || row.dataset.version !== old?.dataset.version;
  if (row.dataset.version && unseen && !expected) row.classList.add("changed");
  if (old && Number(old.parentNode.dataset.rank) <= rank) old.before(row);
  else batches.findLast((batch) => Number(batch.dataset.rank) === rank).append(row);
  old?.remove();
  if (old && old === view.current) setCurrent(row);
  if (selected.has(idOf(row))) select(row, !row.classList.contains("changed"));
}

function remove(row) {
  if (row === view.current) setCurrent(row.nextElementSibling ?? row.previousElementSibling);
  rows.delete(idOf(row));
  selected.delete(idOf(row));
  row.remove();
}
