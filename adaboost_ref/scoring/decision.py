"""How an ensemble's sums become scores, a class and probabilities."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp, fsum, log, log1p, nextafter

from ..core.classifier import ties_to_zero
from ..core.distribution import FLOOR, TOLERANCE

Scores = list[list[float]]  # a list over the rows, for each score


@dataclass(frozen=True)
class Decision:
    exact: bool = False  # rule `imported`: with no tolerance, so the order of adding counts
    divisor: float = 1.0  # rule `imported`: dividing the scores can merge two neighbouring doubles
    scale: float = 2.0  # from a score to its log odds

    def tie(self, weights: Sequence[float]) -> float:
        """Scores this close are equal. `weights` are the totals of the terms in each sum."""
        return 0.0 if self.exact else TOLERANCE * max(weights)

    def settle(self, sums: Scores, weights: Sequence[float]) -> Scores:
        """The scores, in which those that count as tied are equal."""
        raise NotImplementedError

    def winners(self, scores: Scores) -> list[int]:
        """Each row's predicted class, as a position among the classes."""
        raise NotImplementedError

    def log_odds(self, scores: Scores) -> Iterator[Sequence[float]]:
        """For each row, the logarithms of the classes' probabilities, plus any constant."""
        raise NotImplementedError

    def probabilities(self, scores: Scores) -> list[list[float]]:
        """Rule `probability`: per row, one for each class. The predicted class has the highest."""
        return list(map(_normalise, self.log_odds(scores), self.winners(scores)))

    def log_probabilities(self, scores: Scores) -> list[list[float]]:
        """Finite even where a probability has underflowed to 0."""
        return [
            [log(p) if p > FLOOR else value - max(logs) for p, value in zip(shares, logs)]
            for shares, logs in zip(self.probabilities(scores), self.log_odds(scores))
        ]


@dataclass(frozen=True)
class Sign(Decision):
    """Rule `vote`: one score, which speaks for the second of two classes."""

    tie_winner: int = 1

    def settle(self, sums: Scores, weights: Sequence[float]) -> Scores:
        return sums if self.exact else [ties_to_zero(sums[0], weights[0])]

    def winners(self, scores: Scores) -> list[int]:
        if self.tie_winner == 1:
            return [0 if f < 0 else 1 for f in scores[0]]
        return [1 if f > 0 else 0 for f in scores[0]]

    def log_odds(self, scores: Scores) -> Iterator[Sequence[float]]:
        return ((0.0, self.scale * f) for f in scores[0])

    def probabilities(self, scores: Scores) -> list[list[float]]:
        """The same numbers, found faster."""
        rows = []
        for f, winner in zip(scores[0], self.winners(scores)):
            odds = exp(-abs(self.scale * f))
            total = 1 + odds
            low = odds / total
            high = 1 / total if odds < 1 else nextafter(low, 1)
            rows.append([low, high] if winner == 1 else [high, low])
        return rows


@dataclass(frozen=True)
class Highest(Decision):
    """Rule `classes`: a score for each class, and the first of the highest wins."""

    against_the_rest: bool = False  # whether each score comes from a binary run of its own

    def settle(self, sums: Scores, weights: Sequence[float]) -> Scores:
        if self.exact:
            return sums
        tops = list(map(max, *sums))
        tie = self.tie(weights)
        return [[top if top - f <= tie else f for f, top in zip(score, tops)] for score in sums]

    def winners(self, scores: Scores) -> list[int]:
        if self.divisor != 1:
            scores = [[f / self.divisor for f in score] for score in scores]
        return [row.index(max(row)) for row in zip(*scores)]

    def log_odds(self, scores: Scores) -> Iterator[Sequence[float]]:
        logs = [[self.scale * f for f in score] for score in scores]
        if self.against_the_rest:  # ln(1 / (1 + exp(-x))), in a form that cannot overflow
            logs = [[min(x, 0) - log1p(exp(-abs(x))) for x in score] for score in logs]
        return zip(*logs)


@dataclass(frozen=True)
class Median(Decision):
    """Rule `r2`: each tree has a sum to itself, and the one score is their weighted median."""

    def settle(self, sums: Scores, weights: Sequence[float]) -> Scores:
        half = self.half(weights)
        return [[row[first_to_reach(half, _order(row), weights)] for row in zip(*sums)]]

    def half(self, weights: Sequence[float]) -> float:
        """The running weight that the median must reach."""
        return 0.5 * fsum(weights) * (1 if self.exact else 1 - TOLERANCE)

    def middle(self, values: Sequence[float], weights: Sequence[float]) -> int:
        """The position of the least value at which the running weight reaches half."""
        return first_to_reach(self.half(weights), _order(values), weights)


def first_to_reach(half: float, order: Sequence[int], weights: Sequence[float]) -> int:
    """The position, of those in this order, at which the running weight reaches half."""
    running = 0.0
    for position in order:
        running += weights[position]
        if running >= half:
            break
    return position


def _order(values: Sequence[float]) -> list[int]:
    return sorted(range(len(values)), key=values.__getitem__)


def _normalise(logs: Sequence[float], winner: int) -> list[float]:
    largest = max(logs)
    odds = [exp(value - largest) for value in logs]
    total = fsum(odds)
    shares = [value / total for value in odds]
    rival = max(shares[:winner] + shares[winner + 1 :])
    if shares[winner] <= rival:  # a tie: one step up, so that any argmax finds the prediction
        shares[winner] = nextafter(rival, 1)
    return shares
