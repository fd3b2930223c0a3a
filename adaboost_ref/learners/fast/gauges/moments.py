"""Least squares."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import inf, sqrt

from ....core.distribution import TOLERANCE
from ..bins import Column
from ..index import Sweep
from ..sums import MomentCounter, Sums
from .gauge import Gauge, OpenBin


class Moments(Gauge):
    """The lean is the sum of w * (z - mean) over the side, where the range of z is the unit."""

    # This criterion's tolerance is absolute, and only known to be at most TOLERANCE here.
    whole = 0.5
    slack = TOLERANCE

    def __init__(self, sums: Sums, counter: MomentCounter, noise: float, reach: float) -> None:
        super().__init__(noise, reach)
        self._counter = counter
        self._sums = sums
        self._unit = 1 / sums[0].total
        self._mean = sums[1].total / sums[0].total

    def sweep(self, sweeps: Iterable[Sweep]) -> list[OpenBin]:
        """The path through a bin is no longer than the root of its size times its squares."""
        weights = self._sums[0].held
        firsts = self._sums[1].held
        mixed = self._counter.index.mixed
        unit = self._unit
        first_unit = unit / self._counter.range
        if 2 in self._sums:
            seconds = self._sums[2].held
            second_unit = first_unit / self._counter.range
        else:  # no z is further from 0 than half the range
            seconds = weights
            second_unit = unit / 4
        mean = self._mean / self._counter.range
        pad = 4 * self.noise  # keeps rounding from shortening the path
        bar = self.bar
        open_bins: list[OpenBin] = []
        for sweep in sweeps:
            s = unit * weights[sweep.start]
            u = first_unit * firsts[sweep.start] - mean * s
            running = sweep.running
            for slot in sweep.slots:
                size = unit * weights[slot]
                first = first_unit * firsts[slot]
                step = first - mean * size
                squares = second_unit * seconds[slot] - mean * (first + step) + pad
                s_end = s + size
                middle = u + u + step
                span = sqrt((size + pad) * squares) + (middle if middle > 0.0 else -middle)
                if span * span >= 4.0 * bar * s * (1.0 - s_end):
                    u_end = u + step
                    if mixed[slot]:
                        room = s * (1.0 - s) if s + s_end < 1.0 else s_end * (1.0 - s_end)
                        most = 0.25 * span * span / (room + 0.5 * pad)
                        if most >= bar:
                            most = min(most, self.without_bin(u, s, u_end, s_end, squares))
                            open_bins.append((most, slot, sweep, (u, s)))
                    if u_end * u_end >= bar * s_end * (1.0 - s_end):
                        self.note(u_end, s_end, slot, inf, sweep)
                        bar = self.bar
                if running:
                    u += step
                    s = s_end
        return open_bins

    def walk(self, open_bin: OpenBin, rows: Sequence[int], column: Column) -> None:
        _, slot, sweep, (u, s) = open_bin
        unit = self._unit
        mean = self._mean
        weights = self._counter.weights
        z = self._counter.z
        z_range = self._counter.range
        u *= z_range  # so that no z need be scaled
        curve = self.bar * z_range * z_range
        last = rows[0]
        for row in rows:
            if u * u >= curve * s * (1.0 - s) and column[last] != column[row]:
                self.note(u / z_range, s, slot, column[last], sweep)
                curve = self.bar * z_range * z_range
            size = unit * weights[row]
            u += size * (z[row] - mean)
            s += size
            last = row
