// The review page: connects keys and clicks to what they do.
import { $, $$, isShortcut } from "../dom.js";
import { always } from "./always.js";
import { countDoubleClicksOnce } from "./clicks.js";
import { answer, approve, approvePayee, approveSure, reject, takeBack, undo } from "./decide.js";
import { followDiff, toggleDiff } from "./diff.js";
import { changeAccount, openLacking } from "./edit.js";
import { editEntry } from "./editor.js";
import { unfinished } from "./jobs.js";
import { match } from "./match.js";
import { send } from "./outbox.js";
import { showPrinted } from "./printed.js";
import { chooseReceipt, watchReceipts } from "./receipts.js";
import { announce, arrange, clearSelection, goTo, onMove, select, selected, step, table, view } from "./rows.js";
import { split } from "./split.js";
import { paint } from "./status.js";

const PAGE_ROWS = 10;
const ON_A_ROW = { approve, approvePayee, reject, takeBack, changeAccount, editEntry, split, match, always, chooseReceipt };
const ANYWHERE = { approveSure, undo, toggleDiff, openAccount: openLacking, untick };
const filter = $("#filter");

function selectAndStep(by) {
  select(view.current, true);
  step(by);
  select(view.current, true);
}

function switchAccount(by) {
  const tabs = $$("[data-tab]").map((tab) => tab.dataset.tab);
  if (tabs.length) arrange({ account: tabs.at((tabs.indexOf(view.account) + by) % tabs.length) });
  goTo(view.shown[0]);
}

function untick() {
  clearSelection();
  announce();
}

function escape() {
  clearSelection();
  toggleDiff(false);
  filter.value = "";
  arrange({ text: "" });
  goTo(view.current);
}

const MOVES = {
  j: () => step(1),
  k: () => step(-1),
  ArrowDown: ({ shiftKey }) => (shiftKey ? selectAndStep(1) : step(1)),
  ArrowUp: ({ shiftKey }) => (shiftKey ? selectAndStep(-1) : step(-1)),
  PageDown: () => step(PAGE_ROWS),
  PageUp: () => step(-PAGE_ROWS),
  Home: () => goTo(view.shown[0]),
  End: () => goTo(view.shown.at(-1)),
  J: () => selectAndStep(1),
  K: () => selectAndStep(-1),
  1: ({ repeat }) => repeat || answer(0),
  2: ({ repeat }) => repeat || answer(1),
  x: () => select(view.current),
  " ": () => select(view.current),
  Enter: ({ repeat }) => repeat || $("[data-do=approve]")?.click(),
};
const VIEWS = { "]": () => switchAccount(1), "[": () => switchAccount(-1), Escape: escape };

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const ownKey = target.closest("a, button, #diff") && key !== "Escape" && (key === " " || key.length > 1);
  const act = VIEWS[key] ?? (view.current && MOVES[key]);
  if (!act || ownKey || !isShortcut(event)) return;
  if (key !== "Escape") event.preventDefault(); // Escape goes on, to dismiss the notices
  act(event);
  announce();
});

document.addEventListener("click", ({ target }) => {
  const [row, button] = [target.closest("tr[data-id]"), target.closest("[data-do], [data-tab]")];
  if (row) {
    if (target.closest(".pick")) select(row);
    goTo(row);
    const rank = $$("[data-answer]", row).indexOf(target.closest("[data-answer]"));
    if (rank >= 0) answer(rank, row);
    if (target.closest(".legs b") && row.dataset.detail && !selected.size) {
      $(`[data-do=${$$(".legs b", row).length > 1 ? "editEntry" : "changeAccount"}]`)?.click();
    }
  } else if (button) {
    if ("tab" in button.dataset) arrange({ account: button.dataset.tab });
    view.current?.focus({ preventScroll: true });
    (ANYWHERE[button.dataset.do] ?? (view.current && ON_A_ROW[button.dataset.do]))?.();
  }
});

filter.addEventListener("input", () => arrange({ text: filter.value.trim() }));
filter.addEventListener("keydown", (event) => {
  if (!["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
  event.preventDefault();
  filter.blur();
  if (event.key === "Escape") escape();
  else goTo(view.shown[0]);
});

// Sync only when the user returns to the tab: rows that changed while someone is deciding could be approved unseen.
addEventListener("focus", () => send(true));
addEventListener("beforeunload", (event) => {
  if (unfinished().some((job) => job.status === "queued")) event.preventDefault();
});

new ResizeObserver(([{ target }]) => {
  document.documentElement.style.setProperty("--dock", `${target.offsetHeight}px`);
  if (!$("#diff").hidden) view.current?.scrollIntoView({ block: "nearest" });
}).observe($("#dock"));

countDoubleClicksOnce();
onMove(paint);
onMove(showPrinted);
onMove(followDiff);
arrange();
view.current?.focus({ preventScroll: true });
table.dataset.ready = "";
send();
watchReceipts();
