// The night's page: asks the questions that stopped files in the inbox, and has each file read with the answers.
import { apiOf, request } from "./api.js";
import { $, $$, counted, h } from "./dom.js";
import { ask } from "./question.js";

async function answer(box) {
  const { ledger, file } = box.dataset;
  const [heading, first] = [$("h3", box), JSON.parse(box.dataset.question)];
  let [question, answers] = [first, {}];
  for (;;) {
    answers[question.topic] = await ask(box, question);
    box.replaceChildren(heading, h("p", { class: "faint" }, "The agents are at work…"));
    try {
      const { lines } = await request("POST", `${apiOf(ledger)}/inbox/answers`, { file, answers });
      const review = h("a", { class: "button primary", href: `/ledgers/${ledger}` }, "Review");
      const read = h("strong", {}, `${counted(lines.length, "line")} read.`);
      return box.replaceChildren(heading, h("p", { class: "heading outcome" }, read, review));
    } catch (error) {
      box.replaceChildren(heading);
      if (!error.question) box.append(h("p", { class: "callout bad" }, error.message));
      [question, answers] = error.question ? [error.question, answers] : [first, {}];
    }
  }
}

$$("[data-question]").forEach(answer);
