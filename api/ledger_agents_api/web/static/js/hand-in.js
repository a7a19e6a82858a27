// Uploads one file, and shows the agents' turns as they arrive, the reader's questions, and the result.
import { apiOf, request } from "./api.js";
import { $, counted, h } from "./dom.js";

const MOST_PREVIEWS = 12; // more choices than that make a list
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
    const { code, question, message } = result.error;
    if (code === "password") {
      answers.password = await askPassword(box, answers.password ? "That password does not open it." : "It is locked.");
      continue;
    }
    if (!question) return box.append(h("p", { class: "callout bad" }, message));
    answers[question.topic] = await ask(box, question);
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
  await follow(`${url}/events`, ({ agent, said }) => {
    const name = h("span", { class: "agent", "data-agent": agent }, agent);
    turns.append(h("li", {}, name, h("div", {}, said.split("\n")[0])));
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

function ask(box, { text, choices }) {
  return new Promise((answer) => {
    const button = ({ value, label, preview }) =>
      h("button", { click: () => answer(value) }, h("strong", {}, label), h("pre", {}, preview.join("\n")));
    const previews = choices.length && choices.length <= MOST_PREVIEWS;
    const ways = previews ? h("div", { class: "choices" }, ...choices.map(button)) : typed(text, choices, answer);
    const question = h("p", { class: "callout warn" }, h("strong", {}, "The reader asks: "), text);
    const first = !$(".question");
    box.append(h("div", { class: "question stack", role: "group", "aria-label": text }, question, ways));
    if (first) $("button, input, select", box).focus();
  });
}

function askPassword(box, why) {
  return new Promise((answer) => {
    const form = typed("The PDF's password", [], answer);
    Object.assign($("input", form), { type: "password", autocomplete: "off" });
    box.append(h("p", { class: "callout warn" }, `${why} Type the PDF's password, which is not kept.`), form);
    $("input", form).focus();
  });
}

function typed(text, choices, answer) {
  const options = choices.map(({ value, label }) => h("option", { value }, label));
  const field = h(options.length ? "select" : "input", { "aria-label": text, required: "" }, ...options);
  const submit = (event) => {
    event.preventDefault();
    answer(field.value);
  };
  return h("form", { class: "buttons", submit }, field, h("button", {}, "Answer"));
}

function outcome(ledger, { run, lines, notes }) {
  const fates = Object.entries(Object.groupBy(lines, (line) => line.status));
  const tally = fates.map(([status, its]) => `${its.length} ${FATES[status] ?? status}`).join(", ");
  const accounts = [...new Set(lines.map((line) => line.account))].join(" and ");
  const summary = counted(lines.length, "line") + (lines.length ? ` for ${accounts}: ${tally}.` : ".");
  const links = h(
    "span",
    { class: "buttons" },
    h("a", { class: "button", href: `/runs/${run}` }, "Transcript"),
    h("a", { class: "button primary", href: `/ledgers/${ledger}` }, "Review"),
  );
  const warnings = notes.map((note) => h("p", { class: "callout warn" }, note));
  return [...warnings, h("p", { class: "heading outcome" }, h("strong", {}, summary), links)];
}
