from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from ledger_agents.matching.identity.assignment import heaviest_matching

NODES = st.integers(0, 3)


@given(st.dictionaries(NODES, st.dictionaries(NODES, st.integers(1, 9))))
def test_no_other_matching_is_heavier(weights):
    pairs = heaviest_matching(weights)
    assert len(set(pairs.values())) == len(pairs)
    best = max(sum(weights.get(left, {}).get(right, 0) for left, right in enumerate(p)) for p in permutations(range(4)))
    assert sum(weights[left][right] for left, right in pairs.items()) == best
