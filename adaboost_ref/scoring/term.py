"""One round's part in the scores: a tree whose leaves hold what they add."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isnan, sqrt
from operator import add
from typing import cast

from ..core.training_set import Columns
from ..rules.run import Kept, Output
from ..rules.tree import Mapped, Rule, leaf_values, map_outputs
from ..variants.variant import Leaves
from .decision import Scores

Adds = Mapping[int, float]  # what a leaf adds to each sum that it names


@dataclass(frozen=True)
class Term:
    rule: Rule[Adds]
    sums: Sequence[int]  # those that its leaves may name
    weight: float  # the size of its vote
    merit: float  # what it counts for in a feature's importance
    targets: Rule[float] | None = None  # a regression estimator: its outputs are what it adds

    def add_to(self, sums: Scores, columns: Columns) -> None:
        if self.targets is not None:
            (k,) = self.sums
            sums[k] = list(map(add, sums[k], self.targets.predict(columns)))
            return
        leaves = self.rule.predict(columns)
        if len(self.sums) == 1:
            (k,) = self.sums
            sums[k] = [f + adds[k] for f, adds in zip(sums[k], leaves)]
        else:
            for row, adds in enumerate(leaves):
                for k in adds:
                    sums[k][row] += adds[k]


def term_of(kept: Kept, leaves: Leaves, slot: int, class_count: int) -> Term:
    """`slot` is the sum that a single number goes to: its run's or, under a median, its own."""
    alpha = kept.alpha

    def adds(output: Output) -> Adds:
        if isinstance(output, tuple) and class_count == 2:
            return {slot: alpha * output[1]}  # f is the second class's score
        if isinstance(output, tuple):
            return {k: alpha * score for k, score in enumerate(output)}
        if leaves is Leaves.CLASS:
            return {int(output): alpha}
        if leaves is Leaves.TARGET:
            return {slot: output}
        return {slot: alpha * output}

    rule = map_outputs(kept.hypothesis, adds)
    sums = range(class_count) if class_count > 2 and not leaves.binary else (slot,)
    if leaves is Leaves.TARGET and isinstance(rule, Mapped):
        return Term(rule, sums, abs(alpha), abs(alpha), cast("Rule[float]", kept.hypothesis))
    if leaves.are_votes or leaves is Leaves.TARGET or isinstance(rule, Mapped):
        return Term(rule, sums, abs(alpha), abs(alpha))
    largest = max(abs(added) for leaf in leaf_values(rule) for added in leaf.values())
    return Term(rule, sums, largest, largest if isnan(kept.error) else sqrt(1 - kept.error))
