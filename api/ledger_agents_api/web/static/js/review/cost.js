// Asks what an opening or transferred lot cost.
import { Mistake, openDialog } from "./dialog.js";
import { change } from "./edit.js";
import { subjectOf } from "./rows.js";

export function askForCost(target) {
  const save = ({ cost, bought }) => {
    if (!/^\d+(\.\d+)?$/.test(cost.trim())) throw new Mistake("Give the sum with digits and a point, as in 450.00.");
    change(target, { cost: cost.trim(), bought: bought || null });
  };
  const { cost, bought } = target.edit;
  openDialog("cost", subjectOf([target.row]), save, { cost: cost ?? "", bought: bought ?? "" });
}
