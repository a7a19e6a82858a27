"""Chooses between candidate readings: by the file's arithmetic, then by the ledger, then by known headers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ledger_agents.statements.balances import with_finding
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.ledger_evidence import SAMPLE
from ledger_agents.statements.parsed import Assessment, Parsed, SkippedRow
from ledger_agents.statements.scoring.candidate import Candidate
from ledger_agents.statements.scoring.passed_over import without_passed_over
from ledger_agents.statements.scoring.score import Score, score
from ledger_agents.statements.scoring.stray_figures import may_not_add_up, stray_figures
from ledger_agents.statements.text import excerpt

_CLEAR_LEAD = 3
_ENOUGH_IN_LEDGER = 3  # lines; fewer may be there by chance


def choose(candidates: Iterable[Candidate], context: FileContext) -> Parsed:
    """Returns the best candidate's reading with its `Assessment`, or refuses the file. Of equals, the first wins.

    There must be a candidate. Balances that do not add up are reported later, by `balances.py`, as for every format.
    """
    return reading_of(best_scores(candidates, context), context)


def reading_of(equals: Sequence[Score], context: FileContext) -> Parsed:
    """Returns the reading of the first of the `best_scores`, with its assessment."""
    best, rivals = equals[0], equals[1:]
    if best.unexplained and not best.proved:
        other = best.unexplained[0]
        problem = f'has an amount in {other.place} that is no line, balance or total: "{excerpt(other.text)}"'
        raise context.refusal(problem, "Download the statement in another format.")
    if rivals and all(each.candidate.answer for each in equals):
        labels = {each.candidate.answer: each.candidate.how for each in equals}
        context.ask_about_columns("Which column holds the amounts that moved the account?", labels)
    statements = list(best.candidate.parsed.statements)
    for index, problem in best.wrong_totals:
        statements[index] = with_finding(statements[index], problem)
    assessment = _assessment(best, bool(rivals), context)
    return replace(best.candidate.parsed, statements=tuple(statements), assessments=(assessment,))


def best_scores(candidates: Iterable[Candidate], context: FileContext) -> list[Score]:
    """Returns the score of the best candidate, and of each that reads other lines and is as good."""
    scores = [_scored(candidate, context.name) for candidate in candidates]
    top = max(each.rank for each in scores)
    equals = _distinct([each for each in scores if each.rank == top])
    return _by_ledger(equals, context) or _by_headers(equals)


def _scored(candidate: Candidate, file: str) -> Score:
    """Returns the score of the candidate without the rows that its running balance passes over."""
    results = [without_passed_over(statement, file) for statement in candidate.parsed.statements]
    passed = [line for _, lines in results for line in lines]
    skipped = (*candidate.parsed.skipped, *(SkippedRow.of(line, "pending") for line in passed))
    parsed = replace(candidate.parsed, statements=tuple(statement for statement, _ in results), skipped=skipped)
    result = score(replace(candidate, parsed=parsed))
    # A refund also repeats the balance before it, if the row of its payment is missing.
    result.complete &= all(line.balance is None for line in passed)
    return result


def _distinct(scores: Sequence[Score]) -> list[Score]:
    """Returns a single score for each set of dates and amounts: the score with the best headers."""
    if len(scores) == 1:
        return list(scores)
    found: dict[object, Score] = {}
    for each in sorted(scores, key=lambda each: -each.candidate.headers):
        found.setdefault(tuple((line.date, line.amount) for line in each.candidate.parsed.lines), each)
    return list(found.values())


def _by_ledger(scores: Sequence[Score], context: FileContext) -> list[Score]:
    """Returns the score of the only reading that the ledger has clearly the most lines of, if there is such a one."""
    if len(scores) == 1:
        return []
    counted = sorted(((_in_ledger(each, context), each) for each in scores), key=lambda pair: -pair[0])
    (most, best), (second, _) = counted[:2]
    needed = 1 if len(best.candidate.parsed.lines) <= 2 else 2
    return [best] if most >= max(needed, _CLEAR_LEAD * second) else []


def _in_ledger(each: Score, context: FileContext) -> int:
    return context.file.in_ledger(each.candidate.parsed) if context.file.in_ledger else 0


def _by_headers(scores: Sequence[Score]) -> list[Score]:
    top = max(each.candidate.headers for each in scores)
    return [each for each in scores if each.candidate.headers == top]


def _assessment(best: Score, has_rivals: bool, context: FileContext) -> Assessment:
    candidate, evidence = best.candidate, ", and ".join(best.evidence)
    guesses = [guess.text for guess in candidate.guesses if not (guess.about_money and best.shows_columns)]
    guesses += ["another reading fits as well"] if has_rivals else []
    strays = stray_figures(candidate)
    if doubted := may_not_add_up(best, strays):
        guesses.append(f"the lines do not lead to {doubted.amount} in {doubted.place}, which may be a balance or total")
    result = Assessment("held", "; ".join(guesses), candidate.how, unchecked=frozenset(best.unchecked))
    if guesses:
        # The ledger may have the lines of a reading that lacks some, or dates them a little wrongly.
        only_columns = not has_rivals and not doubted and all(guess.about_money for guess in candidate.guesses)
        if not only_columns or _in_ledger(best, context) < max(
            _ENOUGH_IN_LEDGER, min(len(candidate.parsed.lines), SAMPLE) / 2
        ):
            return replace(result, confirmable=True)
        evidence = evidence or "the ledger has most of the lines"
    if best.failed:
        return replace(result, reason="its figures do not add up")
    if best.proved and strays:
        reason = f"{evidence}, but nothing bears out {strays[0].amount} in {strays[0].place}"
        return replace(result, outcome="plain", reason=reason)
    return replace(result, outcome="proved" if best.proved else "plain", reason=evidence or "every column is known")
