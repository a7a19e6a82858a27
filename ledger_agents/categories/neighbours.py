"""The ledger's examples as columns of numbers, and the search for those that are worded like a line."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress

import numpy as np

from ledger_agents.categories.arrays import Array, distinct, numbered, owners, ranges, starts, top
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example
from ledger_agents.history.text import abbreviated, gist, gists_of

_SKETCH_WIDTH = 512  # wide enough that two texts' runs seldom meet by chance
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def _runs(texts: Sequence[str]) -> tuple[Array, Array]:
    """Each distinct pair of a run's hash and the text that has it, in order of hash."""
    letters = np.frombuffer("".join(f" {text} " for text in texts).encode("utf-32-le"), np.uint32).astype(np.uint64)
    owner = owners(np.fromiter(map(len, texts), np.intp) + 2).astype(np.uint64)
    hashes = ((letters[:-2] * _MIXER ^ letters[1:-1]) * _MIXER ^ letters[2:]) * _MIXER
    pairs = distinct((hashes >> _HALF << _HALF | owner[2:])[owner[:-2] == owner[2:]])
    return (pairs >> _HALF).astype(np.intp), pairs.astype(np.uint32).astype(np.intp)


class TextIndex:
    """`names` says which texts are names. A name need only be in the query, as a payee's is in a bank's longer text."""

    def __init__(self, texts: Sequence[str], names: Array) -> None:
        self._size, self._names = len(texts), names
        self._hashes, self._owners = _runs(texts)
        counts = np.diff(np.flatnonzero(starts(self._hashes)), append=len(self._hashes))
        weights = np.repeat(self._weight(counts), counts)
        mass = np.maximum(np.bincount(self._owners, weights, self._size), 1)
        self._scale = (mass ** np.where(names, -0.75, -0.5)).astype(np.float32)

        by_text = np.argsort(self._owners)
        self._lengths = np.bincount(self._owners, minlength=self._size)
        self._first = np.cumsum(self._lengths) - self._lengths
        self._column, sign = self._hashes[by_text] % _SKETCH_WIDTH, self._hashes[by_text] // _SKETCH_WIDTH % 2 * 2 - 1
        self._value = sign * np.sqrt(weights / mass[self._owners])[by_text]

    def _weight(self, counts: Array) -> Array:
        return np.asarray((1 + np.log((1 + self._size) / (1 + counts))) ** 2)

    def likeness(self, queries: Sequence[str]) -> Array:
        """From 0 to 1, for each query and each text."""
        hashes, asker = _runs(queries)
        first = np.searchsorted(self._hashes, hashes)
        counts = np.searchsorted(self._hashes, hashes, "right") - first
        weights = self._weight(counts)
        cells = np.repeat(asker * self._size, counts) + self._owners[ranges(first, counts)]
        shared = np.bincount(cells, np.repeat(weights, counts), len(queries) * self._size).astype(np.float32)
        mass = np.maximum(np.bincount(asker, weights, len(queries)), 1).astype(np.float32)[:, None]
        scale: Array = self._scale * np.where(self._names, mass**-0.25, mass**-0.5)
        return scale * shared.reshape(len(queries), self._size)

    def kinship(self, groups: Array) -> Array:
        """For each row of texts, about how alike each two of them are."""
        texts = groups.ravel()
        lengths = self._lengths[texts]
        runs = ranges(self._first[texts], lengths)
        sketches = np.zeros((len(texts), _SKETCH_WIDTH), np.float32)
        sketches[owners(lengths), self._column[runs]] = self._value[runs]
        stacked = sketches.reshape(*groups.shape, _SKETCH_WIDTH)
        return stacked @ stacked.transpose(0, 2, 1)


MAX_WORDINGS = 16_000  # each line is compared with them all
NEAREST_WORDINGS = 24
EXAMPLES_IF_UNLIKE, EXAMPLES_IF_SAME = 8, 120  # how many of a wording's latest examples are looked at


@dataclass(frozen=True, slots=True)
class Movements:
    """What lines and examples have in common."""

    day: Array
    amount: Array
    size: Array  # the amount's logarithm
    incoming: Array  # 0 or 1
    source: Array  # the statement's account and currency
    text: Array  # a hash of the text with its numbers


@dataclass(frozen=True, slots=True)
class Neighbours:
    """Pairs of a line and an example that is worded like it: line by line, and newest first."""

    line: Array
    example: Array
    likeness: Array
    share: Array  # one over the number of examples that came with the same wording
    pull: Array  # the example's weight in a kernel ridge regression on the line's nearest wordings


class Memory:
    """A wording is the gist of a text or a payee, in one direction. The latest used have the lowest numbers."""

    def __init__(self, examples: Sequence[Example], chart: Sequence[str]) -> None:
        self.examples = examples
        numbers = {account: number for number, account in enumerate(chart)}
        self.account = numbered([e.account for e in examples], numbers)
        self.accounts = list(numbers)
        self._sources: dict[tuple[str, str], int] = {}
        texts = [example.text for example in examples]
        self.past = self._movements(
            [e.entry.date.toordinal() for e in examples],
            [float(e.bank.number) for e in examples],
            [(e.bank.account, e.bank.currency) for e in examples],
            texts,
        )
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
        """Unlike a vote, this discounts what many wordings share, such as "card payment to"."""
        direction = self._incoming[nearest]
        kernel = self._index.kinship(nearest) * np.where(direction[:, :, None] == direction[:, None, :], 1, 0.5)
        ridge = 0.2 + 0.5 / np.maximum(self._count[nearest], 1)
        kernel += ridge[:, :, None] * np.eye(nearest.shape[1])
        target = alike * np.where(direction == incoming[:, None], 1, 0.5)
        return np.linalg.solve(kernel, target[:, :, None])[:, :, 0]
