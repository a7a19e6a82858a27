// Shows what follows from the rows and from the decisions under way: counts, balances, and what is not written yet.
import { $, $$, counted, h } from "../dom.js";
import { offersRule } from "./always.js";
import { canApprove, canReopen, isEdited, isSure } from "./decide.js";
import { underWay, unfinished, waits } from "./jobs.js";
import { outbox } from "./outbox.js";
import { accountsOf, detailOf, rows, selected, subjectOf, table, targets, view } from "./rows.js";

const DOING = {
  approve: "Writing",
  answer: "Saving",
  reject: "Rejecting",
  edit: "Reviewing",
  rule: "Saving",
  undo: "Undoing",
  reopen: "Undoing",
};
const painted = new Map();
// A long sheet makes a search of the whole document slow, so these are found once.
const buttons = Object.fromEntries($$("[data-do]").map((button) => [button.dataset.do, button]));
const [tabs, balances, target, untick] = [$("#top"), $("#balances"), $("#target"), buttons.untick];

function write(element, text) {
  if (element && element.textContent !== text) element.textContent = text;
}

function paintRows(busy) {
  for (const [row, job] of painted) {
    if (busy.get(row.dataset.id) === job && row.isConnected) continue;
    $(".pending", row).remove();
    $(".legs", row)?.removeAttribute("data-draft");
    painted.delete(row);
  }
  for (const [id, job] of busy) {
    const row = rows.get(id);
    if (!row || painted.has(row)) continue;
    painted.set(row, job);
    row.lastElementChild.append(h("span", { class: "state pending" }, DOING[job.kind]));
  }
  for (const { seen, body } of unfinished().filter((job) => job.body?.splits)) {
    const row = rows.get(Object.keys(seen)[0]);
    if (row) $(".legs", row)?.setAttribute("data-draft", body.splits.map((leg) => leg.account).join(", "));
  }
}

function paintCounts(busy) {
  const all = [...rows.values()];
  const waiting = all.filter((row) => waits(row, busy));
  const written = all.filter((row) => row.dataset.state === "written").length;
  const parts = [
    waiting.length ? counted(waiting.length, "row waits", "rows wait") : "Nothing waits",
    written && `${written.toLocaleString("en")} written`,
    selected.size && `${selected.size} selected`,
  ];
  write($("#progress"), parts.filter(Boolean).join(" · "));
  for (const tab of $$("[data-tab]", tabs)) {
    const count = waiting.filter((row) => !tab.dataset.tab || accountsOf(row).includes(tab.dataset.tab)).length;
    tab.ariaPressed = tab.dataset.tab === view.account;
    write($(".count", tab), count ? String(count) : busy.size ? "…" : tab.dataset.settled);
  }
  const sure = view.shown.filter((row) => isSure(row, busy)).length;
  write($("#sure-count"), sure ? `Approve ${sure.toLocaleString("en")} sure` : "Approve all sure");
  buttons.approveSure?.setAttribute("aria-disabled", !sure);
}

function paintSaving() {
  const [saving, count] = [$("#saving"), unfinished().length];
  const fate = outbox.stalled ? "not confirmed" : "not saved yet";
  write(saving, count ? `${counted(count, "decision")} ${fate}` : "Every decision is saved");
  saving.classList.toggle("stalled", Boolean(count && outbox.stalled));
}

function paintActions(busy) {
  const chosen = targets();
  const row = chosen.length === 1 && chosen[0];
  const areEditable = chosen.length && chosen.every((each) => waits(each, busy) && each.dataset.detail);
  const able = {
    approve: chosen.some((each) => canApprove(each, busy)),
    approvePayee: row && canApprove(row, busy),
    reject: chosen.some((each) => waits(each, busy)),
    changeAccount: areEditable,
    match: areEditable && !chosen.some((each) => detailOf(each).corrects),
    split: row && areEditable,
    editEntry: row && areEditable,
    chooseReceipt: row && areEditable,
    always: row && offersRule(row),
    takeBack: row && (row.dataset.commit || canReopen(row) || isEdited(row)),
  };
  const ticked = selected.size === 1 ? "Ticked: " : "";
  write(target, chosen.length ? ticked + subjectOf(chosen) : "");
  untick.hidden = !selected.size;
  table.classList.toggle("ticking", selected.size > 0);
  for (const [action, can] of Object.entries(able)) buttons[action]?.setAttribute("aria-disabled", !can);
}

/** The bar shows the chosen account, or else the current row's. */
function paintBalances() {
  const [bars, row] = [[...balances.children], view.current];
  const account = view.account || (row && accountsOf(row)[0]);
  const its = bars.filter((bar) => bar.dataset.account === account);
  const shown = its.find((bar) => bar.dataset.currency === row?.dataset.currency) ?? its[0];
  for (const bar of shown ? bars : []) bar.hidden = bar !== shown;
}

export function paint() {
  const busy = underWay();
  paintRows(busy);
  paintCounts(busy);
  paintSaving();
  paintActions(busy);
  paintBalances();
  $("#tools").hidden = !rows.size;
  $("#dock").hidden = !rows.size && !balances.children.length;
}
