// Requests to this server.
import { $ } from "./dom.js";

export class Refused extends Error {
  constructor(status, { code, message, question }) {
    super(message);
    Object.assign(this, { status, code, question });
  }

  get signedOut() {
    return this.status === 401 || this.code === "csrf";
  }

  /** Whether the same request may well work later. */
  get passing() {
    return this.signedOut || [0, 429, 502, 503, 504].includes(this.status);
  }
}

/** Returns JSON as an object and a page as text, or throws `Refused`. A retry with the same `key` is done only once. */
export async function request(method, url, body, key) {
  const headers = { "X-CSRF-Token": $("meta[name=csrf]").content };
  if (key) headers["Idempotency-Key"] = key;
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  let response, answer;
  try {
    response = await fetch(url, { method, headers, body });
    answer = await (response.headers.get("Content-Type")?.includes("json") ? response.json() : response.text());
  } catch {
    throw new Refused(0, { message: "The server cannot be reached." });
  }
  if (response.ok) return answer;
  if (response.status === 401 && !url.startsWith("/session"))
    throw new Refused(401, { message: "You are signed out." });
  throw new Refused(response.status, answer.error ?? { message: `The server answered ${response.status}.` });
}

export const apiOf = (ledger) => `/api/v1/ledgers/${ledger}`;

export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
