"""A sample that serves the loop faster.

A set of rows is a large integer with one byte for each row: 1 if it is in the set. So one operation
on integers serves all the rows.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import cast

from ...core.distribution import FLOOR, Distribution
from ...core.resampling import Drawn
from ...core.training_set import Hypothesis, Sample
from ...rules.question import Question
from ...rules.tree import Leaf, Split, Tree, leaf_values
from ..grower import Rows
from .codes import as_lanes
from .index import Index

MAX_LEAVES = 64  # beyond this, it is as fast to walk the rows down the tree
_ONE_UNLESS_ZERO = bytes([0] + [1] * 255)
_IS_ODD = bytes([0, 1] * 128)


class _Bounded(Distribution):
    """It knows a weight that none of its own is below, and so need seldom look for the floor."""

    lightest: float
    _last: tuple[object, float] = None, 0.0  # some rows, and their weight

    def __init__(self, weights: Sequence[float], lightest: float) -> None:
        vars(self).update(weights=weights, lightest=lightest)

    def weight_of(self, selected: Iterable[bool]) -> float:
        """Rule `restart` and the loop both ask for a hypothesis's error."""
        if selected is not self._last[0]:
            vars(self).update(_last=(selected, super().weight_of(selected)))
        return self._last[1]

    def followed_by(self, weights: Sequence[float], least_factor: float) -> Distribution:
        lightest = 0.99 * least_factor * self.lightest
        if lightest < FLOOR:
            weights = Distribution(weights).weights
            lightest = min(weights)
        return _Bounded(weights, lightest)


class FastSample(Sample):
    def __init__(self, data: Sample, index: Index) -> None:
        vars(self).update(columns=data.columns, labels=data.labels, weights=data.weights)
        self.index = index
        self._is_signed = -1 in data.labels  # rather than labelled by position
        self.classes: Sequence[int] = data.labels  # each row's position among the classes
        if self._is_signed:
            self.classes = [1 if label > 0 else 0 for label in data.labels]
        self.class_count = max(self.classes) + 1
        self.class_lanes = as_lanes(bytes(self.classes)) if self.class_count <= 128 else None
        self.everyone = as_lanes(b"\1" * len(data.labels))
        self.plain_count = len(data.labels)  # of the rows that the plain search would see
        self._below = index.answers
        self._last_tree: object = None  # whose mistakes and groups are kept
        self._wrong: Sequence[bool] = ()
        self._groups: bytes | None = None

    def first_distribution(self) -> Distribution:
        weights = super().first_distribution().weights
        return _Bounded(weights, min(weights))

    def label(self, k: int) -> int:
        return -1 if self._is_signed and k == 0 else k

    def as_bytes(self, lanes: int) -> bytes:
        return lanes.to_bytes(len(self.labels), "little")

    def set_of(self, rows: Iterable[int]) -> int:
        marks = bytearray(len(self.labels))
        for row in rows:
            marks[row] = 1
        return as_lanes(marks)

    def below(self, question: Question) -> int:
        """The set of rows that go below. The latest are kept."""
        found = self._below.pop(question, None)
        if found is None:
            found = as_lanes(self.index.bins[question.feature].below(question))
        if len(self._below) >= MAX_LEAVES:
            del self._below[next(iter(self._below))]
        self._below[question] = found
        return found

    def outputs(self, tree: Tree[int], among: int | None = None) -> int:
        """Each row's leaf in its byte. The vote -1 becomes class 0."""
        among = self.everyone if among is None else among
        if isinstance(tree, Leaf):
            return max(tree.value, 0) * among
        below = among & self.below(tree.question)
        return self.outputs(tree.below, below) + self.outputs(tree.above, among - below)

    def mistakes(self, hypothesis: Hypothesis) -> Sequence[bool]:
        tree = hypothesis.hypothesis if isinstance(hypothesis, Drawn) else hypothesis
        if tree is not self._last_tree:
            self._last_tree = tree
            self._groups = self._groups_by_mistakes(tree)
            if self._groups is None:
                self._wrong = super().mistakes(tree)
            else:
                self._wrong = cast("Sequence[bool]", self._groups.translate(_IS_ODD))
        return self._wrong

    def groups_by_mistakes(self, tree: Hypothesis) -> bytes | None:
        """Each row's group: twice its class, and 1 more if it is wrong."""
        self.mistakes(tree)
        return self._groups

    def _groups_by_mistakes(self, tree: Hypothesis) -> bytes | None:
        if self.class_lanes is None or not isinstance(tree, (Leaf, Split)):
            return None
        if len(leaf_values(tree)) > MAX_LEAVES:
            wrong = as_lanes(bytes(super().mistakes(tree)))
        else:
            wrong = self.outputs(tree) ^ self.class_lanes
            if self.class_count > 2:
                wrong = as_lanes(self.as_bytes(wrong).translate(_ONE_UNLESS_ZERO))
        return self.as_bytes(2 * self.class_lanes + wrong)

    def check(self, weights: Sequence[float]) -> None:
        """Called with each round's weights. Merged rows cannot serve for all."""

    def unmerged(self, rows: Rows) -> Rows:
        """The rows as the plain search would see them."""
        return rows
