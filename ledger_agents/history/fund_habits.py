"""Chooses the fund for a posting that a combined entry makes to the bank account as a whole."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property

from ledger_agents.domain.entries import Posting, Transaction
from ledger_agents.domain.funds import only_groups, reported
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.history.combined_funds import Combined, spread
from ledger_agents.history.postings import payee_of

LATEST = 6  # entries that decide a habit
FEWEST = 3  # entries that must agree before a fund is sure
Postings = tuple[Posting, ...]


class FundHabits:
    def __init__(self, combined: Combined, corrections: Sequence[Proposal] = ()) -> None:
        self._combined, self._books = combined, combined.written
        self._corrected = [entry for proposal in corrections if (entry := proposal.new_entry)]

    def placed(self, proposal: Proposal) -> Proposal:
        """Returns a proposal for combined books as one for the written books. It is sure only if its funds are."""
        if not self._combined.funded:
            return proposal
        changes, guessed = [], []
        for change in map(self._combined.as_written, proposal.changes):
            if isinstance(change.after, Transaction):
                placed = list(self._placed_postings(change, change.after))
                guessed += [postings[0].account for postings, is_sure in placed if not is_sure]
                change = change.replace(
                    after=change.after.replace(postings=tuple(x for postings, _ in placed for x in postings))
                )
            changes.append(change)
        if guessed:
            reason = f"{proposal.reason.rstrip('.')}. The fund {' and '.join(guessed)} is a guess"
            proposal = proposal.replace(sure=False, reason=reason)
        return proposal.replace(changes=tuple(changes))

    def _placed_postings(self, change: Change, entry: Transaction) -> Iterator[tuple[Postings, bool]]:
        """Yields the written postings that stand for each combined posting, and whether their funds are sure."""
        old = change.before.postings if isinstance(change.before, Transaction) else ()
        for index, posting in enumerate(entry.postings):
            stays = index < len(old) and old[index].account == posting.account
            if stays or posting.account not in self._combined.funded:
                yield (posting,), True
            else:
                yield self._by_habit(entry, posting, may_split=change.before is None)

    def _by_habit(self, entry: Transaction, posting: Posting, *, may_split: bool) -> tuple[Postings, bool]:
        usable = self._usable(entry, posting)
        for closeness, key in enumerate(self._keys(entry, posting)):
            latest = self._habits.get(key, [])[-LATEST:]
            if not (
                latest := [(postings, told) for postings, told in latest if all(x.account in usable for x in postings)]
            ):
                continue
            habits = [postings for postings, _ in (latest[-1:] if latest[-1][1] else latest)]
            is_habit = closeness < 2 and len(habits) >= FEWEST
            if may_split and closeness < 2 and len(habits[-1]) > 1 and _total(habits[-1]) == posting.number:
                return _split(posting, habits[-1]), is_habit and all(postings == habits[-1] for postings in habits)
            mains = Counter(
                max(postings, key=lambda part: part.number * posting.number).account for postings in habits[::-1]
            )
            is_sure = is_habit and len(mains) == 1 and all(len(postings) == 1 for postings in habits)
            return (posting.replace(account=mains.most_common(1)[0][0]),), is_sure or len(usable) == 1
        most_used = max(usable, key=lambda name: len(self._books.postings.get(name, ())))
        return (posting.replace(account=most_used),), len(usable) == 1

    def _usable(self, entry: Transaction, posting: Posting) -> list[str]:
        """Returns the funds that can take the posting, and the account itself if it is used or no fund can."""
        bank, accounts = posting.account, self._books.accounts
        funds = self._books.funds_of(bank)
        usable = [
            name for name in funds if accounts[name].is_open(entry.date) and accounts[name].takes(posting.currency)
        ]
        return usable if usable and only_groups(self._books, bank, funds) else [bank, *usable]

    def _keys(self, entry: Transaction, posting: Posting) -> list[Hashable]:
        """Returns the keys under which habits are kept, the closest first: payee and accounts, accounts, side."""
        side = posting.account, posting.currency, posting.number > 0
        others = frozenset(x.account for x in entry.postings if self._combined.banks.get(x.account) != posting.account)
        return [(side, others, payee_of(entry).casefold()), (side[:2], others), side]

    @cached_property
    def _habits(self) -> dict[Hashable, list[tuple[Postings, bool]]]:
        """Returns by key the funds' postings of earlier entries, and whether a person has just chosen them."""
        found = defaultdict(list)
        confirmed = [(entry, False) for entry in self._books.transactions if entry.flag != "!"]
        for bank in self._combined.funded:
            names = frozenset((bank, *self._books.funds_of(bank)))
            for entry, told in [*confirmed, *((entry, True) for entry in self._corrected)]:
                written = [entry.postings[index] for index in reported(entry, names)]
                if postings := tuple(Posting(posting.account, posting.number, posting.currency) for posting in written):
                    keys = self._keys(entry, Posting(bank, _total(postings), postings[0].currency))
                    for key in keys[:1] if told else keys:
                        found[key].append((postings, told))
        return dict(found)


def _total(postings: Postings) -> Decimal:
    return sum((posting.number for posting in postings), Decimal(0))


def _split(posting: Posting, postings: Postings) -> Postings:
    return tuple(spread(posting.replace(marks=()), posting, postings))
