// Finds an account from a few of its letters.
import { $, h } from "../dom.js";
import { Options } from "./options.js";

const MOST_SHOWN = 30;
const NEARLY_CERTAIN = 0.99;
const [NO_MATCH, SCATTERED, INSIDE, AT_A_START, WHOLE] = [0, 1, 2, 3, 4];

export const chartOf = () => JSON.parse($("#top").dataset.chart);

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function fit(name, word) {
  if (name === word || name.endsWith(`:${word}`)) return WHOLE;
  if (name.startsWith(word) || name.includes(`:${word}`)) return AT_A_START;
  if (name.includes(word)) return INSIDE;
  let at = 0;
  return [...word].every((letter) => (at = name.indexOf(letter, at) + 1)) ? SCATTERED : NO_MATCH;
}

/** Returns matching accounts, best first. Ties go to the reconciler's suggestions, then to accounts of their kind. */
function found(typed, suggestions) {
  const chart = chartOf();
  const hints = new Map(
    suggestions.filter(({ account }) => chart.includes(account)).map((each) => [each.account, each]),
  );
  const words = folded(typed).split(/\s+/).filter(Boolean);
  const root = suggestions[0]?.account.split(":")[0];
  const alike = chart.filter((account) => account.startsWith(`${root}:`));
  return [...new Set([...hints.keys(), ...alike, ...chart])]
    .map((account) => ({ account, fit: Math.min(WHOLE, ...words.map((word) => fit(folded(account), word))) }))
    .filter((each) => each.fit !== NO_MATCH)
    .sort((one, other) => other.fit - one.fit)
    .slice(0, MOST_SHOWN)
    .map(({ account }) => {
      const hint = hints.get(account);
      const aside = hint && `${Math.round(100 * Math.min(hint.confidence, NEARLY_CERTAIN))}%`;
      return { account, label: account, aside, note: hint && (hint.reason || "Suggested") };
    });
}

/** Makes a field offer accounts as one types. `extra` may add choices for the typed text. */
export function offerAccounts(input, suggestions, onPick, extra = () => []) {
  if (input.nextElementSibling?.role === "listbox") input.nextElementSibling.remove();
  const id = `accounts-${input.name}`;
  const list = h("ul", { id, class: "options", role: "listbox", tabindex: -1, "aria-label": "Accounts" });
  const options = new Options(list, input, onPick);
  input.after(list);
  Object.assign(input, { role: "combobox", ariaExpanded: true, ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", id);
  input.onkeydown = (event) => options.steer(event);
  input.oninput = () => {
    options.show([...found(input.value, suggestions), ...extra(input.value.trim())]);
    list.classList.toggle("settled", options.active?.account === input.value);
  };
  input.oninput();
  return options;
}
