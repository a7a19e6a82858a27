"""A simulated bank that knows the truth. It imports nothing from the product.

Time is in days since the first of the month, so 3.5 is noon on the fourth.
"""

import datetime as dt
from dataclasses import dataclass, field
from decimal import Decimal
from random import Random

BANK, SAVINGS, CARD = "Assets:Bank", "Assets:Savings", "Liabilities:Card"
OPENING = {BANK: Decimal("9000.00"), SAVINGS: Decimal("500.00"), CARD: Decimal("0.00")}
FIRST_DAY, DAYS = dt.date(2025, 3, 1), 24
SHOPS = ("LINDEN GROCER", "COMET FUEL", "HARBOUR BOOKS", "OAK PHARMACY", "MILLER HARDWARE", "PLUM BAKERY")
FATES = ("tip", "vanishes", "late", "redated", "corrected")


def date_of(time):
    return FIRST_DAY + dt.timedelta(int(time))


@dataclass(frozen=True)
class Version:
    """What the bank says of a movement from a time on. An amount of None takes the movement back."""

    since: float
    time: float
    amount: Decimal | None


@dataclass(eq=False)
class Movement:
    number: int
    account: str
    shop: str
    versions: list[Version]
    reference: str = ""
    holder: int = 0
    fate: str = ""
    lag: int = 0  # days from the purchase to its booking
    twins: list["Movement"] = field(default_factory=list)  # itself, and those that look the same

    def at(self, time):
        """None while the bank does not list it."""
        known = [version for version in self.versions if version.since <= time]
        return known[-1] if known and known[-1].amount is not None else None

    @property
    def amounts(self):
        return {version.amount for version in self.versions}

    def __repr__(self):
        first = self.versions[0]
        return f"<{self.account} {date_of(first.time)} {self.shop} {first.amount} {self.fate}>"


class Bank:
    def __init__(self, seed):
        self._random, self.now, self.movements = Random(seed), 1.99, []
        self._cents = iter(self._random.sample(range(701, 9000, 2), 200))
        self._unrest = self._random.choice([0, 0.15, 0.4])
        self._has_references = self._random.random() < 0.5
        for account in OPENING:
            self._add(account, "SERVICE CHARGE", 0.1, self._odd_amount())
        for day in range(1, DAYS):
            self._live(day)
        for account in OPENING:
            self._add(account, "SERVICE CHARGE", DAYS + 5.1, self._odd_amount())

    def listed(self, account):
        """The account's movements as they stand now, in the order of booking."""
        rows = [(each, version) for each in self.movements if each.account == account if (version := each.at(self.now))]
        return sorted(rows, key=lambda row: row[1].time)

    def _live(self, day):
        chance = self._random.random
        if chance() < 0.8:
            self._repeat(BANK, "TRAM TICKET", day, Decimal("-2.80"), self._random.choice([1, 1, 2]))
        if chance() < 0.12:
            self._repeat(BANK, "CITY CINEMA", day, self._odd_amount(), 2)
        if chance() < 0.7:
            self._buy(BANK, day, 0)
        if chance() < 0.12:
            amount = self._random.choice([Decimal("-200.00"), self._odd_amount()])
            self._add(BANK, "TRANSFER TO SAVINGS", day + 0.2, amount)
            self._add(SAVINGS, "TRANSFER FROM CHECKING", day + self._random.randint(0, 2) + 0.25, -amount)
        for holder in (0, 1):
            if chance() < 0.45:
                self._buy(CARD, day, holder)
        if chance() < 0.2:  # each cardholder pays for a coffee
            self._repeat(CARD, "JUNIPER COFFEE", day, Decimal("-4.00"), 2)[1].holder = 1

    def _repeat(self, account, shop, day, amount, count):
        twins = [self._add(account, shop, day + hour, amount) for hour in (0.3, 0.7)[:count]]
        for each in twins:
            each.twins = twins
        return twins

    def _buy(self, account, day, holder):
        random, time, amount = self._random, day + self._random.uniform(0.05, 0.95), self._odd_amount()
        fate = random.choice(FATES) if random.random() < self._unrest else ""
        bought = self._add(account, "DA VITO" if fate == "tip" else random.choice(SHOPS), time, amount)
        bought.holder, bought.fate, bought.lag = holder, fate, min(random.randint(0, 2), day)
        bought.reference = str(random.randint(10_000, 99_999)) if self._has_references else ""
        later = time + random.randint(1, 3)
        match fate:
            case "tip":
                bought.versions.append(Version(later, time, round(amount * Decimal("0.59"), 2) * 2))
            case "vanishes":
                bought.versions.append(Version(later, time, None))
            case "late":
                bought.versions = [Version(later, time, amount)]
            case "redated":
                bought.versions.append(Version(later, later, amount))
            case "corrected":
                bought.versions.append(Version(later, time, amount + Decimal("0.91")))

    def _add(self, account, shop, time, amount):
        movement = Movement(len(self.movements), account, shop, [Version(time, time, amount)])
        movement.twins = [movement]
        self.movements.append(movement)
        return movement

    def _odd_amount(self):
        return -Decimal(next(self._cents)).scaleb(-2)
