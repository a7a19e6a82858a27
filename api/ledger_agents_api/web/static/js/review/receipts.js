// Attaches receipts: a file that is dropped on a row or chosen for it, or one that the inbox offers.
import { apiOf, request } from "../api.js";
import { $, $$, h } from "../dom.js";
import { change, editable, editableRows } from "./edit.js";
import { announce, clearSelection, goTo, ledger, onMove, rows } from "./rows.js";

const picker = $("#receipt-picker");
let offers = [];

function attach(target, files) {
  for (const file of target ? files : []) change(target, { receipt: file.name }, { file });
}

export function chooseReceipt() {
  const target = editable();
  if (!target) return;
  picker.onchange = () => {
    attach(target, [...picker.files]);
    picker.value = "";
  };
  picker.click();
}

function onDrag(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault(); // or a miss would leave the page for the file
  const row = event.type !== "dragleave" && event.target.closest("tr[data-id]");
  for (const each of $$("tr.dropping")) each.classList.remove("dropping");
  if (!row) return;
  if (event.type === "dragover") return row.classList.toggle("dropping", Boolean(row.dataset.detail));
  clearSelection();
  goTo(row);
  attach(editable(), [...event.dataTransfer.files]);
}

function paintOffers() {
  for (const { proposal, file } of offers) {
    const row = rows.get(proposal);
    if (!row?.dataset.detail || $(".offer, .receipts", row)) continue;
    const take = () => {
      offers = offers.filter((offer) => offer.file !== file);
      for (const target of editableRows([row]) ?? []) change(target, { inbox: file });
    };
    const button = h("button", { click: take }, "Attach");
    $(".entry", row).append(h("p", { class: "offer" }, "The inbox has its receipt: ", h("bdi", {}, file), " ", button));
  }
}

/** Offers are fetched after the page is shown, because reading a photo takes seconds. */
export async function watchReceipts() {
  if (!picker) return;
  for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, onDrag);
  onMove(paintOffers);
  if (!("hasInbox" in $("#review").dataset)) return;
  ({ offers = [] } = await request("GET", `${apiOf(ledger)}/receipts`).catch((error) => error));
  announce();
}
