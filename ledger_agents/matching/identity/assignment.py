"""The heaviest one-to-one matching in a sparse graph: the Hungarian method, by shortest augmenting paths."""

import heapq
from collections import defaultdict
from collections.abc import Mapping


def heaviest_matching(weights: Mapping[int, Mapping[int, float]]) -> dict[int, int]:
    """Pairs left nodes with right nodes (numbered from 0) for the greatest total weight. Any node may stay single."""
    # Staying single is modelled as taking a right node of one's own, which is numbered below 0 and weighs nothing.
    edges = {left: {**rights, -1 - left: 0.0} for left, rights in weights.items()}
    prices: dict[int, float] = defaultdict(float)
    owners: dict[int, int] = {}
    taken: dict[int, int] = {}
    for start in edges:
        queue = [(prices[right] - weight, right in owners, right, start) for right, weight in edges[start].items()]
        heapq.heapify(queue)
        reached: dict[int, tuple[float, int]] = {}  # a right node's cost, and the left node that reaches it
        while True:
            cost, is_owned, right, left = heapq.heappop(queue)
            if right in reached:
                continue
            reached[right] = cost, left
            if not is_owned:
                break
            owner = owners[right]
            loss = cost + edges[owner][right] - prices[right]
            for other, weight in edges[owner].items():
                if other not in reached:
                    heapq.heappush(queue, (loss + prices[other] - weight, other in owners, other, owner))
        for node, (its_cost, _) in reached.items():
            prices[node] += cost - its_cost
        freed: int | None = right
        while freed is not None:
            left = reached[freed][1]
            owners[freed] = left
            taken[left], freed = freed, taken.get(left)
    return {left: right for left, right in taken.items() if right >= 0}
