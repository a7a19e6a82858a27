// The Feeds page. Each form names its request in `data-action`, and the page is loaded again after it.
import { apiOf, request } from "./api.js";
import { $, $$, complain } from "./dom.js";

const api = apiOf($("#feeds").dataset.ledger);

async function send(form) {
  const { feed = form.dataset.feed, ...fields } = Object.fromEntries(new FormData(form));
  const action = form.dataset.action;
  const url = `${api}/feeds/${encodeURIComponent(feed)}`;
  if (action === "sync") return request("POST", `${api}/feed-sync`, {});
  if (action === "remove") return confirm(`Remove ${feed} and its access?`) && request("DELETE", url);
  if (action === "links") {
    const links = Object.fromEntries($$("select", form).map((select) => [select.dataset.id, select.value]));
    return request("POST", `${url}/links`, { links, since: fields.since || null });
  }
  if (action === "keep") {
    return request("POST", `${url}/links`, { links: { [fields.remote]: fields.account }, since: fields.since });
  }
  if (action === "take-back") {
    const isSure = confirm(`Take all that the earlier link wrote out of ${fields.account}?`);
    return isSure && request("POST", `${url}/take-back`, { accounts: [fields.account], written: true });
  }
  if (fields.key) Object.assign(fields, { key: await fields.key.text(), business: "business" in fields });
  return request("POST", `${url}/${action}`, fields);
}

async function submit(form) {
  const button = $("button", form);
  button.disabled = true;
  complain(form);
  try {
    const answer = await send(form);
    // The page itself shows the lines of an earlier link, with their remedies.
    const failed = answer.files?.find((file) => file.error && file.error.code !== "written-elsewhere");
    if (failed) complain(form, failed.error.message);
    else if (answer.consent_url) {
      sessionStorage.setItem("consent", JSON.stringify({ page: location.pathname, feed: answer.name }));
      location.assign(answer.consent_url);
    } else if (answer.ok && answer.lines?.some((line) => line.status !== "known")) location.assign($("#review").href);
    else location.reload();
  } catch (error) {
    complain(form, error.message);
  }
  button.disabled = false;
}

$("#feeds").addEventListener("submit", (event) => {
  event.preventDefault();
  submit(event.target);
});

const returned = JSON.parse(sessionStorage.getItem("consent"));
if (returned?.address) {
  sessionStorage.removeItem("consent");
  const form = $$("[data-action=consent]").find((each) => each.dataset.feed === returned.feed);
  if (form) {
    form.elements.address.value = returned.address;
    submit(form);
  }
}
