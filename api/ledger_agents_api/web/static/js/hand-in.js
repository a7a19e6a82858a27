// Uploads one file, and shows the agents' turns as they arrive, the reader's questions, and the result.
import { apiOf, request } from "./api.js";
import { counted, h } from "./dom.js";
import { ask, askPassword } from "./question.js";

const DOES = { reader: "Reads the file", reconciler: "Matches its lines", writer: "Drafts the edits", reviewer: "Checks the draft" };
const FATES = { known: "cleared earlier", waiting: "to review", blocked: "blocked", rejected: "rejected earlier" };

export async function handIn(place, ledger, file, answers) {
  const box = h("section", { class: "upload stack" });
  place.append(box);
  for (;;) {
    const turns = h("ol", { class: "turns" });
    const working = h("p", { class: "faint" }, "The agents are at work…");
    box.replaceChildren(h("h3", {}, file.name), turns, working);
    box.scrollIntoView({ block: "nearest" });
    const result = await run(ledger, file, answers, turns).catch((error) => ({ error }));
    working.remove();
    turns.hidden = Boolean(result.error); // the last turn only repeats it
    if (!result.error) return box.append(...outcome(ledger, result));
    const { code, question, topic, message } = result.error;
    if (code === "password") {
      answers.password = await askPassword(box, answers.password ? "That password does not open it." : "It is locked.");
      continue;
    }
    if (!question) box.append(h("p", { class: "callout bad" }, message));
    if (!topic) return;
    answers[topic] = await ask(box, question ?? { text: `What is the answer on its ${topic}?`, choices: [] });
  }
}

async function run(ledger, file, answers, turns) {
  const form = new FormData();
  for (const [name, value] of Object.entries({ ...answers, files: file, wait: false })) form.set(name, value);
  if (answers.password) {
    form.delete("wait"); // a queued run is stored, and a password never is
    return request("POST", `${apiOf(ledger)}/runs`, form);
  }
  const started = await request("POST", `${apiOf(ledger)}/runs`, form);
  const url = `${apiOf(ledger)}/runs/${started.run}`;
  // Only the agents' names: their words count the whole queue, which is planned together with this file.
  await follow(`${url}/events`, ({ agent }) => {
    const name = h("span", { class: "agent", "data-agent": agent }, agent);
    turns.append(h("li", {}, name, h("div", {}, DOES[agent] ?? "")));
  });
  const { result } = await request("GET", url);
  return result ?? { error: { message: "The run is still going. Reload this page in a while." } };
}

// A browser keeps six connections to a server, so runs are followed one after another.
let following = Promise.resolve();

function follow(url, onTurn) {
  const listen = (ended) => {
    const events = new EventSource(url);
    events.addEventListener("turn", ({ data }) => onTurn(JSON.parse(data)));
    for (const last of ["end", "error"]) events.addEventListener(last, () => ended(events.close()));
  };
  return (following = following.then(() => new Promise(listen)));
}

function outcome(ledger, { run, lines, notes, statements }) {
  const fates = Object.entries(Object.groupBy(lines, (line) => line.status));
  const tally = fates.map(([status, its]) => `${its.length} ${FATES[status] ?? status}`).join(", ");
  const accounts = [...new Set(lines.map((line) => line.account))].join(" and ");
  const summary = counted(lines.length, "line") + (lines.length ? ` for ${accounts}: ${tally}.` : ".");
  const only = statements.length === 1 ? `/${statements[0]}` : "";
  const links = h(
    "span",
    { class: "buttons" },
    h("a", { class: "button", href: `/ledgers/${ledger}/statements${only}` }, "Change or withdraw"),
    h("a", { class: "button", href: `/runs/${run}` }, "Transcript"),
    h("a", { class: "button primary", href: `/ledgers/${ledger}` }, "Review"),
  );
  const warnings = notes.map((note) => h("p", { class: "callout warn" }, note));
  return [...warnings, h("p", { class: "heading outcome" }, h("strong", {}, summary), links)];
}
