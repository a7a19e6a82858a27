"""The lots that an account holds, and those that a sale takes. The orders are those of Beancount's booking."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from operator import attrgetter

from ledger_agents.domain.lots import Cost, Lot

Lots = dict[Lot, Decimal]
"""The units of each lot of one commodity in one account, in the order in which the lots came."""

Taken = list[tuple[Lot, Decimal]]
_DATE, _COST = attrgetter("date"), attrgetter("per_unit")  # booking gives every lot a date
_ORDERS: dict[str, Callable[[Iterable[Lot]], list[Lot]]] = {
    "FIFO": lambda lots: sorted(lots, key=_DATE),
    "LIFO": lambda lots: sorted(lots, key=_DATE, reverse=True),
    "HIFO": lambda lots: sorted(lots, key=_COST, reverse=True),
    "LOFO": lambda lots: sorted(lots, key=_COST),
}
AUTOMATIC = ("FIFO", "LIFO", "HIFO")  # the methods by which Beancount chooses lots for `{}`
WHOLE_LOT = "whole lot"
CHOICES = {
    WHOLE_LOT: "a lot of exactly that size",
    "FIFO": "the oldest lots",
    "LIFO": "the newest lots",
    "HIFO": "the dearest lots",
    "LOFO": "the cheapest lots",
}


def add(lots: Lots, lot: Lot, units: Decimal) -> None:
    lots[lot] = lots.get(lot, 0) + units
    if not lots[lot]:
        del lots[lot]


def take(lots: Lots, units: Decimal, choice: str, price: Decimal = Decimal(0)) -> Taken:
    """Returns the lots from which `units` are taken, with the units of each. It falls short if too few are held.

    Whoever sells whole lots picks them for their gain or loss, so of equal lots the furthest from `price` is taken.
    """
    if choice == WHOLE_LOT and (whole := [lot for lot, held in lots.items() if held == units]):
        return [(max(whole, key=lambda lot: abs(lot.per_unit - price)), units)]
    taken = []
    for lot in _ORDERS.get(choice, _ORDERS["FIFO"])(lots):
        if not units:
            break
        if lots[lot] > 0:
            taken.append((lot, min(units, lots[lot])))
            units -= taken[-1][1]
    return taken


def netted(lots: Lots) -> Lots | None:
    """Returns the lots less the sales that the method NONE left beside them, or None if a sale fits no lots' cost."""
    left = {lot: units for lot, units in lots.items() if units > 0}
    for sold, units in (pair for pair in lots.items() if pair[1] < 0):
        taken = take({lot: n for lot, n in left.items() if lot.per_unit == sold.per_unit}, -units, "FIFO")
        if sum(n for _, n in taken) < -units:
            return None
        for lot, n in taken:
            add(left, lot, -n)
    return left


def is_named(lot: Lot, cost: Cost) -> bool:
    """Whether the lot has every part that the cost gives."""
    parts = (cost.per_unit, lot.per_unit), (cost.date, lot.date), (cost.label, lot.label)
    return all(wanted is None or wanted == its for wanted, its in parts)


def name_of(lot: Lot, lots: Lots, like: Cost) -> Cost:
    """Returns the lot's name with the parts that `like` has, and with more where that would fit several lots."""
    label = lot.label if like.label is not None else None
    date = lot.date if like.date or (like.label is not None and label is None) else None
    usual = Cost(date=date, label=label)
    if like.per_unit is not None or usual == Cost():
        usual = usual.replace(per_unit=lot.per_unit, currency=lot.currency)
    for name in (usual, usual.replace(date=lot.date)):
        if sum(is_named(each, name) for each in lots) == 1:
            return name
    return Cost(lot.per_unit, None, lot.currency, lot.date, lot.label)
