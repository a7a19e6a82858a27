"""The result of aligning a statement with the seen lines."""

from msgspec import Struct

from ledger_agents.domain.statement import Relation
from ledger_agents.matching.identity.seen_lines import SeenLine

SAME, DIFFERENT = 0.99, 0.02  # a person is asked about a chance between these two
MOST_WITHOUT_PROOF = 0.95  # where a person should be asked, however likely the answer
WORTH_ASKING = 0.05  # about a line that is not listed


class Link(Struct, frozen=True):
    seen: SeenLine
    chance: float  # that the row is that line
    revises: bool  # if so, the row is the bank's later word on it


class Alignment(Struct):
    relation: Relation = "first"
    links: dict[int, Link] = {}  # by the row's position; a row without a link is new
    dropped: dict[SeenLine, float] = {}  # with the chance that the bank took the line back
