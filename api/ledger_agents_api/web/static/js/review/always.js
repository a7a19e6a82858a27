// Saves a rule from a row, after showing which past and waiting lines the rule would take.
import { apiOf, request } from "../api.js";
import { $, complain, counted, h } from "../dom.js";
import { tell } from "../notices.js";
import { Mistake, openDialog, requireOpen } from "./dialog.js";
import { seenOf } from "./jobs.js";
import { settled, submit } from "./outbox.js";
import { idOf, ledger, nameOf, soleTarget } from "./rows.js";

export const offersRule = ({ dataset }) => Boolean(dataset.detail || (dataset.commit && dataset.currency));

function show(form, { account, payee, lines, past, waiting, elsewhere }) {
  $(".target", form).textContent = account + (payee ? `, with the payee ${payee}` : "");
  const others = elsewhere ? ` ${counted(elsewhere, "of them has", "of them have")} another account now.` : "";
  $("output", form).value = `It matches ${counted(past, "past line")} and ${waiting} waiting.${others}`;
  const item = ({ date, description, accounts, waits }) => {
    const differs = accounts.length && accounts.join() !== account;
    const where = h("small", {}, `${waits ? "Waits" : "Booked"}: ${accounts.join(", ") || "no account"}`);
    return h("li", { class: differs ? "elsewhere" : "" }, `${date} · ${description} `, where);
  };
  $("ul", form).replaceChildren(...lines.map(item));
}

export function always() {
  const row = soleTarget();
  if (!row) return;
  if (!offersRule(row)) return tell("A rule is made from a bank line that waits, or that was written here.");
  let shown = null;

  async function preview() {
    await settled();
    const field = form.elements.pattern;
    const pattern = field.value;
    const rule = await request("GET", `${apiOf(ledger)}/proposals/${idOf(row)}/rule?${new URLSearchParams({ pattern })}`);
    if (pattern !== field.value) return rule;
    field.value = shown = rule.pattern;
    complain(form);
    show(form, rule);
    return rule;
  }

  async function save() {
    const seen = shown;
    const { pattern, elsewhere } = await preview();
    requireOpen(form);
    if (elsewhere && seen !== pattern) throw new Mistake("Look at the lines that it would take, and save again.");
    submit({ kind: "rule", seen: seenOf([row]), body: { pattern } });
  }

  const form = openDialog("always", nameOf(row), save, { pattern: "" });
  const clear = () => [".target", "ul", "output"].forEach((part) => $(part, form).replaceChildren());
  form.oninput = () => {
    const asked = form.elements.pattern.value;
    if (!asked && shown) return clear();
    preview().catch((error) => {
      if (asked !== form.elements.pattern.value) return;
      clear();
      complain(form, error.message);
    });
  };
  clear();
  form.oninput();
}
