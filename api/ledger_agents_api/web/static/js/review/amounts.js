// Exact arithmetic on amounts. They are whole numbers of a tiny unit, never floats.
import { Mistake } from "./dialog.js";

const PLACES = 18;
const GROUPED = { ".": /^\d{1,3}(,\d{2,3})*,\d{3}$/, ",": /^\d{1,3}(\.\d{3})+$/ };

/** Parses an amount as the server writes it. */
export function exact(text) {
  const [whole, fraction = ""] = text.split(".");
  return BigInt(whole + fraction.padEnd(PLACES, "0").slice(0, PLACES));
}

export const decimalsOf = (text) => text.split(".")[1]?.length ?? 0;

/** Formats an amount with at least as many decimals as `like` has. */
export function spelt(amount, like) {
  const digits = (amount < 0n ? -amount : amount).toString().padStart(PLACES + 1, "0");
  const fraction = digits
    .slice(-PLACES)
    .replace(/0+$/, "")
    .padEnd(decimalsOf(like), "0");
  return (amount < 0n ? "-" : "") + digits.slice(0, -PLACES) + (fraction && `.${fraction}`);
}

/** Parses a typed amount: 12.5, 12,50, 1,250.00 or 1.250,00. `like` tells whether three decimals are usual. */
export function typed(text, like) {
  const plain = text.replace(/[\s'’\p{Sc}]/gu, "").replace("−", "-");
  const [, sign, whole, mark, fraction] = plain.match(/^([-+]?)([\d.,]*?)(?:([.,])(\d*))?$/) ?? [];
  if (!/\d/.test(plain) || whole === undefined || (/\D/.test(whole) && !GROUPED[mark].test(whole))) {
    throw new Mistake(`“${text}” is not an amount. Write it as in 1250.00.`);
  }
  if (fraction?.length === 3 && /^[1-9]\d{0,2}$/.test(whole) && !/\.\d{3}/.test(like)) {
    throw new Mistake(`“${text}” could mean two amounts. Write it without a thousands separator.`);
  }
  return exact(`${sign}0${whole.replace(/\D/g, "")}.${fraction ?? ""}`);
}
