// Finds an account from a few of its letters.
import { $, h } from "../dom.js";
import { unfinished } from "./jobs.js";
import { Options } from "./options.js";

const NEARLY_CERTAIN = 0.99;
const [NO_MATCH, SCATTERED, INSIDE, AT_A_START, WHOLE] = [0, 1, 2, 3, 4];
let lists = 0;

/** The accounts to offer, including those that this tab is opening. */
export const chartOf = () => [
  ...JSON.parse($("#top").dataset.chart),
  ...unfinished().flatMap((job) => (job.kind === "open" ? job.body.account : [])),
];

export const mayOpen = Boolean($("[data-do=openAccount]"));

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Whether the text spells out an account's name, rather than being some letters to search for. */
const isFullName = (text) => /^[^\p{Ll}\s:]\S*:[^\p{Ll}\s:]/u.test(text);

function fit(name, word) {
  if (name === word || name.endsWith(`:${word}`)) return WHOLE;
  if (name.startsWith(word) || name.includes(`:${word}`)) return AT_A_START;
  if (name.includes(word)) return INSIDE;
  let at = 0;
  return [...word].every((letter) => (at = name.indexOf(letter, at) + 1)) ? SCATTERED : NO_MATCH;
}

/** Returns matching names, best first. Ties keep their order. */
export function matching(typed, names) {
  const words = folded(typed).split(/\s+/).filter(Boolean);
  return names
    .map((name) => ({ name, fit: Math.min(WHOLE, ...words.map((word) => fit(folded(name), word))) }))
    .filter((each) => each.fit !== NO_MATCH)
    .sort((one, other) => other.fit - one.fit)
    .map(({ name }) => name);
}

/** Ties go to the reconciler's suggestions, then to accounts of their kind. */
function found(typed, suggestions, chart) {
  const hints = new Map(
    suggestions.filter(({ account }) => chart.includes(account)).map((each) => [each.account, each]),
  );
  const root = suggestions[0]?.account.split(":")[0];
  const alike = chart.filter((account) => account.startsWith(`${root}:`));
  return matching(typed, [...new Set([...hints.keys(), ...alike, ...chart])]).map((account) => {
    const hint = hints.get(account);
    const aside = hint && `${Math.round(100 * Math.min(hint.confidence, NEARLY_CERTAIN))}%`;
    return { account, label: account, aside, note: hint && (hint.reason || "Suggested") };
  });
}

/** A name that is spelt out and is not in the chart comes first, so that Enter never takes another account for it. */
function choicesFor(text, suggestions, among) {
  const [typed, chart] = [text.trim(), among ?? chartOf()];
  const choices = found(typed, suggestions, chart);
  if (!typed || chart.some((name) => folded(name) === folded(typed))) return choices;
  const may = mayOpen && !among;
  const fresh = { fresh: typed, label: may ? `Open “${typed}” as a new account…` : `There is no “${typed}”` };
  return isFullName(typed) ? [fresh, ...choices] : may ? [...choices, fresh] : choices;
}

/** Makes a field offer accounts as one types. A choice has an `account`, or a `fresh` name that the chart lacks. */
export function offerAccounts(input, suggestions, onPick, among) {
  if (input.nextElementSibling?.role === "listbox") input.nextElementSibling.remove();
  const id = `accounts-${lists++}`;
  const list = h("ul", { id, class: "options", role: "listbox", tabindex: -1, "aria-label": "Accounts" });
  const options = new Options(list, input, onPick);
  input.after(list);
  Object.assign(input, { role: "combobox", ariaExpanded: true, ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", id);
  input.onkeydown = (event) => options.steer(event);
  input.oninput = input.onfocus = () => {
    options.show(choicesFor(input.value, suggestions, among));
    list.classList.toggle("settled", options.active?.account === input.value);
  };
  if (document.activeElement === input) input.oninput();
  return options;
}
