"""The weighted median of many trees, for whole columns.

All the leaves are ranked once. A long batch then bisects for every row's rank at the same time,
with the weights rounded down to whole units. A row that this leaves in doubt is sorted by itself.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress
from math import ceil, floor, fsum

from ..core.training_set import Columns
from ..rules.tree import leaf_values, require_tree
from .decision import first_to_reach
from .forest import Forest
from .lanes import Lanes, Table
from .places import BYTE
from .scorer import batches
from .term import Term

_LONG_BATCH = 50


class MedianScorer:
    def __init__(self, terms: Sequence[Term], half: float) -> None:
        trees = [require_tree(term.rule) for term in terms]
        leaves = sorted(
            (adds[t], t, position)
            for t, tree in enumerate(trees)
            for position, adds in enumerate(leaf_values(tree))
        )
        self._half = half
        self._forest = Forest(trees)
        self._tree_weights = [term.weight for term in terms]
        self._values = [value for value, _, _ in leaves]
        self._weights = [terms[t].weight for _, t, _ in leaves]
        self._ranks = [[0] * len(leaf_values(tree)) for tree in trees]
        for rank, (_, t, position) in enumerate(leaves):
            self._ranks[t][position] = rank
        self._lanes = Lanes(width=2 if len(trees) <= 120 else 3)  # more trees need finer units
        self._can_bisect = half > 0 and max(map(len, self._ranks)) <= BYTE and len(leaves) < 2**23

    def medians(self, columns: Columns) -> list[float]:
        medians = []
        for batch in batches(columns, 4 * len(self._ranks)):
            leaves = list(self._forest.leaves(batch))
            if self._can_bisect and len(batch[0]) >= _LONG_BATCH:
                ranks, close = self._bisect(list(map(bytes, leaves)))
                for row in close:
                    ranks[row] = self._median_rank([each[row] for each in leaves])
            else:
                ranks = list(map(self._median_rank, zip(*leaves)))
            medians += [self._values[rank] for rank in ranks]
        return medians

    def _median_rank(self, leaves: Sequence[int]) -> int:
        """For one row, given its leaf in each tree."""
        order = sorted([ranks[leaf] for ranks, leaf in zip(self._ranks, leaves)])
        return first_to_reach(self._half, order, self._weights)

    def _bisect(self, leaves: Sequence[bytes]) -> tuple[list[int], Iterable[int]]:
        """Each row's least rank at which the weight may reach half; and where that is not sure."""
        row_count = len(leaves[0])
        top = 8 * self._lanes.width - 1  # a lane's top bit survives subtracting a smaller number
        ones = self._lanes.repeated(1, row_count)
        tops = ones << top
        unit = fsum(self._tree_weights) / (2**top - 1)
        units = [floor(weight / unit) for weight in self._tree_weights]
        lost = 2**top - 1 - sum(units)
        maybe_half = floor(self._half / unit) - lost - 1
        surely_half = ceil(self._half / unit) + 1
        ranks = list(map(self._lanes.look_up, self._tables, leaves))

        def falls_short(limits: int, target: int) -> int:
            """1 for each row whose trees, up to its limit in rank, weigh less than the target."""
            limits += tops
            weights = 0
            for rank, weight in zip(ranks, units):
                weights += ((limits - rank) & tops) * weight
            return ((tops + (target - 1) * ones - (weights >> top)) & tops) >> top

        found = 0
        for bit in reversed(range(len(self._values).bit_length())):
            found += falls_short(found + (2**bit - 1) * ones, maybe_half) << bit
        unsure = self._lanes.numbers(falls_short(found, surely_half), row_count)
        return list(self._lanes.numbers(found, row_count)), compress(range(row_count), unsure)

    @cached_property
    def _tables(self) -> list[Table]:
        return list(map(self._lanes.table, self._ranks))
