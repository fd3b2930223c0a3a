"""The sums in every bin, with a bound on their rounding, and how to get them cheaply."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from operator import sub
from typing import NamedTuple

from ...core.distribution import FLOOR
from ...rules.dataset import fetcher
from ..criteria import LeastSquares
from ..grower import Moved, Rows
from .codes import commonest_first, marked
from .index import TOTAL, Histogram, Index

ROUNDING = 2.0**-53  # the relative error of one operation
_UNDERFLOW = 1e-250  # more than underflow and the floor can do to any sum here
_MAX_DRIFT = 32  # times the error of a fresh count
_LONG_TABLE = 3000  # rows


class Tally(NamedTuple):
    """One sum, in every slot. A true sum is `scale` times the one held."""

    held: Histogram
    scale: float
    error: float  # at most how far the additions have taken a column's bins, all together

    @classmethod
    def of(cls, held: Histogram, scale: float, terms: int) -> Tally:
        """For terms from 0 up."""
        return cls(held, scale, (terms + 16) * ROUNDING * scale * held[TOTAL] + _UNDERFLOW)

    @property
    def total(self) -> float:
        return self.scale * self.held[TOTAL]

    def less(self, part: Tally) -> Tally:
        """They must have the same scale."""
        error = self.error + part.error + 4 * ROUNDING * abs(self.total)
        return Tally(list(map(sub, self.held, part.held)), self.scale, error)


Sums = dict[int, Tally]  # by class, or by moment


class ClassCounter:
    """Sums each class's weight.

    An update multiplies all the rows of one group by one factor. So the factor of a class's largest
    group goes into the scale of the whole class, and only its other rows are added anew.
    """

    def __init__(self, index: Index, classes: Sequence[int]) -> None:
        self.index = index
        self.classes = classes
        self.weights: Sequence[float] = ()
        self._present = sorted(set(classes))
        self._root: Sums = {}  # with the cells, to be added to

    def root(self, rows: Rows, moved: Moved | None) -> Sums:
        """Start a tree. `moved` is of use if it fits into bytes."""
        sums = self._follow(rows.weights, moved) if isinstance(moved, bytes) else None
        self.weights = rows.table_weights
        self._root = sums or self._count(rows.numbers, dict.fromkeys(self._present, 1.0))
        return self._root

    def count(self, rows: Sequence[int]) -> Sums:
        """For some of the root's rows."""
        present = self._present
        if len(present) > 2:
            present = sorted(set(fetcher(rows)(self.classes)))
        sums = self._count(rows, {k: self._root[k].scale for k in present})
        without_cells = self.index.without_cells
        return {k: Tally(without_cells(t.held), t.scale, t.error) for k, t in sums.items()}

    def _count(self, rows: Sequence[int], scales: dict[int, float]) -> Sums:
        index = self.index
        destinations = {k: (index.histogram(), 1 / scale) for k, scale in scales.items()}
        index.add(rows, self.weights, self.classes, destinations)
        return {
            k: Tally.of(index.complete(histogram), scales[k], len(rows))
            for k, (histogram, _) in destinations.items()
        }

    def _follow(self, weights: Sequence[float], groups: bytes) -> Sums | None:
        """None if it is time to count afresh."""
        factors: dict[int, float] = {}  # of each class's largest group
        changed = set()  # the classes that have other groups too
        added = []
        destinations = {}
        for group in commonest_first(groups):
            row = groups.index(group)
            k = self.classes[row]
            if k in factors:
                changed.add(k)
                added.append(group)
            own_factor = weights[row] / self.weights[row]
            factor = factors.setdefault(k, own_factor)
            scale = self._root[k].scale * factor
            if weights[row] <= FLOOR or not 1e-50 < scale < 1e50:
                return None
            destinations[group] = self._root[k].held, (own_factor - factor) / scale
        rows = list(compress(self.index.rows, marked(groups, added)))
        self.index.add(rows, self.weights, groups, destinations)
        sums = {}
        for k, old in self._root.items():
            inherited = factors[k] * (old.error + (len(rows) + 16) * ROUNDING * old.total)
            if k in changed:
                self.index.complete(old.held)
            new = Tally.of(old.held, old.scale * factors[k], len(rows))
            if inherited > _MAX_DRIFT * (len(weights) + 16) * ROUNDING * new.total:
                return None
            sums[k] = Tally(new.held, new.scale, new.error + inherited)
        return sums if len(sums) <= 2 else _on_one_scale(sums)


def _on_one_scale(sums: Sums) -> Sums:
    """As the gauge for many classes needs them. After a stump, most have one already."""
    scales = sorted([tally.scale for tally in sums.values()])
    common = scales[len(scales) // 2]
    rescaled = {}
    for k, (held, scale, error) in sums.items():
        ratio = scale / common
        if abs(ratio - 1) > 8 * ROUNDING:
            held = [ratio * each for each in held]
        rescaled[k] = Tally(held, common, error + 16 * ROUNDING * common * held[TOTAL])
    return rescaled


class MomentCounter:
    """Sums w, w * z and w * z * z. The last only serves a bound."""

    def __init__(self, index: Index, criterion: LeastSquares, max_depth: int) -> None:
        self.index = index
        self.range = 2 * criterion.largest  # of z
        self.weights: Sequence[float] = ()
        self.z: Sequence[float] = ()
        self._criterion = criterion
        self._max_depth = max_depth
        self._targets: Sequence[float] = ()

    def root(self, rows: Rows, moved: Moved | None) -> Sums:
        self.weights = rows.table_weights
        if rows.table_targets is not self._targets:
            self._targets = rows.table_targets
            self.z = self._criterion.scaled(self._targets, self.weights)
        is_bounded = rows.are_all and self.z is self._targets  # or it would have been scaled
        if is_bounded and self._max_depth == 1 and len(self.z) >= _LONG_TABLE:
            # Its z is never far out, so a third sum costs more than its tighter bound saves.
            return self._tallies(self.index.all_moments(rows.weights, rows.products), len(self.z))
        return self.count(rows.numbers)

    def count(self, rows: Sequence[int]) -> Sums:
        return self._tallies(self.index.moments(rows, self.weights, self.z), len(rows))

    def _tallies(self, histograms: Sequence[Histogram], terms: int) -> Sums:
        """With the range of z as the unit, the error of the weights' sums bounds the others'."""
        held = [self.index.without_cells(self.index.complete(each)) for each in histograms]
        error = Tally.of(held[0], 1.0, terms).error
        return {power: Tally(each, 1.0, error) for power, each in enumerate(held)}
