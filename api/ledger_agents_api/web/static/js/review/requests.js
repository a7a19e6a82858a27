// Turns the next jobs into one request to the API.
import { apiOf, newKey } from "../api.js";
import { counted } from "../dom.js";
import { warn } from "../notices.js";
import { drop, idsOf, jobWith, unfinished } from "./jobs.js";
import { isApprovable, ledger, nameOf, rows } from "./rows.js";

const MOST_NAMED = 3;
const BATCHED = { approve: "approvals", reject: "rejections" };

/** Whether a row is no longer what the job's author saw. An edit writes nothing, so it takes the row as it is. */
export function isStale(job, id) {
  const row = rows.get(id);
  if (job.kind === "rule") return !row?.dataset.version && !row?.dataset.commit;
  if (job.kind === "edit") return !row?.dataset.version;
  if (!BATCHED[job.kind] && job.kind !== "answer") return false;
  return row?.dataset.version !== job.seen[id] || (job.kind === "approve" && !isApprovable(row));
}

function whyStale(id) {
  const row = rows.get(id);
  if (!row) return "A row is no longer in the queue.";
  if (!row.dataset.version) return `${nameOf(row)} was already ${row.dataset.state} elsewhere.`;
  if (row.dataset.state === "blocked") return `${nameOf(row)} is blocked now.`;
  return `${nameOf(row)} has changed since you saw it. Look at it again.`;
}

/** Removes the jobs that can no longer be done, and tells the user. */
function prune(batch) {
  const stale = [];
  for (const job of batch) {
    const ids = idsOf(job).filter((id) => isStale(job, id));
    for (const id of ids) delete job.seen[id];
    const orphan = job.of && (!jobWith(job.of) || (job.kind === "undo" && !jobWith(job.of).commit));
    if (orphan || (ids.length && !idsOf(job).length)) drop(job);
    stale.push(...ids);
  }
  if (!stale.length) return;
  const reasons = stale.slice(0, MOST_NAMED).map(whyStale);
  warn([`${counted(stale.length, "decision was", "decisions were")} not carried out.`, ...reasons].join("\n"));
}

/** Approvals that were queued during the last write are sent as one request, and so are rejections. */
function nextBatch() {
  const queued = unfinished();
  const end = queued.findIndex((job) => job.kind !== queued[0].kind);
  return queued.slice(0, !BATCHED[queued[0].kind] ? 1 : end < 0 ? undefined : end);
}

function requestFor(batch) {
  const [job] = batch;
  const [id] = idsOf(job);
  const versioned = () => ({ ...job.body, version: rows.get(id).dataset.version ?? "written" });
  switch (job.kind) {
    case "edit":
      if (job.body.receipt) return ["POST", `proposals/${id}/receipts`, versioned()];
      if (job.body.inbox) return ["POST", `proposals/${id}/receipts/from-inbox`, versioned()];
      return ["PATCH", `proposals/${id}`, versioned()];
    case "rule":
      return ["POST", `proposals/${id}/rule`, versioned()];
    case "answer":
      return ["POST", `proposals/${id}/answer`, versioned()];
    case "reopen":
      return ["POST", `proposals/${id}/reopen`];
    case "open":
      return ["POST", "accounts", job.body];
    case "undo":
      return ["POST", `commits/${job.undoes ?? jobWith(job.of).commit}/undo`];
    default:
      return ["POST", BATCHED[job.kind], { proposals: Object.assign({}, ...batch.map((each) => each.seen)) }];
  }
}

/** Returns the jobs being sent. The first keeps the request, so that a retry is identical. */
export function dispatch() {
  const sent = unfinished().filter((job) => job.status === "sent");
  if (sent.length) return sent;
  const wanted = nextBatch();
  prune(wanted);
  const batch = wanted.filter((job) => jobWith(job.key));
  if (!batch.length) return batch;
  const [method, path, body] = requestFor(batch);
  batch[0].request = { method, url: `${apiOf(ledger)}/${path}`, body, key: newKey() };
  for (const job of batch) job.status = "sent";
  return batch;
}
