"""Holds the ledger's examples as columns of numbers, and finds the examples that are worded like a line."""

from collections.abc import Sequence
from functools import cache
from itertools import compress

import numpy as np
from msgspec import Struct

from ledger_agents.categories.arrays import Array, numbered, owners, ranges, starts, top
from ledger_agents.categories.text_index import TextIndex
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example
from ledger_agents.history.text import abbreviated, gist, gists_of

MAX_WORDINGS = 16_000  # each line is compared with them all
NEAREST_WORDINGS = 24
STRAY_DATES = 4  # so many entries may be dated far ahead without making all the others look old
EXAMPLES_IF_UNLIKE, EXAMPLES_IF_SAME = 8, 120  # how many of a wording's latest examples are looked at


class Movements(Struct, frozen=True):
    """The columns that lines and examples have in common."""

    day: Array
    amount: Array
    size: Array  # the amount's logarithm
    incoming: Array  # 0 or 1
    source: Array  # the statement's account and currency
    text: Array  # a hash of the text with its numbers


class Neighbours(Struct, frozen=True):
    """Pairs of a line and an example that is worded like it: line by line, and newest first."""

    line: Array
    example: Array
    likeness: Array
    share: Array  # one over the number of examples that came with the same wording
    pull: Array  # the example's weight in a kernel ridge regression on the line's nearest wordings


class ExampleIndex:
    """The examples by wording: the gist of a text or a payee, in one direction. The latest have the lowest numbers."""

    def __init__(self, examples: Sequence[Example], chart: Sequence[str]) -> None:
        self.examples = examples
        numbers = {account: number for number, account in enumerate(chart)}
        self.account = numbered([e.account for e in examples], numbers)
        self.entry = np.fromiter((id(e.entry) for e in examples), np.intp, len(examples))
        self.accounts = list(numbers)
        self._sources: dict[tuple[str, str], int] = {}
        texts = [example.text for example in examples]
        self.past = self._movements(
            [e.entry.date.toordinal() for e in examples],
            [float(e.bank.number) for e in examples],
            [(e.bank.account, e.bank.currency) for e in examples],
            texts,
        )
        self.age = np.abs(self.past.day - self.past.day[: STRAY_DATES + 1].min(initial=np.iinfo(np.intp).max))
        gists, payees = {"": 0}, [e.entry.payee for e in examples]
        text = numbered(gists_of(texts), gists)
        payee = numbered(map(cache(gist), payees), gists)
        self.typed = np.array([not e.bank.marks for e in examples], dtype=bool) & (payee > 0)
        shortened = np.zeros_like(payee)
        shortened[self.typed] = numbered(map(cache(abbreviated), compress(payees, self.typed.tolist())), gists)
        self.payee = np.where(payee, payee, text) * 2 + self.past.incoming
        self._index_wordings(
            list(gists), np.stack([text * (text != payee), payee, shortened * (shortened != payee)], 1)
        )

    def _index_wordings(self, gists: list[str], spellings: Array) -> None:
        """`spellings` has a row of gists' numbers for each example: first its text, then names. 0 stands for none."""
        example, column = np.nonzero(spellings)
        keys: dict[int, int] = {}
        wording = numbered(
            (spellings[example, column] * 4 + (column > 0) * 2 + self.past.incoming[example]).tolist(), keys
        )
        kept = np.array(list(keys)[:MAX_WORDINGS] or [0])  # an empty wording stands in where there is none
        order = np.argsort(wording, kind="stable")[: np.count_nonzero(wording < MAX_WORDINGS)]
        self.wording, self.worded = wording[order], example[order]  # each wording's examples, newest first
        self._count = np.bincount(self.wording, minlength=1)
        self._first = np.cumsum(self._count) - self._count
        self.gists = [gists[number] for number in kept // 4]
        self._incoming = kept % 2
        self._index = TextIndex(self.gists, kept // 2 % 2 == 1)

    def movements(self, lines: Sequence[Line]) -> Movements:
        return self._movements(
            [line.date.toordinal() for line in lines],
            [float(line.amount) for line in lines],
            [(line.account, line.currency) for line in lines],
            [line.description for line in lines],
        )

    def _movements(
        self, days: list[int], amounts: list[float], sources: list[tuple[str, str]], texts: list[str]
    ) -> Movements:
        amount = np.array(amounts, dtype=float)
        return Movements(
            np.array(days, dtype=np.intp),
            amount,
            np.log1p(np.abs(amount)),
            (amount > 0).astype(np.intp),
            numbered(sources, self._sources),
            np.fromiter(map(hash, texts), np.intp, len(texts)),
        )

    def neighbours(self, gists: Sequence[str], lines: Movements) -> Neighbours:
        asked: dict[tuple[str, int], int] = {}
        row = numbered(zip(gists, lines.incoming.tolist(), strict=True), asked)
        likeness = self._index.likeness([text for text, _ in asked])
        nearest = top(likeness, NEAREST_WORDINGS)
        alike = np.take_along_axis(likeness, nearest, axis=1).astype(float)
        pull = self._regress(nearest, alike, np.array([incoming for _, incoming in asked]))

        wording, alike, pull = nearest[row].ravel(), alike[row].ravel(), pull[row].ravel()
        wanted = np.maximum(EXAMPLES_IF_UNLIKE, EXAMPLES_IF_SAME * alike**2).astype(np.intp)
        taken = np.minimum(self._count[wording], wanted) * (alike > 0)
        pair = owners(taken)
        line, example = pair // nearest.shape[1], self.worded[ranges(self._first[wording], taken)]
        recency = 1 / (1 + np.abs(lines.day[line] - self.past.day[example]) / 365)
        pull = pull[pair] * recency / np.bincount(pair, recency)[pair]

        # An example that came by both its text and its payee counts once, by the better of the two.
        keys = line * len(self.examples) + example
        order = np.argsort(keys, kind="stable")
        begins = starts(keys[order])
        once = order[begins]
        pull = np.bincount(np.cumsum(begins) - 1, pull[order])
        return Neighbours(line[once], example[once], alike[pair[once]], 1 / taken[pair[once]], pull)

    def _regress(self, nearest: Array, alike: Array, incoming: Array) -> Array:
        """Returns each wording's weight. Unlike a vote, it discounts words that many share, like "card payment"."""
        direction = self._incoming[nearest]
        kernel = self._index.mutual_likeness(nearest) * np.where(direction[:, :, None] == direction[:, None, :], 1, 0.5)
        ridge = 0.2 + 0.5 / np.maximum(self._count[nearest], 1)
        kernel += ridge[:, :, None] * np.eye(nearest.shape[1])
        target = alike * np.where(direction == incoming[:, None], 1, 0.5)
        return np.linalg.solve(kernel, target[:, :, None])[:, :, 0]
