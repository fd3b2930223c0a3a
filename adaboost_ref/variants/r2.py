"""Rule `r2`: AdaBoost.R2 for regression, from section 3 of Drucker (1997)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import exp, expm1, fsum, log
from operator import mul, sub

from ..core.boosting import Round, Stop, at_chance, perfect_alpha
from ..core.distribution import Distribution, normalised
from ..core.resampling import with_restarts
from ..learners.criteria import CentredLeastSquares
from ..rules.run import Event, Kept
from ..rules.settings import Settings
from ..rules.tree import Rule
from .exponential import MAX_EXPONENT, times_exp
from .variant import Leaves, Replayed, Task, Variant, real_tree

Attempt = tuple[Rule[float], list[float], float]  # a tree, each row's loss, and the average loss


def boost(task: Task) -> Iterator[Event]:
    fit_on_draw = task.learners.regressor(task.data, task.targets, CentredLeastSquares())
    alphas: list[float] = []
    D = task.data.first_distribution()

    def fit_a_draw() -> Attempt:
        h, predictions = fit_on_draw(D)  # 1 to 3
        L = losses(task, predictions)  # 4
        return h, L, average(D, L)  # 5

    def fails(attempt: Attempt) -> bool:
        _, _, error = attempt
        return at_chance(error)

    for _ in range(task.settings.rounds):
        (h, L, error), restarts = with_restarts(fit_a_draw, fails, task.settings.max_restarts)
        if at_chance(error):
            yield Stop.CHANCE
            return
        if error == 0:
            yield Round(h, error, perfect_alpha(alphas), restarts)
            yield Stop.PERFECT
            return
        alpha = r2_alpha(error, task.settings, task.class_count)  # 6
        alphas.append(alpha)
        yield Round(h, error, alpha, restarts)
        D = update(D, L, alpha)  # 7
    yield Stop.ROUNDS


def losses(task: Task, predictions: Sequence[float]) -> list[float]:
    """Each row's miss as a share of the largest, and then through the loss function."""
    misses = list(map(abs, map(sub, predictions, task.targets)))
    largest = max(misses)
    if largest == 0:
        return misses
    linear = [miss / largest for miss in misses]
    if task.settings.loss == "square":
        return [L * L for L in linear]
    if task.settings.loss == "exponential":
        return [-expm1(-L) for L in linear]  # 1 - exp(-L)
    return linear


def average(D: Distribution, L: Sequence[float]) -> float:
    return fsum(map(mul, D.weights, L))


def r2_alpha(error: float, settings: Settings, class_count: int) -> float:
    """ln(1 / beta), where beta = error / (1 - error)."""
    return settings.rate * log((1 - error) / error)


def update(D: Distribution, L: Sequence[float], alpha: float) -> Distribution:
    """D * beta ** (1 - L), normalised. The common factor beta cancels."""
    if not 0 <= alpha <= MAX_EXPONENT:
        return times_exp(D, [alpha * loss for loss in L])
    return normalised([w * exp(alpha * loss) for w, loss in zip(D.weights, L)])


def replay(task: Task, rounds: Iterable[Kept]) -> Iterator[Replayed]:
    D = task.data.first_distribution()
    for kept in rounds:
        L = losses(task, real_tree(kept).predict(task.data.columns))
        after = update(D, L, kept.alpha) if kept.error > 0 else D
        yield Replayed(D, average(D, L), after)
        D = after


R2 = Variant("AdaBoost.R2", Leaves.TARGET, boost, replay, lambda class_count: 0.5, r2_alpha)
