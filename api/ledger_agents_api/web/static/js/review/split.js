// Splits a line over several accounts. Amounts are typed without the line's sign, and one may be left for the rest.
import { $, h } from "../dom.js";
import { offerAccounts } from "./accounts.js";
import { exact, spelt, typed } from "./amounts.js";
import { Mistake, openDialog } from "./dialog.js";
import { change, editable } from "./edit.js";
import { nameOf } from "./rows.js";

const place = $("#split .parts");

class Split {
  constructor({ amount, suggestions, edit }) {
    Object.assign(this, { like: amount, suggestions, parts: [], sign: exact(amount) < 0n ? 1n : -1n });
    const legs = edit.splits ?? [];
    // A line may pay only a part of the entry that it clears.
    const isKnown = legs.length && legs.every((leg) => leg.amount);
    this.whole = this.sign * (isKnown ? legs.reduce((sum, leg) => sum + exact(leg.amount), 0n) : -exact(amount));
    place.replaceChildren();
    for (const { account, amount } of legs) {
      this.add(account, legs.length > 1 ? spelt(this.sign * exact(amount), this.like) : "");
    }
    while (this.parts.length < 2) this.add();
  }

  add(name = "", value = "") {
    const number = this.parts.length + 1;
    const account = h("input", { name: `part-${number}`, value: name, placeholder: "Account", spellcheck: false });
    const amount = h("input", {
      class: "number",
      inputmode: "decimal",
      placeholder: "The rest",
      value,
      input: () => this.showRest(),
    });
    [account.ariaLabel, amount.ariaLabel] = [`Account of part ${number}`, `Amount of part ${number}`];
    place.append(h("div", { class: "part" }, account, amount));
    const take = (choice) => {
      if (choice) account.value = choice.account;
      account.oninput();
    };
    const options = offerAccounts(account, this.suggestions, (choice) => {
      take(choice);
      amount.focus();
    });
    account.addEventListener("blur", () => account.value && take(options.active));
    this.parts.push({ account, amount, options });
    return account;
  }

  /** The amounts that are typed, with null for an empty field, and what is left of the line. */
  tally(parts) {
    const amounts = parts.map(({ amount }) => (amount.value.trim() ? typed(amount.value, this.like) : null));
    return [amounts, amounts.reduce((rest, amount) => rest - (amount ?? 0n), this.whole)];
  }

  showRest() {
    try {
      const rest = spelt(this.tally(this.parts)[1], this.like);
      $("#split output").value = `${rest} of ${spelt(this.whole, this.like)} is left`;
    } catch (error) {
      if (!(error instanceof Mistake)) throw error; // half an amount is no mistake yet
    }
  }

  legs() {
    const used = this.parts.filter(({ account, amount }) => account.value.trim() || amount.value.trim());
    const [amounts, rest] = this.tally(used);
    const blanks = amounts.filter((amount) => amount === null).length;
    if (blanks > 1) throw new Mistake("Give each part an amount. Only one can take the rest.");
    if (rest && !blanks) {
      const gap = rest > 0n ? `${spelt(rest, this.like)} less` : `${spelt(-rest, this.like)} more`;
      throw new Mistake(`The parts come to ${gap} than the line. Leave one amount empty for the rest.`);
    }
    if (blanks && rest <= 0n) throw new Mistake("Nothing is left for the part without an amount.");
    return used.map(({ account, options }, index) => {
      if (!account.value.trim() || !options.active)
        throw new Mistake(`No account fits “${account.value}”. Choose one from the list.`);
      return { account: options.active.account, amount: spelt(this.sign * (amounts[index] ?? rest), this.like) };
    });
  }
}

export function split() {
  const target = editable();
  if (!target) return;
  const parts = new Split(target);
  const form = openDialog("split", nameOf(target.row), () => change(target, { splits: parts.legs() }));
  parts.showRest();
  $(".add", form).onclick = () => parts.add().focus();
}
