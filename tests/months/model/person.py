"""A person who knows the truth, and settles what waits with the service's own calls."""

from ledger_agents.service import approve as decide
from ledger_agents.service import review
from ledger_agents.service.answer import answer
from ledger_agents.service.edit import Edit, edit
from ledger_agents.store import statements
from tests.months.model import books

MOST_DECISIONS = 150


class Person:
    def __init__(self, month):
        self._month, self._behind = month, month.downloads.behind

    def open_lines(self):
        """The proposals for bank lines, questions first. The books' opening balances are right, and need none."""
        return sorted((each for each in self._month.proposals() if each.lines), key=lambda each: not each.question)

    def settle_all(self):
        for _ in range(MOST_DECISIONS):
            if not (waiting := self.open_lines()):
                return
            if waiting[0].question or not (plain := [each for each in waiting if self._is_plain(each, waiting)]):
                self.settle(waiting[0])
            else:
                self._approve(*plain)
            self._month.check_books()
        raise AssertionError(f"The queue never empties: {waiting[0]}")

    def settle(self, proposal):
        waiting = self.open_lines()
        if proposal.question:
            self.answer(proposal, self.true_answer(proposal))
        elif self._is_plain(proposal, waiting):
            self._approve(proposal)
        elif not any(each.question for each in waiting):  # an answer may be all that it takes
            self._put_right(proposal, waiting)

    def answer(self, proposal, given):
        self._tell(f"answer {given!r} to {proposal.question.text!r} of", proposal)
        answer(self._month.ledger, proposal.id, None, given, "ann")

    def true_answer(self, proposal):
        line, question, waiting = proposal.lines[0], proposal.question, self.open_lines()
        if "remove" in question.answers:
            return "remove" if self._is_gone(line) or self._is_outdated_copy(line, waiting) else "keep"
        movements = self._behind(line) & self._behind(question.other_line)
        holders = self._holders(line, proposal), self._holders(question.other_line, proposal)
        if movements and all(holders):
            return "same" if holders[0] & holders[1] else "different"
        # Nobody can tell twins apart, but anybody can count them.
        is_same = len(movements) == 1 or (movements and self._is_surplus(line, waiting, rejected=True))
        return "same" if is_same else "different"

    def reject(self, proposal):
        self._tell("reject", proposal)
        decide.reject(self._month.ledger, {proposal.id: None}, "ann")

    def _approve(self, *proposals):
        self._tell("approve", *proposals)
        decide.approve(self._month.ledger, {each.id: None for each in proposals}, "ann")

    def _is_plain(self, proposal, waiting):
        """Whether approving the proposal as it stands is right."""
        if proposal.action == "remove":
            return True
        if any(self._is_gone(line) or self._is_torn(line) for line in proposal.lines) or proposal.needs_account:
            return False
        if proposal.new_entry and any(self._typed(line) for line in proposal.lines):
            return False
        return self._corrects(proposal) or not any(self._is_surplus(line, waiting) for line in proposal.lines)

    def _put_right(self, proposal, waiting):
        """Deals with a line that was held without a question."""
        month, line = self._month, proposal.lines[0]
        if self._is_gone(line) or self._is_torn(line):
            self.reject(proposal)
        elif self._is_surplus(line, waiting):
            stale = [p for p in self._cleared(line) if p.amount != line.amount and self._is_current(line)]
            others = [p for p in waiting if self._behind(p.lines[0]) == self._behind(line)]
            if stale:
                month.story.append(f"delete the outdated {stale[0]}")
                month.rewrite(books.cut_out(month.text, stale[0].line)[0])
            else:
                worse = (p for p in others if p.lines[0].broken_off or not self._is_current(p.lines[0]))
                self.reject(next(worse, proposal))
        elif typed := self._typed(line):
            found = review.candidates_for(month.ledger, proposal.id)
            self._edit(proposal, match=[next(each.id for each in found if each.amount == typed[0].amount)])
        else:
            account = books.ACCOUNT_OF[next(iter(self._behind(line))).shop]
            self._edit(proposal, splits=[{"account": account, "amount": str(-line.amount)}])

    def _edit(self, proposal, **fields):
        self._tell(f"edit {fields} in", proposal)
        edit(self._month.ledger, proposal.id, None, Edit(**fields), "ann")

    def _corrects(self, proposal):
        """Whether the proposal changes a cleared posting, and so adds no line."""
        before = (p for change in proposal.changes if change.before for p in change.before.postings)
        return any(posting.marks and posting.account == proposal.lines[0].account for posting in before)

    def _holders(self, line, proposal):
        """The cardholders whose files list the line, as far as the database still has them."""
        store, main = self._month.ledger.store, self._month.ledger.main
        ids = review.find(self._month.ledger, proposal.id).statements
        own = [each.statement for each in statements.received(store, main, ids)]
        stored = [*own, *statements.near(store, main, own)]
        names = {each.file for each in stored if any(row.key == line.key for row in each.lines)}
        return {each.holder for each in self._month.downloads.files if each.name in names} - {None}

    def _is_gone(self, line):
        return not any(each.at(self._month.bank.now) for each in self._behind(line))

    def _is_torn(self, line):
        return not self._month.downloads.shown_as(line.account, line.date, line.amount, line.description)

    def _is_current(self, line):
        return any((now := each.at(self._month.bank.now)) and now.amount == line.amount for each in self._behind(line))

    def _is_outdated_copy(self, line, waiting):
        return len(self._behind(line)) == 1 and self._is_surplus(line, waiting)

    def _cleared(self, line):
        return [p for p in self._month.postings if p.date and self._month.behind(p) & self._behind(line)]

    def _typed(self, line):
        """The uncleared postings for the line's movement, if one more posting would be too many."""
        month, movements = self._month, self._behind(line)
        choices = [month.behind(posting) for posting in month.postings]
        is_full = books.unpaired([*choices, movements])
        return [p for p in month.postings if is_full and not p.date and month.behind(p) & movements]

    def _is_surplus(self, line, waiting, *, rejected=False):
        """Whether more lines have cleared or wait than the bank has listed movements of this look."""
        movements = self._behind(line)
        proposals = [*waiting, *(self._month.proposals("rejected") if rejected else ())]
        adding = [each for each in proposals if each.question or not self._corrects(each)]
        adding = [p for p in adding if not (p.question and "remove" in p.question.answers and p.question.entry)]
        count = sum(bool(self._behind(other) & movements) for each in adding for other in each.lines)
        return count + len(self._cleared(line)) > max(len(movements & self._month.handed_in), 1)

    def _tell(self, verb, *proposals):
        lines = [f"{p.action} {x.date} {x.description} {x.amount}" for p in proposals for x in p.lines]
        self._month.story.append(f"{verb} {lines}")
