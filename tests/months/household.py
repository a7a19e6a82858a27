"""A seeded household: what really happened, what its banks list, and how carelessly it keeps its books."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal
from random import Random

from ledger_agents.service import undo as withdraw
from ledger_agents.service.reconcile import reconcile
from tests.months.script import ACCOUNTS, OPENS, PAST, source, spelt

FIRST = dt.date(2025, 2, 1)
OPENING = {"Bank": Decimal("3000.00"), "Card": Decimal("-269.00"), "Savings": Decimal("0.00")}
SHOPS = (("Marrow Grocer", "Bank", "Food"), ("Comet Fuel", "Card", "Fuel"), ("Saffron House", "Card", "Dining"))


@dataclass
class Event:
    rows: list  # of (account, date, text, amount)
    entry: str  # as the household would type it
    typed_on: dt.date | None


def days(count):
    return dt.timedelta(count)


class Household:
    def __init__(self, seed, length):
        self.random, self.last = Random(seed), FIRST + days(length)
        self.events = [event for n in range(length) for event in self._day(FIRST + days(n), n)]
        self.rows = sorted((row for event in self.events for row in event.rows), key=lambda row: row[1])

    def _cents(self, low, high):
        return Decimal(self.random.randint(low * 100, high * 100)).scaleb(-2)

    def _event(self, date, payee, amount, account, other, *, typed=0.4, lag=3, text=None, charged=None, note=""):
        row = account, date + days(self.random.randint(0, lag)), text or payee.upper(), charged or amount
        entry = f'{date} * "{payee}" "{note}" | {account} {amount} | {other}'
        return Event([row], entry, date if self.random.random() < typed else None)

    def _day(self, date, number):
        chance = self.random.random
        if date.day == 1:
            yield self._event(date, "Alder Lettings", Decimal("-900.00"), "Bank", "Rent")
        if date.day == 15:
            yield self._event(date, "Tessel Works", Decimal("1500.00"), "Bank", "Pay", lag=0)
        if date.day == 27:
            yield self._transfer(date, Decimal("100.00"), "Savings", "TRANSFER TO SAVINGS", "TRANSFER FROM CHECKING")
        if date.day == 20:
            yield self._transfer(date, self._cents(150, 400), "Card", "CARDCO AUTOPAY", "PAYMENT THANK YOU")
        for _ in range(self.random.choice((0, 0, 0, 0, 1, 1, 2))):
            yield self._event(date, "Juniper Coffee", Decimal("-4.00"), "Card", "Coffee", typed=0)
        for payee, account, other in (shop for shop in SHOPS if chance() < 0.12):
            amount = -self._cents(20, 90)
            tipped = round(amount * Decimal("1.18"), 2) if other == "Dining" and chance() < 0.5 else None
            yield self._event(date, payee, amount, account, other, charged=tipped)
        if chance() < 0.04:
            text = f"CHECK {200 + number}"
            cheque = self._event(date, "Ines", -self._cents(30, 200), "Bank", "Gifts", lag=40, text=text, note=text)
            cheque.typed_on = min(date + days(self.random.randint(0, 20)), cheque.rows[0][1])  # often backdated
            yield cheque

    def _transfer(self, date, amount, account, sent, received):
        event = self._event(date, "Own account", -amount, "Bank", account, typed=0.3, lag=0, text=sent)
        event.rows.append((account, date + days(self.random.randint(0, 4)), received, amount))
        return event

    def balance(self, account, before=dt.date.max):
        return OPENING[account] + sum(row[3] for row in self.rows if row[0] == account and row[1] < before)

    def download(self, account, first, last):
        rows = [f"{d} {text} {n}" for its, d, text, n in self.rows if its == account and first <= d <= last]
        text = f"{account} {self.balance(account, first)}: {'; '.join(rows)}"
        return [source(text, f"{account}-{last}.csv")] if rows else []

    def keep_books(self, office):
        """Now and then it downloads some accounts, a few days further back than it needs to."""
        office.start(spelt(f"{OPENS} // {PAST}") + "\n")
        seen, end = dict.fromkeys(OPENING, FIRST), self.last + days(45)
        for date in (FIRST + days(n) for n in range((end - FIRST).days + 1)):
            for event in (event for event in self.events if event.typed_on == date):
                office.type_in(spelt(event.entry))
            if date == end or (date < self.last and self.random.random() < 0.08):
                sources = []
                for account in OPENING if date == end else self.random.sample(list(OPENING), self.random.randint(1, 3)):
                    sources += self.download(account, seen[account] - days(self.random.randint(0, 12)), date)
                    seen[account] = date
                self._sit_down(office, sources, "all" if date == end else self.random.choice(("all", "sure", "none")))
        while office.waiting():
            office.approve(office.waiting()[0])

    def _sit_down(self, office, sources, apply):
        if sources and reconcile(office.ledger, sources, apply, "ann").commit and self.random.random() < 0.2:
            withdraw.undo(office.ledger, None, "ann")
        for _ in range(self.random.randint(0, 4)):
            if waiting := office.waiting():
                office.approve(self.random.choice(waiting))

    def true_totals(self):
        return {ACCOUNTS[account]: self.balance(account) for account in OPENING}
