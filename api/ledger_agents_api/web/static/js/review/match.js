// Matches the target's lines to written entries, or unmatches them. Only what is ticked counts.
import { apiOf, request } from "../api.js";
import { $, complain, counted, h } from "../dom.js";
import { tell } from "../notices.js";
import { exact, spelt } from "./amounts.js";
import { Mistake, openDialog } from "./dialog.js";
import { change, changeAll, editableRows } from "./edit.js";
import { Options } from "./options.js";
import { settled } from "./outbox.js";
import { clearSelection, idOf, ledger, subjectOf } from "./rows.js";

const [list, unmatch] = [$("#match .options"), $("#match .unmatch")];
let opened = null;

function choiceOf({ id, date, payee, narration, amount, reason }, holder, ours) {
  const box = h("span", { class: "box", "aria-hidden": true });
  const label = h("span", {}, box, `${date} ${[payee, narration].filter(Boolean).join(" · ")}`);
  const isOurs = ours.includes(holder?.id);
  const taken = holder && !isOurs ? `${holder.lines[0].description} of ${holder.lines[0].date}` : "";
  const state = isOurs ? "Matched now. " : taken && `Another row holds it: ${taken}. `;
  return { id, amount, label, isOurs, taken, aside: amount.replace("-", "−"), note: state + reason };
}

export async function match() {
  const targets = (opened = editableRows());
  if (!targets) return;
  if (targets.some((each) => each.corrects))
    return tell("This is the bank's correction of a cleared line, so its entry is fixed. Reject it to keep the entry.");
  const [target, ids] = [targets[0], targets.map(({ row }) => idOf(row))];
  const bank = targets.reduce((sum, each) => sum + exact(each.amount), 0n);
  const ticked = new Set();

  const paint = () => {
    options.items.forEach((choice, index) => (list.children[index].ariaSelected = ticked.has(choice)));
    const gap = [...ticked].reduce((rest, { amount }) => rest - exact(amount), bank);
    const verdict = gap ? `${spelt(gap, target.amount)} apart, so the largest entry will be amended` : "the sums agree";
    const taken = [...ticked].filter((choice) => choice.taken).length;
    const losing = taken ? ` ${counted(taken, "entry is", "entries are")} taken from another row.` : "";
    $("output", form).value = ticked.size ? `${ticked.size} ticked: ${verdict}.${losing}` : "Nothing is ticked.";
  };
  const tick = (choice) => {
    if (choice && !ticked.delete(choice)) ticked.add(choice);
    complain(form);
    paint();
  };
  const options = new Options(list, list, tick);
  options.show([]);
  const form = openDialog("match", subjectOf(targets.map(({ row }) => row)), () => {
    if (!ticked.size) throw new Mistake(`Tick an entry${unmatch.hidden ? "" : ", or choose Unmatch"}.`);
    const isSame = !targets[1] && options.items.every((choice) => choice.isOurs === ticked.has(choice));
    if (!isSame) change(target, { match: [...ticked].map(({ id }) => id), together_with: ids.slice(1) });
    clearSelection();
  });
  const matched = targets.filter(({ action }) => action !== "new");
  unmatch.hidden = !matched.length;
  unmatch.onclick = () => {
    $(".cancel", form).click();
    changeAll(matched, { unmatch: true });
    clearSelection();
  };
  list.onkeydown = (event) => {
    options.steer(event);
    if (event.key === " ") tick(options.active);
    if (event.key === "Enter") form.requestSubmit();
    if (event.key === "u" && !unmatch.hidden) unmatch.click();
    if ([" ", "Enter", "u"].includes(event.key)) event.preventDefault();
  };

  $("output", form).value = "Looking for uncleared entries…";
  try {
    await settled();
    const { candidates, held_by } = await request("GET", `${apiOf(ledger)}/proposals/${ids[0]}/candidates`);
    if (opened !== targets) return;
    options.show(candidates.map((candidate) => choiceOf(candidate, held_by[candidate.id], ids)));
    for (const choice of options.items) if (choice.isOurs) ticked.add(choice);
    if (candidates.length) paint();
    else $("output", form).value = "This account has no uncleared entry near that date.";
  } catch (error) {
    complain(form, error.message);
  }
}
