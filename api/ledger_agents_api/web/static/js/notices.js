// Short messages over the page.
import { $, $$, h } from "./dom.js";

const SHOWN_MS = 6000;
const MOST = 3;

function show(message, attributes, ...more) {
  const close = h("button", { class: "quiet", "aria-label": "Dismiss", click: () => notice.remove() }, "✕");
  const notice = h("div", attributes, h("p", {}, message), ...more, close);
  const earlier = $$("#notices > div");
  for (const each of earlier) if (!each.role || each.firstChild.textContent === message) each.remove();
  $("#notices").append(notice);
  for (const each of $$("#notices > div").slice(0, -MOST)) each.remove();
  return notice;
}

/** Shows a notice that disappears by itself. */
export function tell(message) {
  const notice = show(message, {});
  setTimeout(() => notice.remove(), SHOWN_MS);
}

/** Shows a notice that stays until it is dismissed. */
export const warn = (message, ...more) => show(message, { role: "alert" }, ...more);

export const dismiss = () => $("#notices").replaceChildren();
