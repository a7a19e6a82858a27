// One statement's page: reads the statement again, or withdraws it.
import { apiOf, request } from "./api.js";
import { $, $$, complain, h } from "./dom.js";
import { warn } from "./notices.js";
import { ask, askPassword } from "./question.js";

const article = $(".reading");
const { ledger, statement, written } = article.dataset;
const url = `${apiOf(ledger)}/statements/${statement}`;
const writes = written !== "0"; // only entries that this page has shown can be confirmed

function confirmed() {
  const dialog = $("#confirm");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((done) => dialog.addEventListener("close", () => done(dialog.returnValue === "yes"), { once: true }));
}

function finish({ notes }) {
  const links = h(
    "p",
    { class: "buttons" },
    h("a", { class: "button", href: `/ledgers/${ledger}/statements` }, "Statements"),
    h("a", { class: "button primary", href: `/ledgers/${ledger}` }, "Review"),
  );
  $("#withdraw").remove();
  const said = notes.slice(1).map((note) => h("p", { class: "callout warn" }, note));
  article.replaceChildren($("h1", article), h("p", { class: "callout good", role: "status" }, notes[0]), ...said, links);
  $("a", links).focus();
}

async function reread(form) {
  const changed = $$("[name]", form).filter((field) => field.value !== field.dataset.was);
  const answers = Object.fromEntries(changed.map((field) => [field.name, field.value]));
  complain(form);
  if (writes && !(await confirmed())) return;
  let password = "";
  for (;;) {
    try {
      return finish(await request("POST", `${url}/reread`, { answers, password, written: writes }));
    } catch ({ code, question, message }) {
      if (code === "password") password = await askPassword($("#asked"), password ? "That password does not open it." : "It is locked.");
      else if (question) answers[question.topic] = await ask($("#asked"), question);
      else return complain(form, message);
      $("#asked").replaceChildren();
    }
  }
}

$("#withdraw")?.addEventListener("click", async () => {
  if (await confirmed()) await request("POST", `${url}/withdraw`, { written: writes }).then(finish, (error) => warn(error.message));
});
$("#reread")?.addEventListener("submit", (event) => {
  event.preventDefault();
  $("#asked").replaceChildren();
  reread(event.target);
});
