"""A tree's leaves and the classes part the rows into groups, whose weights move together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum

from ..core.distribution import Distribution
from ..rules.run import PerClass
from ..rules.tree import Tree, leaf_values
from .grower import Grower, filled, parted


@dataclass(frozen=True)
class Groups:
    """Group j * K + k is class k in leaf j."""

    of_row: Sequence[int]
    weights: Sequence[float]


def weigh(
    grower: Grower, tree: Tree[object], D: Distribution, K: int
) -> tuple[Tree[PerClass], float, Groups]:
    """The tree with each class's weight in its leaves, what those cost, and the groups."""
    of_row = grower.group_numbers(tree, K)
    weights = list(map(fsum, parted(D.weights, of_row, K * len(leaf_values(tree)))))
    leaves = [tuple(weights[first : first + K]) for first in range(0, len(weights), K)]
    cost = fsum([grower.criterion.cost(W) for W in leaves if any(W)])
    return filled(tree, leaves), cost, Groups(of_row, weights)
