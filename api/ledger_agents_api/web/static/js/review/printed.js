// Shows the part of the PDF's page on which the current row's line is printed.
import { apiOf } from "../api.js";
import { $, h } from "../dom.js";
import { ledger, view } from "./rows.js";

const SETTLE_MS = 150; // rows that the cursor only passes are not asked for
let timer;

export function showPrinted() {
  const row = view.current;
  clearTimeout(timer);
  if (!row || !("printed" in row.dataset) || $(".printed", row)) return;
  timer = setTimeout(() => {
    const src = `${apiOf(ledger)}/proposals/${row.dataset.id}/page`;
    const cell = h("td", { role: "gridcell", class: "printed" });
    const error = () => cell.replaceChildren(h("small", {}, "The page cannot be shown, as when its PDF is locked."));
    cell.append(h("img", { src, alt: "The line as it is printed on the statement", error }));
    row.append(cell);
  }, SETTLE_MS);
}
