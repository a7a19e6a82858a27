"""Writes the waiting text that an approved bank line needs."""

from collections.abc import Sequence

from ledger_agents.service.backlog import Waiting
from ledger_agents.service.run import Outcome, Run
from ledger_agents.service.writing import require_second_person, write
from ledger_agents.store import queue
from ledger_agents.store.queue import Queued


def awaited_by(lines: Sequence[Queued], now: Waiting) -> list[Queued]:
    return [now.items[name] for name in dict.fromkeys(name for item in lines for name in item.proposal.awaits)]


def write_texts(run: Run, chosen: Sequence[Queued], now: Waiting) -> list[Outcome]:
    """Writes the chosen texts, and those that chosen lines await. Each goes in by itself, before any line."""
    texts = [item for item in chosen if item.proposal.action == "text"]
    named = {item.proposal.id for item in texts}
    along = [item.but(for_line=True) for item in awaited_by(chosen, now) if item.proposal.id not in named]
    # No text is written for a line that the actor may not approve.
    require_second_person(run.ledger.rules(), run.actor, [name for i in (*chosen, *along) for name in i.proposers])
    if along:
        with run.ledger.store.writing() as session:
            queue.put(session, run.ledger.main, along)
    outcomes = [write(run, [item], Waiting({}))[0] for item in (*texts, *along)]
    for item, outcome in zip(along, outcomes[len(texts) :], strict=True):
        result = f"was written as commit {outcome.commit}" if outcome.commit else "has a new finding, and still waits"
        run.notes.append(f"The text of proposal {item.proposal.id}, which a bank line needs, {result}.")
    return outcomes


def written_for_lines(run: Run, ids: Sequence[str]) -> set[str]:
    """Those texts that a line's approval has written. To approve them as well is no error."""
    found = queue.by_ids(run.ledger.store, run.ledger.main, ids)
    return {name for name, item in found.items() if item.for_line and item.status == "applied"}
