"""Rule `tree`: the one tree grower, for any criterion.

It chooses a tree's questions. What the leaves hold is for the variant to say.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, count
from math import fsum
from operator import mul, not_
from typing import TypeVar

from ..core.training_set import Sample
from ..rules.dataset import fetcher
from ..rules.question import Question
from ..rules.tree import Leaf, Split, Tree, leaf_values, map_leaves
from .criteria import Criterion, class_totals, heaviest_class
from .questions import Questions, questions

V = TypeVar("V")
# A promise that the weights are the last call's, each group's times one factor: each row's group.
Moved = Sequence[int]
_NOT = bytes.maketrans(b"\0\1", b"\1\0")


@dataclass(frozen=True)
class Rows:
    """Some of a table's rows, such as those at one place in a tree."""

    numbers: Sequence[int]
    table_targets: Sequence[float]
    table_weights: Sequence[float]

    @classmethod
    def all(cls, targets: Sequence[float], weights: Sequence[float]) -> Rows:
        return cls(range(len(targets)), targets, weights)

    @classmethod
    def drawn(cls, targets: Sequence[float], counts: Sequence[float]) -> Rows:
        """Rule `resample`: a row weighs as much as its draws. No choice depends on the unit."""
        return cls(list(compress(range(len(counts)), counts)), targets, counts)

    @property
    def are_all(self) -> bool:
        return isinstance(self.numbers, range)

    @cached_property
    def targets(self) -> Sequence[float]:
        return self.of(self.table_targets)

    @cached_property
    def weights(self) -> Sequence[float]:
        return self.of(self.table_weights)

    @cached_property
    def products(self) -> Sequence[float]:
        return list(map(mul, self.weights, self.targets))

    def of(self, column: Sequence[V]) -> Sequence[V]:
        """These rows' values."""
        return column if self.are_all else self._fetch(column)

    @cached_property
    def _fetch(self) -> Callable[[Sequence[V]], Sequence[V]]:
        return fetcher(self.numbers)

    def where(self, chosen: Iterable[object]) -> Rows:
        return replace(self, numbers=list(compress(self.numbers, chosen)))


class Grower:
    """The plain search, which tries every question."""

    def __init__(
        self, data: Sample, criterion: Criterion, max_depth: int = 1, steps: int | None = None
    ) -> None:
        self.data = data
        self.criterion = criterion
        self.max_depth = max_depth
        self.steps = steps

    def grow(self, rows: Rows, moved: Moved | None = None) -> Tree[object]:
        """A tree whose leaves are yet to be filled. Only the fast search has a use for `moved`."""
        return self.subtree(rows, self.max_depth)

    def vote(self, rows: Rows, moved: Moved | None = None) -> Tree[int]:
        """A tree whose leaves vote for their heaviest class."""
        return self.with_votes(self.grow(rows, moved), rows)

    def moved_by_mistakes(self, tree: Tree[int]) -> Moved | None:
        """For the next call, after an update by this tree's mistakes."""
        return None

    def with_votes(self, tree: Tree[object], rows: Rows) -> Tree[int]:
        leaves = zip(*self.by_leaf(tree, rows, rows.targets, rows.weights))
        return filled(tree, [heaviest_class(class_totals(*leaf)) for leaf in leaves])

    def subtree(self, rows: Rows, depth: int) -> Tree[None]:
        if depth == 0 or self.criterion.is_pure(rows.targets, rows.weights):
            return Leaf(None)
        question = self.best_question(rows, depth, range(len(self.data.columns)))
        if question is None:
            return Leaf(None)
        answers = question.goes_below(rows.of(self.data.columns[question.feature]))
        below = self.subtree(rows.where(answers), depth - 1)
        above = self.subtree(rows.where(map(not_, answers)), depth - 1)
        return Split(question, below, above)

    def may_decline(self, depth: int) -> bool:
        """Higher up a node splits even for no gain: XOR's first split has none."""
        return self.criterion.may_decline and depth == 1

    def best_question(self, rows: Rows, depth: int, features: Sequence[int]) -> Question | None:
        """Rule `choice`. To save memory, the costs of the chosen feature are computed twice."""
        amounts = self.criterion.amounts(rows.targets, rows.weights)
        least: dict[int | None, float] = {}  # of "no split", and then of each feature
        if self.may_decline(depth):
            least[None] = self.criterion.cost([fsum(amount) for amount in amounts])
        for j in features:
            costs = self._costs(self.offered(rows, j), amounts)
            if costs:
                least[j] = min(costs)
        limit = self.criterion.limit(min(least.values(), default=0.0), rows.targets, rows.weights)
        feature = next((j for j, cost in least.items() if cost <= limit), None)
        if feature is None:
            return None
        offered = self.offered(rows, feature)
        return next(q for q, cost in zip(offered, self._costs(offered, amounts)) if cost <= limit)

    def offered(self, rows: Rows, feature: int) -> Questions:
        return questions(feature, rows.of(self.data.columns[feature]), self.steps)

    def _costs(self, offered: Questions, amounts: list[list[float]]) -> list[float]:
        cost = self.criterion.cost
        sides = [offered.sides(amount) for amount in amounts]
        sums_below = zip(*[below for below, _ in sides])
        sums_above = zip(*[above for _, above in sides])
        return [cost(below) + cost(above) for below, above in zip(sums_below, sums_above)]

    def leaf_numbers(self, tree: Tree[object]) -> Sequence[int]:
        """The leaf that each row of the table reaches."""
        return filled(tree, count()).predict(self.data.columns)

    def by_leaf(self, tree: Tree[object], rows: Rows, *columns: Sequence[V]) -> list[list[list[V]]]:
        """Each column has a value for each of the rows, and is parted by their leaves."""
        leaves = rows.of(self.leaf_numbers(tree))
        return [parted(column, leaves, len(leaf_values(tree))) for column in columns]

    def group_numbers(self, tree: Tree[object], K: int) -> Sequence[int]:
        """Each row's group: j * K + k for class k in leaf j. Of two classes, -1 is class 0."""
        rows = zip(self.leaf_numbers(tree), self.data.labels)
        return [j * K + max(label, 0) for j, label in rows]

    def predict(self, tree: Tree[V]) -> Sequence[V]:
        """For each row of the table."""
        values = leaf_values(tree)
        return [values[leaf] for leaf in self.leaf_numbers(tree)]


def parted(values: Sequence[V], numbers: Sequence[int], count: int) -> list[list[V]]:
    """The values whose number is 0, then those whose number is 1, and so on."""
    if count == 2:
        others = bytes(numbers).translate(_NOT)
        return [list(compress(values, others)), list(compress(values, numbers))]
    parts: list[list[V]] = [[] for _ in range(count)]
    for number, value in zip(numbers, values):
        parts[number].append(value)
    return parts


def filled(tree: Tree[object], values: Iterable[V]) -> Tree[V]:
    """The tree with these values in its leaves, from first to last."""
    remaining = iter(values)
    return map_leaves(tree, lambda _: next(remaining))
