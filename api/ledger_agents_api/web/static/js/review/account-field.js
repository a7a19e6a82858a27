// A field for one account among others in a form. Its letters become the best account when one leaves it.
import { h } from "../dom.js";
import { chartOf, mayOpen, offerAccounts } from "./accounts.js";
import { Mistake } from "./dialog.js";
import { openAccount } from "./open-account.js";

export class AccountField {
  /** `among` limits the choice. `onChosen` is called once a click or a new account has set the field. */
  constructor(place, { label, value = "", suggestions, among, onChosen }) {
    const attributes = { value, placeholder: "Account", "aria-label": label, autocapitalize: "off", spellcheck: false };
    Object.assign(this, { input: h("input", attributes), first: value, among, onChosen });
    place.append(this.input);
    this.options = offerAccounts(this.input, suggestions, (choice) => this.pick(choice), among);
    this.input.addEventListener("blur", () => this.settle());
  }

  set(account) {
    this.input.value = account;
    this.input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  pick({ account, fresh }) {
    const chosen = (name) => {
      this.set(name);
      this.onChosen();
    };
    if (account) chosen(account);
    else if (mayOpen && !this.among) openAccount(fresh, chosen);
  }

  /** The account that the field's letters stand for, or else its text. */
  get meant() {
    const typed = this.input.value.trim();
    return (typed && typed !== this.first && this.options.active?.account) || typed;
  }

  settle() {
    if (this.meant !== this.input.value) this.set(this.meant);
  }

  /** Returns the account. For a name that the chart lacks, offers to open it, and throws a `Mistake`. */
  required() {
    this.settle();
    const name = this.input.value.trim();
    if (name && (name === this.first || chartOf().includes(name))) return name;
    if (name.includes(":")) this.pick({ fresh: name });
    throw new Mistake(name ? `There is no account “${name}” yet.` : "Choose an account for each amount.");
  }
}
