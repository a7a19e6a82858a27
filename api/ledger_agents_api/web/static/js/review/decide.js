// Approving, answering, rejecting, and taking each back.
import { $, counted } from "../dom.js";
import { tell } from "../notices.js";
import { confirmRows } from "./dialog.js";
import { reset } from "./edit.js";
import { drop, idsOf, jobs, save, seenOf, underWay, waits } from "./jobs.js";
import { submit } from "./outbox.js";
import {
  advance,
  announce,
  answersOf,
  clearSelection,
  detailOf,
  goTo,
  idOf,
  isApprovable,
  rows,
  soleTarget,
  targets,
  view,
} from "./rows.js";

const DOUBTED = ["held", "question"];

/** A row that is being edited may be approved ahead. The approval is dropped if the reviewer objects. */
export const canApprove = (row, busy) => waits(row, busy) && (isApprovable(row) || busy.has(idOf(row)));
/** Whether a row can be reopened: a rejection, or an approved answer that had nothing to write. */
export const canReopen = ({ dataset: { state, commit } }) => state === "rejected" || (state === "written" && !commit);
export const isSure = (row, busy) => row.dataset.state === "sure" && !busy.has(idOf(row));

/** To approve a row that asks a question is to give the likelier answer. */
function decide(kind, chosen) {
  const asking = new Set(kind === "approve" ? chosen.filter((row) => row.dataset.state === "question") : []);
  const others = chosen.filter((row) => !asking.has(row));
  if (others.length) submit({ kind, seen: seenOf(others) });
  for (const row of asking) submitAnswer(row, answersOf(row)[0]);
  moveOn();
}

const submitAnswer = (row, given) => submit({ kind: "answer", seen: seenOf([row]), body: { answer: given } });

/** Gives a row its first or second answer. */
export function answer(rank, row = soleTarget()) {
  const given = row && answersOf(row)[rank];
  if (!given || !waits(row, underWay())) return;
  submitAnswer(row, given);
  moveOn();
}

function moveOn() {
  clearSelection();
  const busy = underWay();
  advance((row) => waits(row, busy));
}

function whyNot(row) {
  if (row.dataset.state === "blocked") return `${$(".finding.block", row).textContent}\nNo one can approve this row.`;
  return row.dataset.state === "unfinished" ? "Choose an account first, with c." : "This row is already decided.";
}

export function approve() {
  const [wanted, busy] = [targets(), underWay()];
  const chosen = wanted.filter((row) => canApprove(row, busy));
  const left = wanted.length - chosen.length;
  if (chosen.length) decide("approve", chosen);
  if (left) tell(wanted.length === 1 ? whyNot(wanted[0]) : `Left out ${counted(left, "row")} that cannot be approved.`);
}

export function approveSure() {
  const busy = underWay();
  const chosen = view.shown.filter((row) => isSure(row, busy));
  if (chosen.length) decide("approve", chosen);
  else tell("Nothing that is shown here is sure.");
}

/** A held proposal is approved only if it is the target. */
export function approvePayee() {
  const [current, busy] = [soleTarget(), underWay()];
  if (!current) return;
  if (!canApprove(current, busy)) return tell(whyNot(current));
  const { payee } = current.dataset;
  const same = view.shown.filter(
    (row) => row === current || (payee && row.dataset.payee === payee && waits(row, busy)),
  );
  const chosen = same.filter((row) => row === current || (canApprove(row, busy) && !DOUBTED.includes(row.dataset.state)));
  const left = same.length - chosen.length;
  const subject = `${counted(chosen.length, "row")} will be written.${left ? ` ${left} more need your look first.` : ""}`;
  confirmRows("same-payee", subject, chosen, () => decide("approve", chosen));
}

export function reject() {
  const busy = underWay();
  const chosen = targets().filter((row) => waits(row, busy));
  if (chosen.length) decide("reject", chosen);
  else tell("This row is already decided.");
}

/** Takes back this tab's last decision. */
export function undo() {
  const job = jobs.findLast((each) => !each.undone && !each.undoing);
  if (!job) return tell("There is nothing to undo in this tab. To take back a settled row, press t on it.");
  for (const each of job.group ? jobs.filter(({ group }) => group === job.group) : [job]) {
    if (each.status === "queued") {
      drop(each);
    } else {
      each.undone = true;
      reverse(each);
    }
  }
  save();
  goTo(
    idsOf(job)
      .map((id) => rows.get(id))
      .find((row) => row && !row.hidden),
  );
  announce();
}

function reverse({ key, kind, seen, back }) {
  const follow = (job) => submit({ of: key, undoing: true, seen, ...job });
  if (kind === "answer") follow({ kind: "undo" }); // which is dropped if the answer wrote nothing
  if (kind === "approve" || kind === "open") follow({ kind: "undo" });
  else if (kind === "reject" || kind === "answer") for (const id in seen) follow({ kind: "reopen", seen: { [id]: "" } });
  else if (kind === "rule") tell("A rule stays until you remove it from ledger-agents.yaml.");
  else if (back) follow({ kind: "edit", body: back });
  else tell("That edit cannot be undone, but none of it is written. Change the row again, or drop its edits with t.");
}

export const isEdited = (row) =>
  row.dataset.detail && (detailOf(row).edited || underWay().get(idOf(row))?.kind === "edit");

/** Takes back the decision on the target, whoever made it and when. */
export function takeBack() {
  const target = soleTarget();
  if (!target) return;
  const { id, commit } = target.dataset;
  if (canReopen(target)) return submit({ kind: "reopen", seen: { [id]: "" }, undoing: true });
  if (!commit && isEdited(target)) return reset();
  if (!commit) return tell("Only a row that is edited, written or rejected can be taken back.");
  const together = [...rows.values()].filter((row) => row.dataset.commit === commit);
  const subject = `It holds ${counted(together.length, "row")} of this page.`;
  confirmRows("take-back", subject, together, () => {
    submit({
      kind: "undo",
      undoes: commit,
      seen: Object.fromEntries(together.map((row) => [idOf(row), ""])),
      undoing: true,
    });
  });
}
