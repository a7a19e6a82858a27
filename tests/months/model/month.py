"""One simulated month at the real service, and the promises that hold throughout."""

from collections import Counter

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.service.reconcile import reconcile
from ledger_agents.service.status import account_statuses
from ledger_agents.store import queue
from tests.months.model import books
from tests.months.model.bank import CARD, OPENING, Bank
from tests.months.model.downloads import Downloads


class Month:
    def __init__(self, office, seed):
        office.start(books.LEDGER)
        office.main.with_name("ledger-agents.yaml").write_text(books.RULES)
        self.office, self.bank = office, Bank(seed)
        self.downloads = Downloads(self.bank)
        self.handed_in = set()  # movements
        self.owed = set()  # those that no person has discarded or deleted since
        self.untraceable = set()  # movements that the files cannot tell from their twins
        self.may_repeat = set()  # see `Erring`
        self.story = []
        self._standings = []

    @property
    def ledger(self):
        return self.office.ledger

    @property
    def text(self):
        return self.office.main.read_text()

    @property
    def postings(self):
        return books.read(self.text)[0]

    def rewrite(self, text):
        """A hand edit. The person also deletes the assertions that it makes false."""
        self.office.main.write_text(books.without_failing_assertions(text))

    def hand_in(self, files, apply="sure"):
        self.story.append(f"hand in {files}, apply {apply}")
        before, sources = self.text, [Source(each.name, each.text.encode(), each.account) for each in files]
        try:
            reconcile(self.ledger, sources, apply, "ann")
        except Refusal:
            if self.text != before or not any(each.is_unreadable for each in files):
                raise
            return
        movements = {row.movement for each in files for row in each.rows}
        self.handed_in |= movements
        self.owed |= movements

    def delete_the_database(self):
        """A mark does not say whose card paid. Without a lasting id, the other holder's equal coffee looks like it."""
        self.story.append("delete the database")
        self.office.forget()
        if not all(each.name.endswith("-ids.ofx") for each in self.downloads.files if each.account == CARD):
            cleared = Counter(each for posting in self.postings if posting.date for each in self.behind(posting))
            self.untraceable |= {m for m, count in cleared.items() if m.account == CARD and count < len(m.twins)}
        self.write_off()

    def proposals(self, *statuses):
        """Those that wait, unless statuses are given."""
        self.office.waiting()  # plans again after a hand edit, as any look at the queue does
        return [i.proposal for i in queue.with_status(self.ledger.store, self.ledger.main, statuses or queue.OPEN)]

    def behind(self, posting):
        """The movements that a posting can stand for: by its mark, or by its amount if it has not cleared."""
        if posting.date:
            return self.downloads.shown_as(*posting[:4])
        return {
            each for each in self.bank.movements if each.account == posting.account and posting.amount in each.amounts
        }

    def doubles(self):
        postings = sorted(self.postings, key=lambda posting: not posting.date)
        extra = [postings[i] for i in books.unpaired([self.behind(posting) for posting in postings])]
        return [posting for posting in extra if not self.behind(posting) & self.may_repeat]

    def lost(self):
        """The owed movements that the bank still lists, and that are not cleared, waiting or rejected."""
        places = [self.behind(posting) for posting in self.postings if posting.date]
        lines = (line for proposal in self.proposals(*queue.OPEN, "rejected") for line in proposal.lines)
        places += [self.downloads.behind(line) for line in lines]
        owed = [each for each in self.bank.movements if each in self.owed and each.at(self.bank.now)]
        owed = [each for each in owed if each not in self.untraceable or each is each.twins[0]]
        return [owed[i] for i in books.unpaired([[i for i, p in enumerate(places) if each in p] for each in owed])]

    def write_off(self):
        """After a discard or a deletion, the lines that went with it are not owed until they are handed in again."""
        self.owed -= {twin for each in self.lost() for twin in each.twins}

    def rejected_without_statement(self, ids):
        """The movements of rejections that outlived the database. Reopened, they wait only once a file lists them."""
        items = queue.with_status(self.ledger.store, self.ledger.main, ["rejected"])
        lines = (line for i in items if i.proposal.id in ids and not i.statements for line in i.proposal.lines)
        return {each for line in lines for each in self.downloads.behind(line)}

    def check_books(self):
        errors = [error.message for error in books.read(self.text)[1]]
        assert not errors, f"The ledger does not load: {errors}"
        invented = [posting for posting in self.postings if not self.behind(posting)]
        assert not invented, f"The bank never showed {invented}"
        assert not self.doubles(), f"Doubled: {self.doubles()}"

    def check_nothing_is_lost(self):
        lost = self.lost()
        assert not lost, f"Lost: {lost}"

    def check_reconciled(self):
        """An account that is newly called reconciled has a posting for all that the bank's balance counts."""
        before = self._standings
        self._standings = [each.written for each in account_statuses(self.ledger)]
        for said in (each for each in self._standings if each.proved and each not in before):
            files = [f for f in self.downloads.files if (f.account, f.closing) == (said.account, said.bank_balance)]
            assert any(self._has_all(f.behind_closing) for f in files), f"Not reconciled: {said}"

    def _has_all(self, rows):
        places = [(posting.amount, self.behind(posting)) for posting in self.postings]
        fitting = [[i for i, (x, its) in enumerate(places) if x == row.amount and row.movement in its] for row in rows]
        return not books.unpaired(fitting)

    def _is_out_of_sight(self, posting, files):
        """Whether the bank took the line back where no file can show it: a table's days are only those of its rows."""

        def is_spanned(holder):
            its = (f for f in files if f.account == posting.account and f.holder in (None, holder))
            return any(f.name.endswith(".ofx") or f.rows[0].date <= posting.date <= f.rows[-1].date for f in its)

        return posting.date and not any(m.at(self.bank.now) or is_spanned(m.holder) for m in self.behind(posting))

    def check_last_word(self, files):
        for account in OPENING:
            ours = [p for p in self.postings if p.account == account and not self._is_out_of_sight(p, files)]
            missing = [version.amount for _, version in self.bank.listed(account)]
            for posting in ours:
                assert posting.date, f"Never cleared: {posting}"
                assert posting.amount in missing, f"Not the bank's last word: {posting}"
                missing.remove(posting.amount)
            excused = [m.versions[0].amount for m in self.untraceable if m.account == account and m is not m.twins[0]]
            assert not Counter(missing) - Counter(excused), f"Missing from {account} in the end: {missing}"
