// The first page: takes statement files, and keeps each ledger's card up to date.
import { apiOf, request } from "./api.js";
import { $, $$, h, parse } from "./dom.js";
import { handIn } from "./hand-in.js";
import { tell, warn } from "./notices.js";

const MOST_ACCOUNTS = 5000;
const cards = $$("[data-ledger]").filter((card) => $(".drop", card));

async function redraw(card) {
  const standing = $(".standing", card);
  const focused = standing.contains(document.activeElement);
  standing.replaceWith(parse(await request("GET", "/")).getElementById(standing.id));
  if (focused) $(".review", card).focus();
}

/** Uploads each file as its own run, so that an unreadable file stops no other. */
async function take(card, files) {
  const account = $("select", card).value;
  $("select", card).value = ""; // the next file is probably another account's
  const jobs = files.map(async (file) => {
    await handIn($(".uploads", card), card.dataset.ledger, file, { account });
    await redraw(card);
  });
  await Promise.all(jobs).catch((error) => warn(error.message));
}

/** Fetches a card's accounts. That loads the ledger, so it waits until the card is used. */
async function listAccounts(card) {
  const { accounts } = await request("GET", `${apiOf(card.dataset.ledger)}/accounts?limit=${MOST_ACCOUNTS}`);
  const own = accounts.filter(({ kind, closed }) => !closed && ["assets", "liabilities"].includes(kind));
  $("select", card).append(...own.map(({ name }) => h("option", {}, name)));
}

async function withdraw(card, run) {
  const { notes } = await request("POST", `${apiOf(card.dataset.ledger)}/runs/${run}/discard`);
  tell(notes.join(" "));
  await redraw(card);
}

for (const card of cards) {
  const input = $("input[type=file]", card);
  $(".choose", card).addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    take(card, [...input.files]);
    input.value = "";
  });
  card.addEventListener("click", ({ target }) => {
    if (target.dataset.withdraw) withdraw(card, target.dataset.withdraw).catch((error) => warn(error.message));
  });
  let listed;
  const list = () => (listed ??= listAccounts(card).catch((error) => warn(error.message)));
  for (const sign of ["pointerenter", "focusin"]) card.addEventListener(sign, list);
  if (cards.length === 1) list();
}

const cardUnder = (event) => (cards.length === 1 ? cards[0] : cards.find((card) => card.contains(event.target)));
const light = (lit) => cards.forEach((card) => card.classList.toggle("dropping", card === lit));

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  light(cardUnder(event));
});
document.addEventListener("dragleave", () => light(null));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  light(null);
  if (cardUnder(event)) take(cardUnder(event), [...event.dataTransfer.files]);
  else tell(cards.length ? "Drop the files on one of the ledgers." : "There is no ledger that you may hand files to.");
});
