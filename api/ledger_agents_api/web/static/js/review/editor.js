// The editor for a whole entry, as a form or as Beancount text. The reviewer's findings follow each keystroke.
import { askForCost } from "./cost.js";
import { apiOf, Refused, request } from "../api.js";
import { $, $$, complain, h } from "../dom.js";
import { Completion } from "./completion.js";
import { Mistake, openDialog, requireOpen } from "./dialog.js";
import { change, editable } from "./edit.js";
import { EntryForm, metaText } from "./entry-form.js";
import { settled } from "./outbox.js";
import { idOf, ledger, nameOf } from "./rows.js";

const dialog = $("#editor");
const [area, verdict] = [$("textarea[name=text]", dialog), $(".verdict", dialog)];
const completion = new Completion(area, $("#completions"));
let current = null;
let words = null;

async function loadWords() {
  completion.words = await request("GET", `/ledgers/${ledger}/words`);
  $("#payees").replaceChildren(...completion.words.payees.map((value) => h("option", { value })));
}

const expected = (error) => {
  if (error instanceof Mistake || error instanceof Refused) return error;
  throw error;
};

function showVerdict({ findings, message }) {
  const line = ({ verdict: level, message, remedy }) =>
    h("p", { class: `finding ${level}` }, h("b", {}, level === "block" ? "Blocked. " : "Held. "), `${message} ${remedy}`);
  const otherwise = h("p", { class: message ? "finding problem" : "good" }, message ?? "✓ No findings so far.");
  verdict.replaceChildren(...(findings?.length ? findings.map(line) : [otherwise]));
}

class Editor {
  constructor(target) {
    Object.assign(this, { target, url: `${apiOf(ledger)}/proposals/${idOf(target.row)}/entry`, typedIn: new Set() });
    const { payee = "", narration = "", tags = [], meta = {} } = target.edit;
    const known = { payee, narration, tags: tags.join(" "), meta: metaText(meta) };
    this.setMode("form");
    verdict.replaceChildren();
    this.form = openDialog("editor", nameOf(target.row), () => this.save(), known);
    this.fields = new EntryForm(this.form, target.suggestions, () => this.follow());
    this.form.oninput = ({ target: field }) => {
      this.typedIn.add(field.name);
      complain(this.form);
      this.follow();
    };
    this.form.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.form.requestSubmit();
    };
    for (const tab of $$("[data-mode]", dialog)) tab.onclick = () => this.switchTo(tab.dataset.mode);
    this.loaded = this.load();
    this.loaded.catch((error) => complain(this.form, expected(error).message));
  }

  async load() {
    await settled();
    const entry = await request("GET", this.url);
    if (current !== this) return;
    this.target.edit.text = entry.text; // for undo
    this.show(entry, fitsForm(entry) ? "form" : "text", this.typedIn);
    showVerdict(entry);
  }

  setMode(mode) {
    this.mode = mode;
    for (const pane of $$("[data-pane]", dialog)) pane.hidden = pane.dataset.pane !== mode;
    for (const tab of $$("[data-mode]", dialog)) tab.ariaPressed = tab.dataset.mode === mode;
  }

  show(entry, mode, kept) {
    const moves = mode !== this.mode;
    this.setMode(mode);
    if (mode === "form") this.fields.fill(entry.entries[0], kept);
    else area.value = entry.text;
    if (moves) (mode === "form" ? this.form.elements.payee : area).focus();
  }

  text(final) {
    return this.mode === "form" ? this.fields.text(final) : area.value;
  }

  check(text) {
    if (this.checked?.text !== text) {
      this.checked = { text, answer: request("POST", `${this.url}/check`, { text: text || " " }) };
      this.checked.answer.catch(() => (this.checked = null));
    }
    return this.checked.answer;
  }

  /** Keeps one request under way, and then asks about the latest text. */
  async follow() {
    this.isDirty = this.isBehind = true;
    if (this.isFollowing) return;
    this.isFollowing = true;
    while (this.isBehind && current === this) {
      this.isBehind = false;
      const answer = await this.loaded.then(settled).then(() => this.check(this.text())).catch(expected);
      if (current !== this) break;
      showVerdict(answer);
      if (this.mode === "form") this.fields.showRest(answer.entries?.[0]);
    }
    this.isFollowing = false;
  }

  async switchTo(mode) {
    try {
      await this.loaded;
      if (mode === this.mode) return;
      const text = this.text();
      const entry = await this.check(text).catch((error) => (mode === "text" ? { text } : Promise.reject(error)));
      if (mode === "form" && !fitsForm(entry))
        throw new Mistake("The form cannot hold several entries, comments, or metadata without quotes.");
      complain(this.form);
      this.show(entry, mode);
    } catch (error) {
      complain(this.form, expected(error).message);
    }
  }

  async save() {
    await this.loaded;
    if (!this.isDirty) return;
    const text = this.text(true);
    await this.check(text);
    requireOpen(this.form);
    change(this.target, { text });
  }
}

const fitsForm = ({ plain, entries }) => plain && entries.length === 1;

// Escape asks once before it drops what was typed.
dialog.addEventListener("cancel", (event) => {
  if (!current.isDirty || current.isWarned) return;
  event.preventDefault();
  current.isWarned = true;
  complain(current.form, "Press Escape again to drop your changes.");
});

export function editEntry() {
  const target = editable();
  if (!target) return;
  if ("cost" in target.edit) return askForCost(target);
  current = new Editor(target);
  words ??= current.loaded.then(loadWords).catch(() => (words = null));
}
