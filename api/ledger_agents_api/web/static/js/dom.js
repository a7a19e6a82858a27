// Small helpers for the document.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

/** Creates an element. Strings among the children become text, never markup. */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.filter(Boolean));
  return element;
}

/** Parses HTML. Use it only for the output of this server's templates. */
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export const isTyping = (event) => event.target.matches("input:not([type=checkbox]), textarea, select");

/** Whether a key press is meant for the page, and not for a field, a dialog or the browser. */
export function isShortcut(event) {
  const chord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  return !chord && !event.defaultPrevented && !isTyping(event) && !$("dialog[open]");
}

/** Shows a message in a form's place for errors, or hides that place. */
export function complain(form, message = "") {
  Object.assign($("[role=alert]", form), { textContent: message, hidden: !message });
}
