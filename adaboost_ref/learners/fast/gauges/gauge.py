"""What a split gains, approximately, and in which bins a high gain may lie.

For every criterion, two numbers describe the side below. Its size s runs from 0 to 1. Its lean u
says how far its mix of labels is from one that gains nothing. As the side grows row by row, the
point (u, s) walks a path, and the gain rises as the point moves away from u = 0. The points that
gain less than a given bar lie within an ellipse, the fence. So a bin is ruled out if the corners of
its stretch of the path are within the fence.

These loops are where the time goes, which is why each has its test of the fence written out.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ....core.distribution import TOLERANCE
from ..bins import Column
from ..index import Sweep
from ..sums import ROUNDING

# A side below: its gain, u and s; the slot of its last bin; the greatest value that it takes from
# that bin, or infinity for all; and its sweep.
Side = tuple[float, float, float, int, float, Sweep]
Start = Sequence[float]  # the sums before a bin, in whatever form the gauge's own walk needs
OpenBin = tuple[float, int, Sweep, Start]  # first, the most that a threshold in it can gain


class Gauge:
    """One node's measure. Its costs are the criterion's, in some unit.

    As they stand here, they are those of Gini and least squares, which gain u² / (s * (1 - s)).
    """

    whole: float  # the cost of no split
    origin = 0.0  # the lean of an empty side
    slack = 0.0  # any further doubt about a cost
    diameter = 1.0  # at most how far apart the two sides' means are

    def __init__(self, noise: float, reach: float) -> None:
        self.noise = noise  # at most how far a computed u or s is from the true one
        self.reach = reach  # above this many times the least, a cost is surely not chosen
        self.bar = 0.0  # a side that is computed to gain less is surely not chosen
        self.noted: list[Side] = []
        # Noise in u and s moves a gain by a few times as much, since |u| <= diameter * s * (1 - s).
        self._margin = (reach - 1) * self.whole + 2 * self.slack + 32 * noise

    def gain(self, u: float, s: float) -> float:
        return u * u / (s * (1.0 - s) + 2.0 * self.noise)

    def note(self, u: float, s: float, slot: int, value: float, sweep: Sweep) -> None:
        """Keep a side if it reaches the bar, which it may then raise."""
        gain = self.gain(u, s)
        if gain >= self.bar:
            self.noted.append((gain, u, s, slot, value, sweep))
            bar = gain - self._margin
            if bar > self.bar:
                self.bar = bar

    def cost(self, u: float, s: float) -> tuple[float, float]:
        """The least and the most that the true cost can be."""
        noise = self.noise
        room = s * (1 - s)
        least_gain = max(0.0, abs(u) - noise) ** 2 / (max(0.0, room) + noise)
        most_gain = (abs(u) + noise) * self.diameter  # |u| times the distance between the means
        if room > noise:
            most_gain = min(most_gain, (abs(u) + noise) ** 2 / (room - noise))
        # An error in `whole` shifts all the costs alike, and so matters only to their tolerance.
        slack = self.slack + 4 * TOLERANCE * noise + 4 * ROUNDING
        return self.whole - most_gain - slack, self.whole - least_gain + slack

    def without_bin(self, u: float, s: float, u_end: float, s_end: float, squares: float) -> float:
        """No threshold in a bin gains more than if its rows, with these squares, cost nothing."""
        pad = 2.0 * self.noise
        return u * u / (s + pad) + u_end * u_end / (1.0 - s_end + pad) + squares + 4.0 * pad

    def sweep(self, sweeps: Iterable[Sweep]) -> list[OpenBin]:
        """Note the sides that end with a bin. Give the mixed bins that may leave the fence."""
        raise NotImplementedError

    def walk(self, open_bin: OpenBin, rows: Sequence[int], column: Column) -> None:
        """Note the sides outside the fence, as the node's rows in a bin join one by one."""
        raise NotImplementedError
