// This tab's decisions, oldest first. Finished jobs are kept for undo, and all jobs survive a reload.
//
// A job is { key, kind, seen, body, status }. `seen` has the version of each row as it was shown, and `status` goes
// from "queued" through "sent" to "done". A job that follows from another names it in `of`, and is dropped if that job fails.
import { newKey } from "../api.js";
import { caller, ledger } from "./rows.js";

const MOST_KEPT = 200;
const SHELF = `decisions ${ledger} ${caller}`;

export const jobs = JSON.parse(sessionStorage.getItem(SHELF) ?? "[]");

export const unfinished = () => jobs.filter((job) => job.status !== "done");
export const jobWith = (key) => jobs.find((job) => job.key === key);
export const idsOf = (...some) => some.flatMap((job) => Object.keys(job.seen));
export const seenOf = (rows) => Object.fromEntries(rows.map((row) => [row.dataset.id, row.dataset.version]));

export function save() {
  while (jobs.length > MOST_KEPT && jobs[0].status === "done") jobs.shift();
  sessionStorage.setItem(SHELF, JSON.stringify(jobs));
}

export function add(job) {
  jobs.push({ key: newKey(), status: "queued", seen: {}, ...job });
  return jobs.at(-1);
}

export function drop(job) {
  if (jobs.includes(job)) jobs.splice(jobs.indexOf(job), 1);
}

/** The last unfinished job of each row, by the row's id. */
export const underWay = () => new Map(unfinished().flatMap((job) => idsOf(job).map((id) => [id, job])));

/** Whether a row still waits for a decision, given what is `underWay`. */
export function waits(row, busy) {
  const job = busy.get(row.dataset.id);
  return Boolean(row.dataset.version) && (!job || job.kind === "edit" || job.kind === "rule");
}
