// Splits a line over several accounts, and over the bank account's funds. Amounts are typed without the line's sign.
import { $, h } from "../dom.js";
import { AccountField } from "./account-field.js";
import { decimalsOf, exact, spelt, typed } from "./amounts.js";
import { Mistake, openDialog } from "./dialog.js";
import { change, editable } from "./edit.js";
import { accountsOf, nameOf } from "./rows.js";

const CENT_PLACES = 2;

/** One side of the entry, in a section of the dialog. `total` is that side's amount, signed as its postings. */
class Parts {
  constructor(section, { noun, total, like, legs, suggestions = [], among }) {
    Object.assign(this, { section, noun, like, suggestions, among, parts: [], sign: total < 0n ? -1n : 1n });
    // A line may pay only a part of the entry that it clears.
    const isKnown = legs.length && legs.every((leg) => leg.amount);
    this.whole = this.sign * (isKnown ? legs.reduce((sum, leg) => sum + exact(leg.amount), 0n) : total);
    this.places = Math.max(CENT_PLACES, ...[like, ...legs.map((leg) => leg.amount ?? "")].map(decimalsOf));
    this.touched = false;
    section.oninput = () => (this.touched = true);
    $(".parts", section).replaceChildren();
    $(".add", section).onclick = () => this.add().focus();
    for (const { account, amount } of legs) {
      this.add(account, legs.length > 1 && amount ? spelt(this.sign * exact(amount), like) : "");
    }
    while (this.parts.length < 2) this.add();
    this.showRest();
  }

  add(name = "", value = "") {
    const [part, which] = [h("div", { class: "part" }), `${this.noun} ${this.parts.length + 1}`];
    const { suggestions, among } = this;
    const onChosen = () => amount.focus();
    const account = new AccountField(part, { label: `Account of ${which}`, value: name, suggestions, among, onChosen });
    const amount = h("input", {
      class: "number",
      inputmode: "decimal",
      placeholder: "The rest",
      "aria-label": `Amount of ${which}`,
      value,
      input: () => this.showRest(),
    });
    part.append(amount);
    $(".parts", this.section).append(part);
    this.parts.push({ account, amount });
    return account.input;
  }

  /** The amounts that are typed, with null for an empty field, and what is left of the line. */
  tally(parts) {
    const amounts = parts.map(({ amount }) => (amount.value.trim() ? typed(amount.value, this.like) : null));
    return [amounts, amounts.reduce((rest, amount) => rest - (amount ?? 0n), this.whole)];
  }

  showRest() {
    try {
      const rest = spelt(this.tally(this.parts)[1], this.like);
      $("output", this.section).value = `${rest} of ${spelt(this.whole, this.like)} is left`;
    } catch (error) {
      if (!(error instanceof Mistake)) throw error; // half an amount is no mistake yet
    }
  }

  legs() {
    const used = this.parts.filter(({ account, amount }) => account.input.value.trim() || amount.value.trim());
    const [amounts, rest] = this.tally(used);
    if (amounts.includes(0n)) throw new Mistake("A part cannot be zero. Give it an amount, or empty its account.");
    const fine = amounts.find((amount) => amount && decimalsOf(spelt(amount, "")) > this.places);
    if (fine) throw new Mistake(`${spelt(fine, "")} has more than ${this.places} decimals. Round it.`);
    const blanks = amounts.filter((amount) => amount === null).length;
    if (blanks > 1) throw new Mistake("Give each part an amount. Only one can take the rest.");
    if (rest && !blanks) {
      const gap = rest > 0n ? `${spelt(rest, this.like)} less` : `${spelt(-rest, this.like)} more`;
      throw new Mistake(`The parts come to ${gap} than the line. Leave one amount empty for the rest.`);
    }
    if (blanks && rest <= 0n) throw new Mistake("Nothing is left for the part without an amount.");
    return used.map(({ account }, index) => ({
      account: account.required(),
      amount: spelt(this.sign * (amounts[index] ?? rest), this.like),
    }));
  }
}

export function split() {
  const target = editable();
  if (!target) return;
  const { row, amount: like, suggestions, edit } = target;
  const sides = {
    splits: new Parts($("#other-side"), { noun: "part", total: -exact(like), like, legs: edit.splits ?? [], suggestions }),
  };
  const among = JSON.parse($("#top").dataset.funds)[accountsOf(row)[0]];
  if (edit.funds) sides.funds = new Parts($("#funds"), { noun: "fund", total: exact(like), like, legs: edit.funds, among });
  $("#funds").hidden = !sides.funds;
  openDialog("split", nameOf(row), () => {
    const touched = Object.entries(sides).filter(([, side]) => side.touched);
    if (touched.length) change(target, Object.fromEntries(touched.map(([name, side]) => [name, side.legs()])));
  });
}
