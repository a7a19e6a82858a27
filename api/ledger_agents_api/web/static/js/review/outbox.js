// Sends the jobs one request at a time, so that the keys never wait for a write.
import { Refused, request } from "../api.js";
import { counted, h } from "../dom.js";
import { tell, warn } from "../notices.js";
import { reopener } from "./dialog.js";
import { add, drop, idsOf, jobWith, jobs, save, unfinished } from "./jobs.js";
import { dispatch, isStale } from "./requests.js";
import { announce, table } from "./rows.js";
import { sync } from "./sync.js";

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30000;

export const outbox = { running: false, stalled: null };
let pause = FIRST_PAUSE_MS;
let retry;
const inMemory = new WeakMap(); // by job: its file, and the way back to its dialog

export function submit({ file, ...job }) {
  const added = add(job);
  inMemory.set(added, { file, reopen: reopener });
  save();
  announce();
  queueMicrotask(send);
  return added;
}

/** Resolves once the server has every decision of this tab. */
export async function settled() {
  while (unfinished().length) await new Promise((done) => table.addEventListener("moved", done, { once: true }));
}

/** Sends the queued jobs. With `looking`, first fetches the changes made elsewhere. */
export async function send(looking = false) {
  if (outbox.running) return;
  outbox.running = true;
  clearTimeout(retry);
  try {
    if (looking && !unfinished().length) await look();
    while (unfinished().length) await carryOut(dispatch());
    recover();
  } catch (error) {
    stall(error);
  } finally {
    outbox.running = false;
    save();
    announce();
  }
}

async function look() {
  const changed = await sync();
  if (changed)
    tell(`The ledger or its queue was changed elsewhere. ${counted(changed, "row is", "rows are")} updated.`);
}

async function carryOut(batch) {
  if (!batch.length) return;
  save();
  const answer = await sent(batch[0]).catch((error) => {
    if (error.passing) throw error;
    return { error };
  });
  await sync(new Set(answer.error ? [] : idsOf(...batch)));
  if (answer.error) refuse(batch, answer.error);
  else finish(batch, answer);
  delete batch[0].request;
  save();
  recover();
  announce();
}

async function sent(job) {
  const { method, url, body, key } = job.request;
  if (!body?.receipt) return request(method, url, body, key);
  const [{ file } = {}, form] = [inMemory.get(job), new FormData()];
  if (!file) throw new Refused(400, { message: `${body.receipt} was not sent before the reload. Attach it again.` });
  form.append("file", file);
  form.append("version", body.version);
  return request(method, url, form);
}

function finish(batch, { commit, proposals, notes }) {
  const [job] = batch;
  for (const each of batch) Object.assign(each, { status: "done", commit });
  if (job.kind === "edit") carryApproval(job, proposals[0]);
  if (job.kind === "undo") restoreTheRest(job);
  if (notes.length) (job.kind === "approve" ? warn : tell)(notes.join("\n"));
}

/** Moves an approval typed right after an edit to the edit's result, unless the reviewer has a finding. */
function carryApproval(edit, result) {
  if (!result || result.findings.length) return;
  for (const later of unfinished()) {
    if (later.seen[result.id] === edit.request.body.version) later.seen[result.id] = result.version;
  }
}

/** Approves the rest of an undone commit again, because the undo was meant for only one of its approvals. */
function restoreTheRest(undo) {
  const commit = undo.undoes ?? jobWith(undo.of).commit;
  for (const job of jobs.filter((each) => each.commit === commit)) {
    job.commit = null;
    if (undo.undoes) job.undone = true;
    else if (!job.undone) job.status = "queued";
  }
}

function refuse(batch, error) {
  const ids = idsOf(...batch);
  if (batch.some((job) => idsOf(job).some((id) => isStale(job, id)))) {
    for (const job of batch) job.status = "queued"; // they are sent again, without the rows that have changed
    return;
  }
  for (const job of batch) drop(job);
  for (const later of unfinished().filter((job) => job.kind !== "undo")) {
    const mine = idsOf(later).filter((id) => ids.includes(id)); // these depended on the failed request
    for (const id of mine) delete later.seen[id];
    if (mine.length && !idsOf(later).length) drop(later);
  }
  if (jobWith(batch[0].of)) jobWith(batch[0].of).undone = false;
  const { reopen } = inMemory.get(batch[0]) ?? {};
  const back = () => {
    notice.remove();
    if (!reopen(error.message)) tell("That dialog has been used for another row since.");
  };
  const notice = warn(`That was not done. ${error.message}`, reopen && h("button", { click: back }, "Back to what you typed"));
}

function stall(error) {
  const kept = unfinished().length ? " Your decisions are kept in this tab, and will be sent again." : "";
  const remedy = error.signedOut
    ? h("a", { href: location.pathname }, "Sign in")
    : h("button", { click: () => send(true) }, "Try now");
  outbox.stalled?.remove();
  outbox.stalled = warn(error.message + kept, remedy);
  if (!error.signedOut) retry = setTimeout(() => send(true), pause);
  pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
}

function recover() {
  outbox.stalled?.remove();
  [outbox.stalled, pause] = [null, FIRST_PAUSE_MS];
}
