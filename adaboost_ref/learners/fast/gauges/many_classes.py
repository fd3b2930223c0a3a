"""Gini, with more than two classes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from math import dist, hypot, inf, sqrt
from operator import add, mul

from ..bins import Column
from ..index import TOTAL, Sweep
from ..sums import ClassCounter, Sums
from .gauge import Gauge, OpenBin


class ManyClasses(Gauge):
    """The lean is a vector, of each class's weight beyond a fair share, and u its length."""

    diameter = sqrt(2)

    def __init__(self, sums: Sums, counter: ClassCounter, noise: float, reach: float) -> None:
        self._counter = counter
        self._position = {k: i for i, k in enumerate(sums)}
        by_slot = zip(*[tally.held for tally in sums.values()])  # they share a scale
        self._by_slot = list(islice(by_slot, len(counter.index.feature)))
        self._totals = self._by_slot[TOTAL]
        self._held_unit = 1 / sum(self._totals)
        self._unit = 1 / sum([tally.total for tally in sums.values()])
        self._shares = [self._held_unit * total for total in self._totals]
        self._squares = hypot(*self._shares) ** 2
        self.whole = 1 - self._squares
        super().__init__(noise, reach)

    def sweep(self, sweeps: Iterable[Sweep]) -> list[OpenBin]:
        """A bin's stretch has two bounds on its length: for even classes, and for a dominant one.

        u² follows from the side's distances to no rows and to all rows, well enough to sift.
        """
        by_slot = self._by_slot
        totals = self._totals
        shares = self._shares
        squares = self._squares
        pad = 4 * self.noise
        unevenness = hypot(*[share - 1 / len(shares) for share in shares])
        dominant = shares.index(max(shares))
        short = sqrt(1 - 2 * shares[dominant] + squares + pad)  # the step of that class's rows
        long = sqrt(1 + squares + pad)  # and at most that of the others
        mixed = self._counter.index.mixed
        unit = self._held_unit
        saving = unit * (long - short)
        bar = self.bar
        open_bins: list[OpenBin] = []
        for sweep in sweeps:
            running = sweep.running
            below = by_slot[sweep.start]
            s = unit * sum(below)
            u = self._lean(below, unit, s) if s else 0.0
            for slot in sweep.slots:
                weights = by_slot[slot]
                side = tuple(map(add, below, weights)) if s else weights
                s_end = unit * sum(side)
                rest = 1.0 - s_end
                near = unit * hypot(*side)
                far = unit * dist(side, totals)
                u_end = sqrt(near * near * rest + (far * far - squares * rest) * s_end + pad)
                if u_end * u_end >= bar * s_end * rest and self.diameter * u_end >= bar:
                    self.note(self._lean(side, unit, s_end), s_end, slot, inf, sweep)
                    bar = self.bar
                if mixed[slot]:
                    size = s_end - s
                    even = unit * hypot(*weights) + size * unevenness
                    uneven = size * long - weights[dominant] * saving
                    span = u + u_end + (even if even < uneven else uneven)
                    room = s * (1.0 - s) if s < rest else s_end * rest
                    if span * span >= 4.0 * bar * room:
                        u_most = min(u_end, self.diameter * (rest + pad))
                        most = self.without_bin(u, s, u_most, s_end, uneven * long)
                        most = min(most, 0.25 * span * span / (room + 0.5 * pad))
                        open_bins.append((most, slot, sweep, below))
                if running:
                    below = side
                    u = u_end
                    s = s_end
        return open_bins

    def walk(self, open_bin: OpenBin, rows: Sequence[int], column: Column) -> None:
        """A row changes one class's weight, so u² follows in a few steps, well enough to sift."""
        _, slot, sweep, start = open_bin
        shares = self._shares
        squares = self._squares
        below = [self._held_unit * own for own in start]
        s = sum(below)
        near = hypot(*below) ** 2 + 16 * self.noise
        along = 2.0 * sum(map(mul, below, shares))
        classes = self._counter.classes
        weights = self._counter.weights
        position = self._position
        unit = self._unit
        bar = self.bar
        last = rows[0]
        for row in rows:
            if near >= s * (along - s * squares + bar * (1.0 - s)) and column[last] != column[row]:
                self.note(self._lean(below, 1.0, s), s, slot, column[last], sweep)
                bar = self.bar
            size = unit * weights[row]
            k = position[classes[row]]
            own = below[k]
            below[k] = own + size
            near += size * (own + own + size)
            along += 2.0 * size * shares[k]
            s += size
            last = row

    def _lean(self, below: Sequence[float], unit: float, s: float) -> float:
        return hypot(*[unit * own - share * s for own, share in zip(below, self._shares)])
