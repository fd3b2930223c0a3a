"""Rule `logit`: LogitBoost, algorithm 3 of Friedman, Hastie and Tibshirani (2000).

In place of the paper's F, each row keeps t = -2yF. Then exp(t) is the odds against its own label.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import exp, fsum, log1p
from operator import mul, sub

from ..core.boosting import Round, Stop, at_chance
from ..core.distribution import Distribution, normalised
from ..learners.criteria import LeastSquares, weighted_squares
from ..learners.grower import Grower, Rows, filled
from ..rules.run import Event, Kept
from ..rules.tree import Tree, leaf_values
from .exponential import MAX_EXPONENT, times_exp
from .variant import Leaves, Replayed, Task, Variant, real_tree

Z_MAX = 4.0  # the paper's bound on the working response


def boost(task: Task) -> Iterator[Event]:
    y = list(map(float, task.data.labels))
    grower = task.learners.grower(task.data, LeastSquares(Z_MAX))
    D1 = task.data.first_distribution()
    t = [0.0] * len(y)  # 1
    for _ in range(task.settings.rounds):  # 2
        z, D = responses_and_weights(y, t, D1)  # (a)
        rows = Rows.all(z, D.weights)
        tree = grower.grow(rows)  # (b)
        means, error = least_squares(grower, tree, rows)
        if at_chance(error, chance=1):
            yield Stop.CHANCE
            return
        f = filled(tree, [task.settings.rate * 0.5 * mean for mean in means])
        yield Round(f, error, alpha=1.0)
        t = with_tree(t, grower, f)  # (c)
    yield Stop.ROUNDS


def responses_and_weights(
    labels: Sequence[float], t: Sequence[float], D1: Distribution
) -> tuple[list[float], Distribution]:
    """z = (y* - p) / (p * (1 - p)), at most Z_MAX in size; and D1 * p * (1 - p), normalised."""
    if max(t) > MAX_EXPONENT or min(t) < -MAX_EXPONENT:  # too far out, so go by logarithms
        odds = [exp(min(each, MAX_EXPONENT)) for each in t]
        D = times_exp(D1, [-size - 2 * log1p(exp(-size)) for size in map(abs, t)])
    else:
        odds = list(map(exp, t))
        lift = 2.0**1020  # against underflow
        D = normalised([lift * w / (o + 2.0 + 1.0 / o) for w, o in zip(D1.weights, odds)])
    most = Z_MAX - 1
    return [y + y * o if o < most else y * Z_MAX for y, o in zip(labels, odds)], D


def least_squares(grower: Grower, tree: Tree[object], rows: Rows) -> tuple[list[float], float]:
    """Each leaf's mean of z, and the share of the sum of D * z * z that the means leave."""
    weights, products = grower.by_leaf(tree, rows, rows.weights, rows.products)
    sums = list(map(fsum, products))
    means = [S / fsum(w) if w else 0.0 for S, w in zip(sums, weights)]
    whole = fsum(map(mul, rows.products, rows.targets))
    left = whole - fsum(map(mul, sums, means))
    if left < whole / 1000:  # most of its digits have cancelled
        misses = map(sub, rows.targets, grower.predict(filled(tree, means)))
        left = weighted_squares(list(misses), rows.weights)
    return means, left / whole


def with_tree(t: Sequence[float], grower: Grower, f: Tree[float]) -> list[float]:
    """After F + f. A group is the rows of one leaf that have one label."""
    steps = [-2 * y * c for c in leaf_values(f) for y in (-1, +1)]
    return [each + steps[group] for each, group in zip(t, grower.group_numbers(f, K=2))]


def replay(task: Task, rounds: Iterable[Kept]) -> Iterator[Replayed]:
    y = task.data.labels
    grower = Grower(task.data, LeastSquares(Z_MAX))
    D1 = task.data.first_distribution()
    t = [0.0] * len(y)
    z, D = responses_and_weights(y, t, D1)
    for kept in rounds:
        f = real_tree(kept)
        _, error = least_squares(grower, f, Rows.all(z, D.weights))
        t = with_tree(t, grower, f)
        z, after = responses_and_weights(y, t, D1)
        yield Replayed(D, error, after)
        D = after


LOGIT = Variant("LogitBoost", Leaves.SCORE, boost, replay, weighs_mistakes=False)
