// The exact diff of the target's rows. Once it is open, it follows the target.
import { apiOf, request } from "../api.js";
import { $, h } from "../dom.js";
import { ledger, nameOf, targets } from "./rows.js";

const SETTLE_MS = 60; // rows that the cursor only passes are not asked for
const MOST_ROWS = 20;
const KINDS = { "+": "added", "-": "removed" };
const panel = $("#diff");
let shown = [];
let timer;

const lineOf = (text) => h("span", { class: /^(\+\+\+|---) /.test(text) ? "" : (KINDS[text[0]] ?? "") }, `${text}\n`);

function withoutDiff({ state, commit }) {
  if (commit) return `Written already, in commit ${commit}.`;
  return state === "unfinished" ? "There is nothing to write until it has an account." : "This row writes nothing.";
}

async function linesOf(row, isOneOfMany) {
  const url = `${apiOf(ledger)}/proposals/${row.dataset.id}`;
  const { diff, message } = row.dataset.version ? await request("GET", url).catch((error) => error) : {};
  const lines = diff ? diff.trimEnd().split("\n").map(lineOf) : [h("span", {}, message ?? withoutDiff(row.dataset))];
  return isOneOfMany ? [h("strong", {}, `${nameOf(row)}\n`), ...lines] : lines;
}

async function load(rows) {
  const lines = await Promise.all(rows.slice(0, MOST_ROWS).map((row) => linesOf(row, rows.length > 1)));
  const more = rows.length > MOST_ROWS ? `and ${rows.length - MOST_ROWS} more rows` : "";
  if (shown === rows) panel.replaceChildren(...lines.flat(), more);
}

export function followDiff() {
  if (panel.hidden) return;
  const rows = targets();
  if (rows.length === shown.length && rows.every((row, index) => row === shown[index])) return;
  shown = rows;
  clearTimeout(timer);
  panel.replaceChildren(rows.length ? "…" : "");
  timer = setTimeout(() => load(rows), SETTLE_MS);
}

export function toggleDiff(on = panel.hidden) {
  [panel.hidden, shown] = [!on, []];
  $("[data-do=toggleDiff]").ariaPressed = on;
  followDiff();
}
