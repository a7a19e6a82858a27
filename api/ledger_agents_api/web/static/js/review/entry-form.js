// The editor's form. It is filled from an entry, and gives Beancount text.
import { $, h } from "../dom.js";
import { AccountField } from "./account-field.js";
import { spelt, typed } from "./amounts.js";
import { Mistake } from "./dialog.js";

const HEAD = ["payee", "narration", "tags", "links", "meta", "date"];

const quoted = (text) => `"${text.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n")}"`;

/** A value that a plain line could not give back is shown in quotes. */
const shown = (value) => (/^["\s]|\n|\s$/.test(value) ? JSON.stringify(value) : value);

export const metaText = (meta) =>
  Object.entries(meta)
    .map(([key, value]) => `${key}: ${shown(value)}`)
    .join("\n");

function metaLines(text, indent) {
  return text
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => {
      const [, key, value] = line.match(/^\s*([a-z][\w-]+)\s*:\s*(.*?)\s*$/) ?? [];
      if (!key) throw new Mistake(`“${line}” is not metadata. Start with a key in lower case, as in invoice: 0042.`);
      return `${indent}${key}: ${/^"([^"\\]|\\.)*"$/.test(value) ? value : quoted(value)}`;
    });
}

function labels(text, sign, noun) {
  return text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((word) => {
      const name = word.startsWith(sign) ? word.slice(1) : word;
      if (!/^[\w/.-]+$/.test(name)) throw new Mistake(`“${word}” cannot be a ${noun}. Use A to Z, digits and - _ / .`);
      return sign + name;
    });
}

export class EntryForm {
  /** `onChange` is called when a posting is taken out. */
  constructor(form, suggestions, onChange) {
    Object.assign(this, { fields: form.elements, place: $(".postings", form), suggestions, onChange, rows: [] });
    this.place.replaceChildren();
    this.place.oninput = () => this.keepAnEmptyRow();
  }

  /** Fields named in `kept` were typed in before the entry arrived, and stay. */
  fill(entry, kept = new Set()) {
    const values = { ...entry, tags: entry.tags.join(" "), links: entry.links.join(" "), meta: metaText(entry.meta) };
    for (const name of HEAD) if (!kept.has(name)) this.fields[name].value = values[name];
    this.fields.flagged.checked = entry.flag === "!";
    this.fields.date.readOnly = Boolean(entry.place);
    this.bank = entry.postings.find((posting) => posting.marks.length) ?? entry.postings[0];
    this.rows = [];
    this.place.replaceChildren();
    for (const posting of entry.postings) this.add(posting);
    this.keepAnEmptyRow();
  }

  keepAnEmptyRow() {
    const last = this.rows.at(-1);
    if (!last || last.account.input.value || last.amount.value) this.add();
  }

  add({ account: value = "", amount: number, currency, terms, meta = {}, marks = [] } = {}) {
    const [part, which] = [h("div", { class: "part" }), `posting ${this.rows.length + 1}`];
    const [label, { suggestions }] = [`Account of ${which}`, this];
    const account = new AccountField(part, { label, value, suggestions, onChosen: () => amount.focus() });
    const isPlain = currency === this.bank.currency && !terms;
    const first = number === undefined ? "" : isPlain ? number : `${number} ${currency} ${terms}`.trim();
    const amount = h("input", { class: "number", "aria-label": `Amount of ${which}`, value: first, spellcheck: false });
    const notes = h("textarea", { rows: 1, "aria-label": `Metadata of ${which}`, placeholder: "key: value" }, metaText(meta));
    notes.hidden = !notes.value;
    const row = { account, amount, notes, first };
    const button = (name, text, click) =>
      h("button", { type: "button", class: "quiet", tabindex: -1, title: name, "aria-label": name, click }, text);
    const annotate = button(`Add metadata to ${which}`, "⋯", () => {
      notes.hidden = false;
      notes.focus();
    });
    const remove = button(`Remove ${which}`, "✕", () => {
      this.rows.splice(this.rows.indexOf(row), 1);
      part.remove();
      this.keepAnEmptyRow();
      this.onChange();
    });
    for (const field of marks.length ? [account.input, amount] : []) Object.assign(field, { readOnly: true, tabIndex: -1 });
    part.append(amount, annotate, marks.length ? h("small", { title: "The bank's own" }, "Bank") : remove, notes);
    this.place.append(part);
    this.rows.push(row);
  }

  get used() {
    return this.rows.filter(({ account, amount }) => account.input.value.trim() || amount.value.trim());
  }

  /** A bare number is in the bank's currency. Anything else is Beancount's: `10 EUR @ 1.10 USD`, `2 ACME {5 USD}`. */
  amountOf({ amount, first }) {
    const [text, { currency, amount: like }] = [amount.value.trim(), this.bank];
    if (!text || /[A-Z]/.test(text)) return text;
    return `${text === first || /\d\s*[-+*/]/.test(text) ? text : spelt(typed(text, like), like)} ${currency}`;
  }

  /** Letters in an account's field stand for the account that they would choose. With `final`, they must be one. */
  text(final = false) {
    const { date, flagged, payee, narration, tags, links, meta } = this.fields;
    if (!date.value) throw new Mistake("Give the entry a date.");
    const words = [payee.value.trim() && quoted(payee.value.trim()), quoted(narration.value.trim())].filter(Boolean);
    const head = [date.value, flagged.checked ? "!" : "*", ...words];
    const postings = this.used.flatMap((row) => [
      `  ${final ? row.account.required() : row.account.meant}  ${this.amountOf(row)}`.trimEnd(),
      ...metaLines(row.notes.value, "    "),
    ]);
    const first = [...head, ...labels(tags.value, "#", "tag"), ...labels(links.value, "^", "link")].join(" ");
    return [first, ...metaLines(meta.value, "  "), ...postings, ""].join("\n");
  }

  /** Shows in an empty amount what Beancount has worked out for it. */
  showRest(entry) {
    for (const { account, amount } of this.rows) {
      const rest = !amount.value && entry?.postings.findLast((posting) => posting.account === account.meant);
      amount.placeholder = rest ? `${rest.amount} ${rest.currency}` : "The rest";
    }
  }
}
