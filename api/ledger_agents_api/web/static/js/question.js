// Puts the reader's question about a file to the user.
import { $, h } from "./dom.js";

const MOST_PREVIEWS = 12; // more choices than that make a list

/** Shows the question in the box, and resolves to the answer. */
export function ask(box, { text, choices }) {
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

function typed(text, choices, answer) {
  const options = choices.map(({ value, label }) => h("option", { value }, label));
  const field = h(options.length ? "select" : "input", { "aria-label": text, required: "" }, ...options);
  const submit = (event) => {
    event.preventDefault();
    answer(field.value);
  };
  return h("form", { class: "buttons", submit }, field, h("button", {}, "Answer"));
}

export function askPassword(box, why) {
  return new Promise((answer) => {
    const form = typed("The PDF's password", [], answer);
    Object.assign($("input", form), { type: "password", autocomplete: "off" });
    box.append(h("p", { class: "callout warn" }, `${why} Type the PDF's password, which is not kept.`), form);
    $("input", form).focus();
  });
}
