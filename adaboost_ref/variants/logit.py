"""Rule `logit`: LogitBoost, algorithm 3 of Friedman, Hastie and Tibshirani (2000)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import cosh, exp, fsum, log
from operator import add

from ..core.boosting import Round, Stop, at_chance
from ..core.distribution import Distribution, normalised
from ..learners.criteria import LeastSquares, weighted_mean, weighted_squares
from ..learners.grower import Grower, Rows, filled
from ..rules.run import Event, Kept
from .variant import Leaves, Replayed, Task, Variant, real_tree

Z_MAX = 4.0  # the paper's bound on the working response


def boost(task: Task) -> Iterator[Event]:
    y = list(map(float, task.data.labels))
    grower = task.learners.grower(task.data, LeastSquares(Z_MAX))
    D1 = task.data.first_distribution()
    D = D1
    F = [0.0] * len(y)  # 1
    for _ in range(task.settings.rounds):  # 2
        rows = Rows.all(responses(y, F), D.weights)  # (a)
        tree = grower.grow(rows)  # (b)
        means, error = least_squares(grower.by_leaf(tree, rows))
        if at_chance(error, chance=1):
            yield Stop.CHANCE
            return
        f = filled(tree, [task.settings.rate * 0.5 * mean for mean in means])
        yield Round(f, error, alpha=1.0)
        F = list(map(add, F, grower.predict(f)))  # (c)
        D = weights(D1, F)
    yield Stop.ROUNDS


def responses(labels: Sequence[float], F: Sequence[float]) -> list[float]:
    """z = (y* - p) / (p * (1 - p)), which is y * (1 + exp(-2yF)), at most Z_MAX in size."""
    bound = -0.5 * log(Z_MAX - 1)
    return [
        y * Z_MAX if y * f <= bound else y * (1.0 + exp(-2.0 * y * f)) for y, f in zip(labels, F)
    ]


def least_squares(leaves: Sequence[tuple[list[float], list[float]]]) -> tuple[list[float], float]:
    """Each leaf's mean of z, and the share of the sum of D * z * z that the means leave."""
    means = []
    left = []
    explained = []
    for z, w in leaves:
        mean = weighted_mean(z, w)
        means.append(mean)
        left.append(weighted_squares(z, w, about=mean))
        explained.append(fsum(w) * mean * mean)
    return means, fsum(left) / fsum(left + explained)


def weights(D1: Distribution, F: Sequence[float]) -> Distribution:
    """D1 * p * (1 - p), where p = 1 / (1 + exp(-2F)). That is D1 / (4 * cosh(F) ** 2)."""
    if max(F) > 19 or min(F) < -19:
        # From 19 on, cosh is exp / 2 in doubles. So a shift keeps the ratios, and none overflows.
        shift = max(0.0, min(map(abs, F)) - 19)
        F = [min(abs(f) - shift, 710.0) for f in F]
    lift = 2.0**1020  # against underflow
    return normalised([lift * w / c / c for w, c in zip(D1.weights, map(cosh, F))])


def replay(task: Task, rounds: Iterable[Kept]) -> Iterator[Replayed]:
    grower = Grower(task.data, LeastSquares(Z_MAX))
    D1 = task.data.first_distribution()
    D = D1
    F = [0.0] * len(task.data.labels)
    for kept in rounds:
        f = real_tree(kept)
        rows = Rows.all(responses(task.data.labels, F), D.weights)
        _, error = least_squares([(z, w) for z, w in grower.by_leaf(f, rows) if w])
        F = list(map(add, F, grower.predict(f)))
        after = weights(D1, F)
        yield Replayed(D, error, after)
        D = after


LOGIT = Variant("LogitBoost", Leaves.SCORE, boost, replay, weighs_mistakes=False)
