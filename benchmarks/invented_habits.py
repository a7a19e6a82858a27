"""Invented people and how they keep their books: what the bank reports, and what they had typed in before."""

import datetime as dt
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from ledger_agents.domain.statement import Line

BANK, CARD, RESERVE = "Assets:Bank", "Liabilities:Card", "Assets:Reserve"
FIRST_DAY, DAYS = dt.date(2025, 1, 1), 365


@dataclass(frozen=True)
class Party:
    name: str
    text: str  # the bank's; {} is a reference
    category: str
    per_month: float
    prices: tuple[float, ...]  # two values are a range, and any other count is a list; income is negative
    account: str = BANK


@dataclass(frozen=True)
class Typed:
    date: dt.date
    payee: str
    narration: str
    account: str
    amount: Decimal


@dataclass(frozen=True)
class Event:
    kind: str
    party: Party
    lines: tuple[Line, ...]
    typed: tuple[Typed, ...] = ()


@dataclass(frozen=True)
class Keeper:
    parties: tuple[Party, ...]
    typing: float  # the share of payments that are typed in
    mean_lag: float  # days from an entry to its line
    naming: float  # the share of typed entries that have a payee


def _names(seed: str, count: int) -> list[str]:
    rng = random.Random(seed)
    syllables = [consonant + vowel for consonant in "bdfghklmnprstvz" for vowel in "aeiou"]
    return [" ".join("".join(rng.choices(syllables, k=k)).title() for k in (2, 3)) for _ in range(count)]


def _many(kind: str, count: int, text: str, per_month: float, prices: tuple[float, ...], account: str) -> list[Party]:
    return [
        Party(x, text.replace("@", x.upper()), kind, per_month / count, prices, account) for x in _names(kind, count)
    ]


KEEPERS = {
    "freelancer": Keeper(
        (
            *_many("Income:Clients", 9, "GUTSCHRIFT @ RE {}", 7, (-450, -600, -900, -1200, -1785), BANK),
            *_many("Expenses:Office", 25, "@ SAGT DANKE {}", 14, (6, 240), CARD),
            *_many("Expenses:Meals", 12, "RESTAURANT @", 8, (14, 90), CARD),
            Party("Deutsche Bahn", "DB VERTRIEB GMBH {}", "Expenses:Travel", 5, (19.9, 39.9, 59.9, 59.9), CARD),
            Party("Kamerahaus", "PAYPAL *KMH {}", "Expenses:Equipment", 2, (100, 150, 200, 300, 400), BANK),
            Party("Coworking", "LASTSCHRIFT DESKRAUM {}", "Expenses:Rent", 3, (25, 50, 25), BANK),
        ),
        typing=0.6,
        mean_lag=4,
        naming=0.8,
    ),
    "club": Keeper(
        (
            *_many("Income:Dues", 60, "FASTER PAYMENT @ SUBS", 50, (-30, -30, -30, -15), BANK),
            *_many("Expenses:Kit", 10, "@ LTD {}", 6, (10, 300), BANK),
            *_many("Expenses:Referees", 5, "BILL PAYMENT {}", 6, (30, 30, 60), BANK),
        ),
        typing=0.45,
        mean_lag=2,
        naming=0.9,
    ),
    "shop": Keeper(
        (
            Party("Card takings", "REMISE CB {}", "Income:Sales", 26, (-900, -150), BANK),
            Party("Till", "VERSEMENT ESPECES {}", "Income:Cash", 10, (-100, -150, -200, -250, -300), BANK),
            *_many("Expenses:Stock", 14, "PRLV SEPA @ {}", 22, (40, 1400), BANK),
            *_many("Expenses:Upkeep", 6, "CB @", 4, (20, 50, 80, 100, 120), BANK),
        ),
        typing=0.85,
        mean_lag=2.5,
        naming=0.6,
    ),
    "commuter": Keeper(
        (
            Party("Train", "NS REIZIGERS {}", "Expenses:Fares", 30, (7.4, 7.4, 7.4, 3.1), CARD),
            Party("Kiosk", "KIOSK UTRECHT CS {}", "Expenses:Coffee", 16, (2.8, 2.8, 3.5), CARD),
            Party("Albert Heijn", "AH TO GO {}", "Expenses:Food", 12, (3, 70), BANK),
            *_many("Expenses:Leisure", 30, "CCV*@", 9, (10, 15, 20, 25, 50), BANK),
            *_many("Expenses:Home", 20, "@ BV", 5, (8, 160), CARD),
        ),
        typing=0.25,
        mean_lag=1,
        naming=0.7,
    ),
}


