"""A criterion says what to sum for each row, and what one side of a split costs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import repeat
from math import fsum, sqrt
from operator import eq, mul

from ..core.distribution import TOLERANCE
from ..core.stump import class_weights


class Criterion:
    """Each method is given one node's rows alone. By default it sums each class's weight."""

    # Whether "no split" is a candidate, and the first, in a node whose children would be leaves.
    may_decline = True

    def scaled(self, targets: Sequence[float], weights: Sequence[float]) -> Sequence[float]:
        """The targets as the search sums them."""
        return targets

    def amounts(self, targets: Sequence[float], weights: Sequence[float]) -> list[list[float]]:
        """For each sum, what each row adds to it."""
        return [class_weights(targets, weights, label) for label in sorted(set(targets))]

    def cost(self, sums: Sequence[float]) -> float:
        raise NotImplementedError

    def limit(self, least: float, targets: Sequence[float], weights: Sequence[float]) -> float:
        """Rule `choice`: the highest cost that counts as equal to the least."""
        return (1 + TOLERANCE) * least

    def is_pure(self, targets: Sequence[float], weights: Sequence[float]) -> bool:
        return all_equal(targets, targets[-1])


class Error(Criterion):
    """Rule `choice`, for two classes: a side gets its lighter class wrong."""

    def cost(self, sums: Sequence[float]) -> float:
        return min(sums)


class Gini(Criterion):
    """Rule `tree`."""

    may_decline = False

    def cost(self, sums: Sequence[float]) -> float:
        """Weight times Gini index, as a sum over pairs of classes so that nothing is subtracted."""
        total = fsum(sums)
        pairs = 0.0
        earlier = 0.0
        for weight in sums:
            pairs += weight * (earlier / total)
            earlier += weight
        return 2 * pairs


class Z(Criterion):
    """Rule `real`."""

    def cost(self, sums: Sequence[float]) -> float:
        W_minus, W_plus = sums
        return 2 * sqrt(W_plus) * sqrt(W_minus)


class SquaredError(Criterion):
    """Rule `gentle`: of labels -1 and +1, about their weighted mean. It is twice Gini's cost."""

    def cost(self, sums: Sequence[float]) -> float:
        W_minus, W_plus = sums
        if W_plus == 0:
            return 0.0
        return 4 * W_plus * (W_minus / (W_plus + W_minus))  # dividing first avoids underflow


class LeastSquares(Criterion):
    """Rule `logit`: the weighted squared error of a target z about its mean."""

    def __init__(self, largest: float = 1.0) -> None:
        self.largest = largest  # no scaled z is further from 0

    def amounts(self, targets: Sequence[float], weights: Sequence[float]) -> list[list[float]]:
        return [list(weights), list(map(mul, weights, self.scaled(targets, weights)))]

    def cost(self, sums: Sequence[float]) -> float:
        """Less the sum of w * z * z, which is the same for all of a node's candidates."""
        weight, total = sums
        return -total * (total / weight) if weight else 0.0

    def limit(self, least: float, targets: Sequence[float], weights: Sequence[float]) -> float:
        return least + TOLERANCE * weighted_squares(self.scaled(targets, weights), weights)

    def is_pure(self, targets: Sequence[float], weights: Sequence[float]) -> bool:
        cost = weighted_squares(targets, weights, about=weighted_mean(targets, weights))
        return cost <= TOLERANCE * weighted_squares(targets, weights)


class CentredLeastSquares(LeastSquares):
    """Rule `r2`: the user's targets may lie far from 0, and at any scale."""

    def scaled(self, targets: Sequence[float], weights: Sequence[float]) -> Sequence[float]:
        mean = weighted_mean(targets, weights)
        spread = max(targets) - min(targets) or 1.0
        return [(y - mean) / spread for y in targets]

    def is_pure(self, targets: Sequence[float], weights: Sequence[float]) -> bool:
        return all_equal(targets, targets[-1])


def all_equal(values: Iterable[float], last: float) -> bool:
    """In a table that is sorted by its labels, the last is the likeliest to differ at once."""
    return all(map(eq, values, repeat(last)))


def weighted_mean(values: Sequence[float], weights: Sequence[float]) -> float:
    """Rounding cannot take it outside the values, so that of equal values is exact."""
    mean = fsum(map(mul, weights, values)) / fsum(weights)
    if not any(value <= mean for value in values):
        return min(values)
    if not any(value >= mean for value in values):
        return max(values)
    return mean


def weighted_squares(
    values: Sequence[float], weights: Sequence[float], about: float = 0.0
) -> float:
    if about:
        values = [value - about for value in values]
    return fsum([w * z * z for w, z in zip(weights, values)])


def class_totals(labels: Sequence[float], weights: Sequence[float]) -> dict[float, float]:
    """The weight of each class that occurs, in the classes' order."""
    members: dict[float, list[float]] = {}
    for label, weight in zip(labels, weights):
        members.setdefault(label, []).append(weight)
    return {label: fsum(members[label]) for label in sorted(members)}


def heaviest_class(totals: dict[float, float]) -> int:
    most = max(totals.values())
    return next(int(label) for label, total in totals.items() if (1 + TOLERANCE) * total >= most)
