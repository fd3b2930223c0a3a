"""Gini, the error and Z, where two sums describe a side."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import inf, sqrt

from ..bins import Column
from ..index import Sweep
from ..sums import ClassCounter, Sums
from .gauge import Gauge, OpenBin


class TwoClasses(Gauge):
    """Each unit of a class's weight moves u by that class's pull, and s by its push."""

    def __init__(self, sums: Sums, counter: ClassCounter, noise: float, reach: float) -> None:
        minus, plus = sums.values()
        self._counter = counter
        self._plus_class = max(sums)
        self._minus = minus.held
        self._plus = plus.held
        self._moves = down, up, minus_push, plus_push = self.moves(minus.total, plus.total)
        self._held_moves = (
            down * minus.scale,
            up * plus.scale,
            minus_push * minus.scale,
            plus_push * plus.scale,
        )
        super().__init__(noise, reach)

    def moves(self, minus: float, plus: float) -> tuple[float, float, float, float]:
        """From the classes' weights in the node: the pulls of -1 and +1, and their pushes.

        For Gini, s is the side's share of the weight, and u its +1 weight beyond a fair share.
        """
        weight = minus + plus
        self.whole = (minus / weight) * (plus / weight)
        return -plus / weight / weight, minus / weight / weight, 1 / weight, 1 / weight

    def fence(self) -> tuple[float, float, float]:
        """A point is outside if |u| >= gap, and u * u >= flat + curve * s * (1 - s)."""
        return self.bar - 2.0 * self.noise, 0.0, self.bar

    def sweep(self, sweeps: Iterable[Sweep]) -> list[OpenBin]:
        """In a bin, u is highest if its +1 rows come first, and lowest if its -1 rows do."""
        minus = self._minus
        plus = self._plus
        mixed = self._counter.index.mixed
        down, up, minus_push, plus_push = self._held_moves
        gap, flat, curve = self.fence()
        open_bins: list[OpenBin] = []
        for sweep in sweeps:
            start = sweep.start
            running = sweep.running
            u = plus[start] * up + minus[start] * down
            s = plus[start] * plus_push + minus[start] * minus_push
            for slot in sweep.slots:
                p = plus[slot]
                m = minus[slot]
                high = u + p * up
                fall = m * down
                low = u + fall
                s_high = s + p * plus_push
                growth = m * minus_push
                if (high >= gap and high * high >= flat + curve * s_high * (1.0 - s_high)) or (
                    -low >= gap and low * low >= flat + curve * (s + growth) * (1.0 - s - growth)
                ):
                    if mixed[slot]:
                        most = max(self.gain(high, s_high), self.gain(low, s + growth))
                        open_bins.append((most, slot, sweep, (u, s)))
                    u_end = high + fall
                    s_end = s_high + growth
                    if u_end * u_end >= flat + curve * s_end * (1.0 - s_end):
                        self.note(u_end, s_end, slot, inf, sweep)
                        gap, flat, curve = self.fence()
                if running:
                    u = high + fall
                    s = s_high + growth
        return open_bins

    def walk(self, open_bin: OpenBin, rows: Sequence[int], column: Column) -> None:
        _, slot, sweep, (u, s) = open_bin
        down, up, minus_push, plus_push = self._moves
        _, flat, curve = self.fence()
        classes = self._counter.classes
        weights = self._counter.weights
        plus_class = self._plus_class
        last = rows[0]
        for row in rows:
            if u * u >= flat + curve * s * (1.0 - s) and column[last] != column[row]:
                self.note(u, s, slot, column[last], sweep)
                _, flat, curve = self.fence()
            weight = weights[row]
            if classes[row] == plus_class:
                u += weight * up
                s += weight * plus_push
            else:
                u += weight * down
                s += weight * minus_push
            last = row


class ErrorGauge(TwoClasses):
    """Voting -1 below errs by 1/2 + u, and voting +1 by 1/2 - u. The size plays no part."""

    whole = 0.5

    def moves(self, minus: float, plus: float) -> tuple[float, float, float, float]:
        weight = minus + plus
        self.origin = (minus - plus) / weight / 2
        return -1 / weight, 1 / weight, 0.0, 0.0

    def gain(self, u: float, s: float) -> float:
        return abs(u)

    def cost(self, u: float, s: float) -> tuple[float, float]:
        return 0.5 - abs(u) - self.noise, 0.5 - abs(u) + self.noise

    def sweep(self, sweeps: Iterable[Sweep]) -> list[OpenBin]:
        """Here u is counted in the unit of the +1 class's sums, which saves scaling those."""
        minus = self._minus
        plus = self._plus
        mixed = self._counter.index.mixed
        down, unit, _, _ = self._held_moves
        down /= unit
        origin = self.origin / unit
        upper = (self.bar - self.noise) / unit
        lower = -upper
        open_bins: list[OpenBin] = []
        for sweep in sweeps:
            u = origin + plus[sweep.start] + minus[sweep.start] * down
            running = sweep.running
            for slot in sweep.slots:
                high = u + plus[slot]
                fall = minus[slot] * down
                if high >= upper or u + fall <= lower:
                    if mixed[slot]:
                        most = high if high > -u - fall else -u - fall
                        open_bins.append((unit * most, slot, sweep, (unit * u,)))
                    if not lower < high + fall < upper:
                        self.note(unit * (high + fall), 0.0, slot, inf, sweep)
                        upper = (self.bar - self.noise) / unit
                        lower = -upper
                if running:
                    u = high + fall
        return open_bins

    def walk(self, open_bin: OpenBin, rows: Sequence[int], column: Column) -> None:
        _, slot, sweep, (u,) = open_bin
        pulls = self._moves[:2]
        upper = self.bar
        lower = -upper
        classes = self._counter.classes
        weights = self._counter.weights
        last = rows[0]
        for row in rows:
            if (u >= upper or u <= lower) and column[last] != column[row]:
                self.note(u, 0.0, slot, column[last], sweep)
                upper = self.bar
                lower = -upper
            u += weights[row] * pulls[classes[row]]
            last = row


