"""Proposes what to do with the lines, opening lots and prices of one brokerage account."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal

from ledger_agents.domain.books import KINDS, Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.dependencies import booking_order
from ledger_agents.domain.entries import Directive, Document, Open, Posting, Price, Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change, Proposal, Suggestion
from ledger_agents.domain.record import short_id
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Line, Statement, period_of
from ledger_agents.domain.trades import NEW_SECURITY, ZERO, Security, trimmed
from ledger_agents.investments.booking import GIVE_COST, Booking, CannotBookError
from ledger_agents.investments.habits import Choice, Habits
from ledger_agents.investments.held_lots import HeldLots
from ledger_agents.investments.holdings import positions_day, securities_in, units_by_symbol, with_positions
from ledger_agents.investments.securities import Securities
from ledger_agents.investments.typed import TypedTrades

_MOST_SALES_SHOWN = 5
_GUESS = 0.6


class TradePlan:
    def __init__(
        self, statements: Sequence[Statement], books: Books, rules: Rules, edits: Mapping[str, Proposal], equity: str
    ) -> None:
        """`edits` has people's edits by proposal id, and `equity` is the account for opening lots."""
        self._statements, self._books, self._edits, self._equity = statements, books, edits, equity
        self._cash, self._currency = statements[0].account, statements[0].currency
        self.habits = Habits(books, self._cash)
        self._securities = Securities(books, securities_in(statements))
        self._named = {self._securities.symbol(security): security for security in securities_in(statements)}
        # New accounts open with the cash account, so that an older statement can follow.
        opened = books.accounts[self._cash].opened
        self._opened = max(opened, shifted(rules.locked_through or dt.date.min, 1))
        self._start = max(opened, shifted(min(period_of(statement)[0] for statement in statements), -1))
        self._lots = HeldLots(self.habits)
        self._unsettled: dict[str, str] = {}  # by commodity: a proposal that waits, and leaves its lots in doubt

    def symbol_of(self, line: Line) -> str:
        return self._securities.symbol(line.trade.security) if line.trade and line.trade.security else ""

    def proposals(self, lines: Sequence[Line], income: Sequence[Line], dismissed: Collection[str]) -> list[Proposal]:
        """Returns proposals for the lines that move units, for opening lots and for prices.

        A line of `income` is included only where it was typed as one entry with its reinvestment.
        `dismissed` has the ids of rejected proposals.
        """
        typed = TypedTrades(self.habits, self._books.transactions, self.symbol_of)
        apart = {name for name, edit in self._edits.items() if edit.unmatched}
        matches = list(typed.matches([line for line in lines if line.key not in apart], income))
        matched = {line.key for proposal in matches for line in proposal.lines}
        by_hand = {
            p.lines[0].key: p for p in self._edits.values() if p.lots_by_hand and p.lines[0].account == self._cash
        }
        new = [*(line for line in lines if line.key not in matched), *(p.lines[0] for p in by_hand.values())]
        new.sort(key=booking_order)
        found = [*self._opening_lots(new, dismissed), *matches]
        for line in new:
            if (own := by_hand.get(line.key)) and own.new_entry:  # it stands as typed, and later sales see its lots
                for posting in own.new_entry.postings:
                    self._lots.on((posting.account, posting.currency), line.date)
                self._lots.record(own.id, own.new_entry)
                continue
            finding = None if line.key in apart else typed.near_miss(line)
            found.append(self._waiting(line, finding) if finding else self._booked(line))
        return [*self._with_gains_freed([*map(self._as_edited, found)]), *self._prices()]

    def for_cash(self, usual: Proposal) -> Proposal:
        """Returns the proposal for a line that moves only cash. `usual` is the categoriser's, which may stand."""
        line = usual.lines[0]
        assert line.trade
        if usual.sure and (usual.confidence == 1 or not line.trade.security):  # a rule has full confidence
            return usual
        if line.trade.kind != "deposit":
            return self._booked(line)
        entry, learnt = usual.new_entry, self.habits.learnt("deposit" if line.amount > 0 else "withdrawal")
        learnt = learnt or self.habits.learnt("deposit")
        chosen = usual.suggestions[0].account if usual.suggestions else ""
        if entry and not learnt and self.habits.is_for_trades(chosen):
            return usual.with_entry(entry.replace(postings=entry.postings[:1])).replace(
                reason="Nothing in the ledger shows the other side of this account's transfers",
                confidence=0.0,
                suggestions=tuple(each for each in usual.suggestions if not self.habits.is_for_trades(each.account)),
                needs_account=True,
            )
        if not entry or not learnt or (chosen and not self.habits.is_for_trades(chosen) and usual.confidence > _GUESS):
            return usual
        reason = f"This account's earlier transfers were with {learnt.account}"
        postings = entry.postings[0], Posting(learnt.account, -line.amount, line.currency)
        others = [each for each in usual.suggestions if each.account != learnt.account][:2]
        return usual.with_entry(entry.replace(postings=postings)).replace(
            reason=reason,
            confidence=_GUESS,
            suggestions=(Suggestion(learnt.account, _GUESS, reason), *others),
            needs_account=False,
        )

    def _with_gains_freed(self, proposals: list[Proposal]) -> list[Proposal]:
        """Returns the proposals. The first that is dated before a written sale also lets that sale's gain change."""
        by_id = {proposal.id: proposal for proposal in proposals}
        for names, changes in self._lots.freed_gains():
            if not (names := [name for name in names if name in by_id]):
                continue
            first, days = by_id[names[0]], ", ".join(str(change.entry.date) for change in changes[:_MOST_SALES_SHOWN])
            reason = f"{first.reason}. Later sales ({days}) take other lots, so their gains are left to Beancount"
            by_id[first.id] = first.replace(changes=(*first.changes, *changes), reason=reason)
            for name in names[1:]:
                by_id[name] = by_id[name].replace(needs=tuple(sorted({*by_id[name].needs, first.id})))
        return list(by_id.values())

    def _booked(self, line: Line) -> Proposal:
        trade, symbol, edit = line.trade, self.symbol_of(line), self._edits.get(line.key)
        assert trade
        if (trade.kind == "split" or (trade.units < 0 and trade.kind != "other")) and symbol in self._unsettled:
            message = f"The lots of {symbol} are not known until {self._unsettled[symbol]} is settled."
            return self._waiting(line, Finding("needs-earlier", "hold", message, "Complete or reject that first."))
        holding = self.habits.holding(symbol, trade.source) if symbol and not trade.moves_cash_only else None
        if holding and edit and edit.given_account and trade.kind != "transfer":
            holding = Choice(edit.given_account, True)
        lots = self._lots.on((holding.account, symbol), line.date) if holding else {}
        booking = Booking(line, trade, symbol, self.habits, lots, holding, edit.given_lot if edit else None)
        try:
            booking.book()
        except CannotBookError as error:
            return self._waiting(line, error.finding)
        postings = booking.postings
        if trade.kind == "transfer":
            if not edit or not edit.given_account:
                remedy = "Choose the account on the other side, or type the transfer in the ledger."
                return self._waiting(line, Finding("cannot-book", "hold", f"{booking.reason}.", remedy))
            postings = [*postings, *self._other_side(postings[1:], edit.given_account)]
        entry = Transaction(line.date, "*", "", line.description, tuple(postings))
        changes, findings = self._with_declarations(entry, trade.security)
        return Proposal(
            line.key,
            "new",
            (line,),
            changes,
            booking.reason,
            sure=booking.sure,
            confidence=0.99 if booking.sure else _GUESS,
            findings=(*booking.findings, *findings),
            needs=self._lots.record(line.key, entry),
        )

    def _other_side(self, moved: Sequence[Posting], account: str) -> list[Posting]:
        """Returns the other side of a transfer: the same lots in an account of the user's, or else their cost."""
        if self._books.is_own(account) and moved[0].number < 0:
            return [Posting(account, -p.number, p.currency).with_lot(p.lot) for p in moved if p.lot]
        weights = [posting.weight for posting in moved if posting.weight]
        return [Posting(account, -round(sum((weight.number for weight in weights), ZERO), 2), weights[0].currency)]

    def _waiting(self, line: Line, finding: Finding) -> Proposal:
        if line.moves_units:
            self._unsettled.setdefault(self.symbol_of(line), f"the line of {line.date} ({line.key})")
        cash = Posting(line.account, line.amount, line.currency, (line.mark(),))
        changes = (Change(None, Transaction(line.date, "*", "", line.description, (cash,))),)
        return Proposal(line.key, "new", (line,), changes, "Not booked yet", findings=(finding,), needs_account=True)

    def _as_edited(self, proposal: Proposal) -> Proposal:
        """Returns the proposal with a person's words and answers. Its lots are always worked out afresh."""
        if not (edit := self._edits.get(proposal.id)) or not proposal.books_lots:
            return proposal
        if (entry := proposal.new_entry) and (said := edit.new_entry):
            words = {name: getattr(said, name) for name in ("payee", "narration", "tags", "meta")}
            proposal = proposal.with_entry(entry.replace(**words))
        receipts = [change for change in edit.changes if isinstance(change.after, Document)]
        proposal = proposal.replace(changes=(*proposal.changes, *receipts))
        kept = ("attachments", "edited_by", "unmatched", "given_lot", "given_account")
        return proposal.replace(sure=False, **{name: getattr(edit, name) for name in kept})

    def _with_declarations(
        self, entry: Transaction, security: Security | None
    ) -> tuple[tuple[Change, ...], tuple[Finding, ...]]:
        """Returns the entry's change with those that open its new accounts, and a finding if there are any."""
        new: list[Directive] = []
        for account, posting in {posting.account: posting for posting in entry.postings}.items():
            if account not in self._books.accounts and not any(
                account == e.given_account for e in self._edits.values()
            ):
                currencies, method = self.habits.opening(account, posting.currency) if posting.lot else ((), "")
                new.append(Open(self._opened, account, currencies, method))
        if security and any(posting.lot for posting in entry.postings):
            new += filter(None, [self._securities.declaration(security, self._opened)])
        said = [f"It opens {each.account}." for each in new if isinstance(each, Open)]
        symbol = self._securities.symbol(security) if security else ""
        if symbol and symbol not in self._securities.known:
            said.insert(0, f"{symbol} is new to the ledger.")
        remedy = "Approve it if that is right. If you hold it under another name, give that commodity its `isin`."
        finding = Finding(NEW_SECURITY, "hold", " ".join(said), remedy)
        return tuple(Change(None, each) for each in (entry, *new)), (finding,) * bool(said)

    def _opening_lots(self, lines: Sequence[Line], dismissed: Collection[str]) -> Iterator[Proposal]:
        """Yields a proposal for each security that was held before the statements, and that the books lack."""
        last = with_positions(self._statements)
        listed = units_by_symbol(last, self._securities) if last else {}
        running: dict[str, Decimal] = defaultdict(Decimal)
        lacking: dict[str, Decimal] = defaultdict(Decimal)
        for line in (line for line in lines if line.trade and line.trade.security):
            assert line.trade
            symbol = self.symbol_of(line)
            if not last or line.date <= positions_day(last):
                running[symbol] += line.trade.units
            if line.trade.kind != "other":
                lacking[symbol] = max(lacking[symbol], -running[symbol])
        for symbol, security in self._named.items():
            account = self.habits.holding(symbol).account
            units = listed.get(symbol, ZERO) - running[symbol] if last else lacking[symbol]
            dated = [e.date for e, i in self._books.postings.get(account, ()) if e.postings[i].currency == symbol]
            if dated and last:
                units -= self._books.balance(account, symbol, shifted(positions_day(last), 1))
            if units > 0 and (not dated or (last and dated[0] > self._start)):
                proposal = self._opening_lot(account, symbol, security, trimmed(units))
                if proposal.needs_account and proposal.id not in dismissed:
                    self._unsettled[symbol] = f"its opening lot ({proposal.id})"
                yield proposal

    def _opening_lot(self, account: str, symbol: str, security: Security, units: Decimal) -> Proposal:
        name = short_id(["opening lot", account, symbol, units])
        reason = f"{account} held {units:f} {symbol} before the statement, and the books have none"
        edit, posting = self._edits.get(name), Posting(account, units, symbol)
        entry = Transaction(self._start, "*", "", f"Opening lot of {symbol}", (posting,))
        proposal = Proposal(name, "opening", (), (Change(None, entry),), reason, account=self._cash)
        if not edit or not edit.given_lot or edit.given_lot.total is None:
            remedy = f"{GIVE_COST} For several lots, type them in the ledger."
            finding = Finding("cost-needed", "hold", f"The statement does not say what the {symbol} cost.", remedy)
            return proposal.replace(findings=(finding,), needs_account=True)
        cost = edit.given_lot.replace(currency=self._currency)
        equity = self._equity or f"{self._books.options.roots[KINDS.index('equity')]}:Opening-Balances"
        assert cost.total is not None
        other = Posting(edit.given_account or equity, -cost.total, self._currency)
        entry = entry.replace(postings=(posting.with_lot(cost.new_lot(units, self._start), cost), other))
        changes, findings = self._with_declarations(entry, security)
        self._lots.record(name, entry)
        return proposal.replace(changes=changes, findings=findings, confidence=1.0)

    def _prices(self) -> Iterator[Proposal]:
        """Yields a proposal for the positions' prices that the ledger lacks."""
        prices: dict[tuple[str, dt.date], Price] = {}
        for position in (position for statement in self._statements for position in statement.positions or ()):
            symbol, date = self._securities.symbol(position.security), position.priced_on or position.date
            if position.price:
                prices.setdefault((symbol, date), Price(date, symbol, position.price))
        for written in self._books.of_kind(Price) if prices else ():
            prices.pop((written.currency, written.date), None)
        if prices:
            reason = "The statement's prices: " + ", ".join(f"{p.currency} {p.amount}" for p in prices.values())
            changes = tuple(Change(None, price) for price in prices.values())
            yield Proposal(short_id(changes), "prices", (), changes, reason, confidence=1.0, account=self._cash)
