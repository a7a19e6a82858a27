// Completes accounts, currencies, payees, tags, links and metadata keys in Beancount text.
import { chartOf, matching } from "./accounts.js";
import { Options } from "./options.js";

const MOST_SHOWN = 50;
// Each pattern captures the word before the caret.
const PLACES = [
  [/^\d\S+\s+\S+\s+"([^"]+)$/, ({ payees }) => payees],
  [/\s#([\w/.-]*)$/, ({ tags }) => tags],
  [/\s\^([\w/.-]*)$/, ({ links }) => links],
  [/^\s+\S+:\S+\s[^";]*\d\s+([A-Za-z]+)$/, ({ currencies }) => currencies],
  [/^\s+(?:[*!]\s+)?([^\s";#^]+)$/, ({ keys }) => [...chartOf(), ...keys.map((key) => `${key}:`)]],
];

export class Completion {
  words = { payees: [], tags: [], links: [], currencies: [], keys: [] };

  constructor(area, list) {
    Object.assign(this, { area, list, options: new Options(list, area, (choice) => this.take(choice)) });
    area.addEventListener("input", () => this.offer());
    area.addEventListener("keydown", (event) => this.onKey(event));
    for (const type of ["blur", "click"]) area.addEventListener(type, () => this.show([]));
    this.show([]);
  }

  get lineBeforeCaret() {
    return this.area.value.slice(0, this.area.selectionStart).split("\n").at(-1);
  }

  offer() {
    const line = this.lineBeforeCaret;
    const [pattern, source] = PLACES.find(([each]) => each.test(line)) ?? [];
    this.word = pattern ? line.match(pattern)[1] : "";
    const names = pattern ? source(this.words) : [];
    this.show(names.includes(this.word) ? [] : matching(this.word, names).slice(0, MOST_SHOWN));
  }

  show(names) {
    this.list.hidden = !names.length;
    this.options.show(names.map((label) => ({ label })));
  }

  replace(length, text) {
    this.area.setRangeText(text, this.area.selectionStart - length, this.area.selectionEnd, "end");
    this.area.dispatchEvent(new Event("input", { bubbles: true }));
    this.show([]);
  }

  take({ label }) {
    this.replace(this.word.length, label.replace(/[\\"]/g, "\\$&"));
  }

  /** Only Tab takes a completion, so that Enter never turns a new name into an old one. */
  onKey(event) {
    const { key, shiftKey, ctrlKey, metaKey } = event;
    if (key === "Enter" && !ctrlKey && !metaKey && !event.isComposing) {
      const line = this.lineBeforeCaret;
      this.replace(0, `\n${line.trim() ? line.match(/^\s*/)[0] || "  " : ""}`);
    } else if (this.list.hidden) return;
    else if (key === "Tab" && !shiftKey) this.take(this.options.active);
    else if (key === "Escape") this.show([]);
    else return key.match(/^(Arrow(Left|Right)|Home|End)$/) ? this.show([]) : this.options.steer(event);
    event.preventDefault();
  }
}