class ZGauge(TwoClasses):
    """If the side holds the shares p and q of the two classes, u is p - q, and s their mean."""

    whole = 1.0

    def moves(self, minus: float, plus: float) -> tuple[float, float, float, float]:
        return -1 / minus, 1 / plus, 0.5 / minus, 0.5 / plus

    def gain(self, u: float, s: float) -> float:
        return 1.0 - _roots(u, s, -self.noise)

    def note(self, u: float, s: float, slot: int, value: float, sweep: Sweep) -> None:
        """Near a pure side the roots magnify the noise, so no one margin suits every side."""
        gain = self.gain(u, s)
        if gain >= self.bar:
            self.noted.append((gain, u, s, slot, value, sweep))
            self.bar = max(self.bar, 1.0 - self.reach * _roots(u, s, self.noise) - self.noise)

    def cost(self, u: float, s: float) -> tuple[float, float]:
        return _roots(u, s, -self.noise), _roots(u, s, self.noise)

    def fence(self) -> tuple[float, float, float]:
        """The cost is c where c² u² = (1 - c²) * (4 s (1 - s) - (1 - c²)), and |u| >= 1 - c²."""
        square = max((1.0 - self.bar) ** 2, 1e-4)
        gain = 1.0 - square
        if gain <= self.noise:
            return -inf, 0.0, 0.0
        curve = 4.0 * gain / square
        return gain - self.noise, -gain * gain / square - (2.0 + curve) * self.noise, curve


def _roots(u: float, s: float, shift: float) -> float:
    """Z, with each class's share of each side shifted by so much."""
    p = s + 0.5 * u
    q = s - 0.5 * u
    below = (p + shift) * (q + shift) if p > -shift and q > -shift else 0.0
    p = 1.0 - p
    q = 1.0 - q
    above = (p + shift) * (q + shift) if p > -shift and q > -shift else 0.0
    return sqrt(below) + sqrt(above)
