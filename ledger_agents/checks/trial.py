"""Judges a draft by what its trial load shows: the intended entries appear, and nothing else moves."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ledger_agents.checks import assertions, load_errors
from ledger_agents.checks import limits as floors
from ledger_agents.checks import side_effects as moves
from ledger_agents.checks.levels import about, block, graded
from ledger_agents.checks.limits import check_lock, only_clears
from ledger_agents.checks.trial_differences import Charge, Trial, differing, heading, paired, unmatched
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Entry
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change
from ledger_agents.domain.rules import Rules
from ledger_agents.rules_file.load import complete

_LOOK_AROUND = "Look for an open quote, pushtag or pushmeta where it would go in the ledger."


def verify(changes: Sequence[Change], before: Books, after: Books, rules: Rules) -> dict[str, list[Finding]]:
    """The findings by the owners to blame. A change that has no owners answers as ""."""
    trial = Trial(changes, before, after, complete(rules), *_written_differences(before, after))
    found = defaultdict(list)
    for finding, culprits in [*_settings(trial), *_intent(trial), *_consequences(trial)]:
        for owner in {owner for change in culprits or changes for owner in change.owners or ("",)}:
            found[owner].append(finding)
    return {owner: kept for owner, findings in found.items() if (kept := graded(findings, trial.rules))}


def verify_undo(before: Books, after: Books, rules: Rules) -> list[Finding]:
    """Judges taking a commit back: `before` holds the commit, and `after` does not."""
    gone, came = _written_differences(before, after)
    pairs, gone, came = paired(gone, came, heading)
    rebooked = [pair for pair in pairs if moves.is_rebooked(*pair)]
    changes = [Change(*pair) for pair in pairs if pair not in rebooked and not only_clears(pair[1], pair[0])]
    changes += [Change(None, entry) for entry in came]
    changes += [Change(entry, None) for entry in gone]

    trial = Trial(changes, before, after, complete(rules), gone, came)
    findings = [f for c in changes for f in about(c.before or c.entry, check_lock(c.entry, rules))]
    findings += [finding for pair in rebooked for finding, _ in moves.rebooking(trial, *pair)]
    findings += [finding for finding, _ in _consequences(trial)]
    return graded(findings, trial.rules)


def _written_differences(before: Books, after: Books) -> tuple[list[Entry], list[Entry]]:
    gone, came = differing(before.transactions, after.transactions)
    lost, added = differing(*([d for d in books.directives if d.file] for books in (before, after)))
    return [*gone, *lost], [*came, *added]


def _consequences(trial: Trial) -> Iterator[Charge]:
    yield from load_errors.check(trial)
    yield from assertions.check(trial)
    yield from moves.check_pads(trial)
    yield from moves.check_plugins_work(trial)
    yield from floors.check(trial)


def _settings(trial: Trial) -> Iterator[Charge]:
    before, after = trial.before, trial.after
    if before.options.replace(includes=()) != after.options.replace(includes=()):
        yield block("unintended-change", "The ledger's options or plugins would change.", "Change them by hand."), ()
    filled = {entry.file for entry in trial.came}
    for path in sorted(before.files.keys() ^ after.files.keys()):
        if path in before.files or path not in filled:
            message = f"{path} would {'leave' if path in before.files else 'join'} the ledger."
            yield block("unintended-change", message, "Change the ledger's includes by hand."), ()


def _intent(trial: Trial) -> Iterator[Charge]:
    """The load differs by exactly the changes."""
    olds = [change.before for change in trial.changes if change.before]
    news = [change.after for change in trial.changes if change.after]
    # An entry that one change takes away and another brings shows in neither load's difference.
    surplus, missing = unmatched([*trial.came, *olds], [*trial.gone, *news], key=lambda entry: entry.content())
    intended = {id(entry): change for change in trial.changes for entry in (change.before, change.after)}
    failed = {heading(entry) for entry in [*missing, *surplus] if id(entry) in intended}
    for change in (intended[id(entry)] for entry in [*missing, *surplus] if id(entry) in intended):
        finding = block("unintended-change", "The ledger would not show this entry as it is proposed.", _LOOK_AROUND)
        yield about(change.before or change.entry, [finding])[0], [change]

    gone = [entry for entry in missing if id(entry) not in intended and heading(entry) not in failed]
    came = [entry for entry in surplus if id(entry) not in intended and heading(entry) not in failed]
    pairs, gone, came = paired(gone, came, heading)
    for old, new in pairs:
        yield from moves.rebooking(trial, old, new) if moves.is_rebooked(old, new) else _stray(trial, old, "change")
    for entries, verb in ((gone, "vanish"), (came, "appear")):
        for entry in entries:
            yield from _stray(trial, entry, verb)


def _stray(trial: Trial, entry: Entry, verb: str) -> Iterator[Charge]:
    finding = block("unintended-change", f"An entry that is not part of the proposal would {verb}.", _LOOK_AROUND)
    yield about(entry, [finding])[0], trial.sharing_lots(entry)