def events(keeper: Keeper, seed: int) -> list[Event]:
    """A year's events, in the order in which they began."""
    rng, found = random.Random(seed), []
    for day in (FIRST_DAY + dt.timedelta(n) for n in range(DAYS)):
        for party in keeper.parties:
            found += [_event(keeper, party, day, rng) for _ in range(3) if rng.random() < party.per_month / 90]
        if day.day in (5, 20):
            found.append(_transfer(day, rng))
    return list(_with_grouped_deposits(found, rng))


def _cents(value: float) -> Decimal:
    return Decimal(round(value * 100)).scaleb(-2)


def _event(keeper: Keeper, party: Party, day: dt.date, rng: random.Random) -> Event:
    def line(amount: Decimal, date: dt.date) -> Line:
        return Line(date, amount, "EUR", party.text.format(rng.randrange(10**4, 10**5)), party.account)

    amount = -_cents(rng.uniform(*party.prices) if len(party.prices) == 2 else rng.choice(party.prices))
    booked = line(amount, day + dt.timedelta(int(rng.expovariate(1 / (keeper.mean_lag + 0.5)))))
    if rng.random() > keeper.typing:
        return Event("new", party, (booked,))
    payee = party.name if rng.random() < keeper.naming else ""
    typed, roll = Typed(day, payee, party.category.partition(":")[2].lower(), party.account, amount), rng.random()
    if roll < 0.03:
        digit = rng.choice([Decimal("0.1"), Decimal(1), Decimal(10)]) * rng.randint(1, 3)
        return Event("typo", party, (booked,), (replace(typed, amount=amount + digit.copy_sign(amount)),))
    if roll < 0.06:
        return Event(
            "typed after", party, (booked,), (replace(typed, date=booked.date + dt.timedelta(rng.randint(1, 14))),)
        )
    if roll < 0.07 and amount < 0:
        return Event(
            "wrong account", party, (booked,), (replace(typed, account=CARD if party.account == BANK else BANK),)
        )
    if roll < 0.11 and amount < -40:
        first = -Decimal(10 * rng.randint(1, int(-amount / 10) - 1)) if roll < 0.09 else _cents(float(amount) * 0.37)
        parts = line(first, booked.date), line(amount - first, booked.date + dt.timedelta(rng.randrange(6)))
        return Event("split", party, parts, (typed,))
    return Event("exact", party, (booked,), (typed,))


def _transfer(day: dt.date, rng: random.Random) -> Event:
    amount = _cents(rng.choice([100, 200, 200, 300]))
    arrival = day + dt.timedelta(rng.choice([0, 1, 1, 2, 3, 14]))
    lines = Line(day, -amount, "EUR", "TRANSFER TO RESERVE", BANK), Line(arrival, amount, "EUR", "TRANSFER", RESERVE)
    typed = (Typed(day, "", "saving", BANK, -amount),) * (rng.random() < 0.3)
    return Event("transfer", Party("", "", RESERVE, 0, ()), lines, typed)


def _with_grouped_deposits(found: list[Event], rng: random.Random) -> Iterator[Event]:
    """Some typed receipts wait for the next of their kind, and are paid in with it."""
    waiting: dict[str, Event] = {}
    for event in found:
        if event.kind != "exact" or event.lines[0].amount < 0:
            yield event
        elif first := waiting.pop(event.party.category, None):
            total = first.lines[0].amount + event.lines[0].amount
            deposit = event.lines[0].replace(amount=total, description=f"DEPOSIT {rng.randrange(10**5)}")
            yield Event("grouped", event.party, (deposit,), first.typed + event.typed)
        elif rng.random() < 0.04:
            waiting[event.party.category] = event
        else:
            yield event
