"""Proposes corrections and removals for the seen lines, and words the questions about doubtful lines."""

from collections.abc import Collection
from dataclasses import dataclass, field

from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import DOUBTFUL_LINE, Action, Answer, Change, LineQuestion, Proposal
from ledger_agents.domain.record import short_id
from ledger_agents.domain.statement import Line
from ledger_agents.matching.identity.cleared_lines import ClearedLine
from ledger_agents.matching.identity.entry_changes import corrected, removed
from ledger_agents.matching.identity.seen_lines import SeenLine, SeenLines, wording

_REMEDY = "Answer the question. Approving takes the first answer."


@dataclass
class Consequences:
    proposals: list[Proposal] = field(default_factory=list)  # for lines that need no matching
    questions: dict[str, LineQuestion] = field(default_factory=dict)  # for lines that are matched as usual, by key


def hold_for(question: LineQuestion) -> Finding:
    return Finding(DOUBTFUL_LINE, "hold", question.text, _REMEDY)


def consequences(seen: SeenLines, droppers: Collection[str], dismissed: Collection[str]) -> Consequences:
    """`droppers` are the keys that this run's statements drop, and `dismissed` the ids of rejected proposals."""
    found = Consequences()
    asked: set[SeenLine] = set()
    for line in seen.lines:
        if line.dropped and line.dropped.key not in dismissed and (line.is_active or line.key in droppers):
            asked.add(line)
            _ask_if_dropped(line, found)
    for line in seen.lines:
        other = seen.live(line.repeats.key) if line.repeats else None
        # A statement that lists both shows that they are two.
        if other and line.is_live and not other.is_withdrawn and line.listed_by.isdisjoint(other.listed_by):
            _ask_if_repeated(line, other, asked, found)
    for line in seen.lines:
        if line.cleared and line.is_active and line.needs_correction and line not in asked:
            name = short_id(["corrected", line.key, wording(line.line)])
            if name not in dismissed:
                found.proposals.append(_correction(name, line.as_line(), line.cleared))
    return found


def _ask_if_dropped(seen: SeenLine, found: Consequences) -> None:
    assert seen.dropped
    line, cleared, is_likely = seen.as_line(), seen.cleared, seen.dropped.chance > 0.5
    if not cleared and not seen.is_open:
        return
    answers: tuple[Answer, ...] = ("remove", "keep") if is_likely else ("keep", "remove")
    text = f"A later statement of these days does not list {_named(line)}. Did the bank take it back?"
    question = None if seen.is_withdrawn else LineQuestion(seen.dropped.key, text, answers, entry=_entry_of(seen))
    if is_likely or seen.is_withdrawn:
        reason = "The bank no longer lists this line" if question else "The bank took this line back"
        changes = removed(cleared) if cleared else ()
        found.proposals.append(_proposal(seen.dropped.key, "remove", line, changes, reason, question))
    elif cleared:
        reason = "Cleared earlier, and probably just left out of the later statement"
        found.proposals.append(_proposal(seen.dropped.key, "known", line, (), reason, question))
    elif question:
        found.questions[seen.key] = question


def _ask_if_repeated(later: SeenLine, earlier: SeenLine, asked: set[SeenLine], found: Consequences) -> None:
    """The question holds the line that would be left out. The other is a real line under either answer."""
    assert later.repeats
    is_likely = later.repeats.chance > 0.5
    replaces = is_likely and earlier.is_open and (later.corrects_that or later.cleared is not None)
    subject, other = (earlier, later) if replaces else (later, earlier)
    if not subject.is_open or subject in asked:
        return
    asked.add(subject)
    line, other_line = subject.as_line(), other.as_line()
    answers: tuple[Answer, ...] = ("same", "different") if is_likely else ("different", "same")
    question = LineQuestion(later.key, _repeat_text(line, other), answers, other_line, _entry_of(other))
    if not is_likely:
        found.questions[subject.key] = question
    elif other.cleared and later.corrects_that and not replaces and other not in asked:
        asked.add(other)
        found.proposals.append(_correction(subject.key, line, other.cleared, question))
    else:
        verb = "was replaced by" if replaces and later.corrects_that else "repeats"
        reason = f"It probably {verb} {_named(other_line)}"
        found.proposals.append(_proposal(subject.key, "known", line, (), reason, question))


def _repeat_text(line: Line, other: SeenLine) -> str:
    state = "has cleared" if other.cleared else "was rejected" if other.is_rejected else "waits"
    differences = _differences(other.line, line)
    if differences:
        evidence = f"It has another {_listed(differences)}, and neither statement lists both."
    elif line.bank_id and other.line.bank_id and line.bank_id != other.line.bank_id:
        evidence = "It has another id, but some banks number each download afresh."
    else:
        evidence = "It looks the same, but too little else shows that this statement lists that line again."
    return f"Is this the same line as {_named(other.line)}, which {state}? {evidence}"


def _correction(name: str, line: Line, cleared: ClearedLine, question: LineQuestion | None = None) -> Proposal:
    was, entry = cleared.line, cleared.postings[0].entry
    differences = _differences(was, line) or ["id"]
    reason = f"The bank {'probably ' if question else ''}gives another {_listed(differences)} for {_named(was)}"
    changes = corrected(cleared, line)
    proposal = _proposal(name, "amend", line, changes or (), reason, question)
    if changes is None:
        message = f"The bank now has {line.amount:f} for {entry}, which cannot take up the difference."
        finding = Finding("cannot-amend", "block", message, "Change the entry's amounts in the ledger.", str(entry))
        return proposal.replace(findings=(finding,))
    # A new amount has to go to one of the entry's other postings, and that is a guess.
    return proposal.replace(sure=question is None and was.amount == line.amount)


def _proposal(
    name: str, action: Action, line: Line, changes: tuple[Change, ...], reason: str, question: LineQuestion | None
) -> Proposal:
    return Proposal(name, action, (line,), changes, reason, confidence=0.5 if question else 1.0, question=question)


def _entry_of(seen: SeenLine) -> Transaction | None:
    return seen.cleared.postings[0].entry if seen.cleared else None


def _differences(one: Line, other: Line) -> list[str]:
    fields = {"amount": "amount", "date": "date", "text": "description"}
    return [word for word, name in fields.items() if getattr(one, name) != getattr(other, name)]


def _listed(words: list[str]) -> str:
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


def _named(line: Line) -> str:
    return f'{line.date} "{line.description}" {line.amount:f}' if line.description else f"{line.date} {line.amount:f}"
