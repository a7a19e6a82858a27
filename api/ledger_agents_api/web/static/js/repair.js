// The reconciliation statement: has the corrections proposed, and goes to the review.
import { apiOf, request } from "./api.js";
import { $ } from "./dom.js";
import { warn } from "./notices.js";

$("#repair")?.addEventListener("click", async ({ target }) => {
  const { ledger, statements } = target.dataset;
  try {
    for (const statement of statements.split(" ")) await request("POST", `${apiOf(ledger)}/statements/${statement}/repair`);
    location.assign(`/ledgers/${ledger}`);
  } catch (error) {
    warn(error.message);
  }
});
