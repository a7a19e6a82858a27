"""Checks a draft by its trial load: the intended entries appear, and nothing else moves."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ledger_agents.checks import assertions, load_errors, lots, min_balance, side_effects
from ledger_agents.checks.levels import about, block, graded
from ledger_agents.checks.locked_period import check_lock, only_clears
from ledger_agents.checks.trial_differences import Blame, Trial, differing, heading, paired, unmatched
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Entry, Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.lots import PostingPrice
from ledger_agents.domain.proposal import Change
from ledger_agents.domain.rules import Rules
from ledger_agents.rules_file.load import complete

_LOOK_AROUND = "Look for an open quote, pushtag or pushmeta where it would go in the ledger."

CONSEQUENCE_CHECKS = (
    load_errors.check,
    assertions.check,
    lots.check,
    side_effects.check_pads,
    side_effects.check_plugin_changes,
    min_balance.check,
)
"""The checks on the trial load of every draft and every undo."""


def verify(changes: Sequence[Change], before: Books, after: Books, rules: Rules) -> dict[str, list[Finding]]:
    """Returns the findings by the id of each proposal that caused them, or by "" for a change with no proposal."""
    trial = Trial(changes, before, after, complete(rules), *_written_differences(before, after))
    found = defaultdict(list)
    for finding, causes in [
        blame for check in (_settings, _intent, _prices_of_lots, *CONSEQUENCE_CHECKS) for blame in check(trial)
    ]:
        for owner in {owner for change in causes or changes for owner in change.owners or ("",)}:
            found[owner].append(finding)
    return {owner: kept for owner, findings in found.items() if (kept := graded(findings, trial.rules))}


def verify_undo(before: Books, after: Books, rules: Rules) -> list[Finding]:
    """Returns the findings on taking a commit back: `before` holds the commit, and `after` does not."""
    gone, came = _written_differences(before, after)
    pairs, gone, came = paired(gone, came, heading)
    rebooked = [pair for pair in pairs if side_effects.is_rebooked(*pair)]
    changes = [Change(*pair) for pair in pairs if pair not in rebooked and not only_clears(pair[1], pair[0])]
    changes += [Change(None, entry) for entry in came]
    changes += [Change(entry, None) for entry in gone]

    trial = Trial(changes, before, after, complete(rules), gone, came)
    findings = [f for c in changes for f in about(c.before or c.entry, check_lock(c.entry, rules))]
    findings += [finding for pair in rebooked for finding, _ in side_effects.rebooking(trial, *pair)]
    findings += [finding for check in CONSEQUENCE_CHECKS for finding, _ in check(trial)]
    return graded(findings, trial.rules)


def _written_differences(before: Books, after: Books) -> tuple[list[Entry], list[Entry]]:
    gone, came = differing(before.transactions, after.transactions)
    lost, added = differing(*([d for d in books.directives if d.file] for books in (before, after)))
    return [*gone, *lost], [*came, *added]


def _settings(trial: Trial) -> Iterator[Blame]:
    """Blocks a change to the ledger's options, plugins or included files."""
    before, after = trial.before, trial.after
    if before.options.replace(includes=()) != after.options.replace(includes=()):
        yield block("unintended-change", "The ledger's options or plugins would change.", "Change them by hand."), ()
    filled, emptied = ({entry.file for entry in entries} for entries in (trial.came, trial.gone))
    emptied &= {change.before.file for change in trial.changes if change.before and not change.after}
    for path in sorted(before.files.keys() ^ after.files.keys()):
        if path not in (emptied if path in before.files else filled):
            message = f"{path} would {'leave' if path in before.files else 'join'} the ledger."
            yield block("unintended-change", message, "Change the ledger's includes by hand."), ()


def _intent(trial: Trial) -> Iterator[Blame]:
    """Blocks every difference between the two loads that is not exactly a proposed change."""
    changes = [c for c in trial.changes if not (c.before and c.after and c.before.content() == c.after.content())]
    olds = [change.before for change in changes if change.before]
    news = [change.after for change in changes if change.after]
    # An entry that one change takes away and another brings shows in neither load's difference.
    surplus, missing = unmatched([*trial.came, *olds], [*trial.gone, *news], key=lambda entry: entry.content())
    intended = {id(entry): change for change in changes for entry in (change.before, change.after)}
    failed = {heading(entry) for entry in [*missing, *surplus] if id(entry) in intended}
    for change in (intended[id(entry)] for entry in [*missing, *surplus] if id(entry) in intended):
        finding = block("unintended-change", "The ledger would not show this entry as it is proposed.", _LOOK_AROUND)
        yield about(change.before or change.entry, [finding])[0], [change]

    gone = [entry for entry in missing if id(entry) not in intended and heading(entry) not in failed]
    came = [entry for entry in surplus if id(entry) not in intended and heading(entry) not in failed]
    pairs, gone, came = paired(gone, came, heading)
    for old, new in pairs:
        yield from (
            side_effects.rebooking(trial, old, new)
            if side_effects.is_rebooked(old, new)
            else _unintended(trial, old, "change")
        )
    for entries, verb in ((gone, "vanish"), (came, "appear")):
        for entry in entries:
            yield from _unintended(trial, entry, verb)


def _unintended(trial: Trial, entry: Entry, verb: str) -> Iterator[Blame]:
    finding = block("unintended-change", f"An entry that is not part of the proposal would {verb}.", _LOOK_AROUND)
    yield about(entry, [finding])[0], trial.sharing_lots(entry)


def _prices_of_lots(trial: Trial) -> Iterator[Blame]:
    """Checks the prices that changes give to postings at cost. No weight shows such a price, so `_intent` cannot."""
    loaded: dict[Entry, set[tuple[PostingPrice, ...]]] = defaultdict(set)
    for entry in trial.came:
        if isinstance(entry, Transaction) and any(posting.lot for posting in entry.postings):
            loaded[entry.content()].add(_lot_prices(entry))
    for change in trial.changes:
        prices = _lot_prices(change.after)
        if not prices or prices == _lot_prices(change.before):
            continue
        content = change.entry.content()
        if content in loaded and prices not in loaded[content]:  # `_intent` reports an entry that is not there
            finding = block("unintended-change", "The ledger would not show the proposed price.", _LOOK_AROUND)
            yield about(change.entry, [finding])[0], [change]


def _lot_prices(entry: Entry | None) -> tuple[PostingPrice, ...]:
    postings = entry.postings if isinstance(entry, Transaction) else ()
    return tuple(posting.price for posting in postings if posting.lot and posting.price)
