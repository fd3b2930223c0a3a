"""Adding rows into every column's bins, in one pass over the rows.

A histogram is one flat list. Each bin of each column has a slot in it, and each row knows the slots
that it adds to. Two things keep that list of slots short:

- A column's largest bin is left out, and found by subtraction from the total.
- Columns with few bins are joined. A row adds to one cell for its combination of their bins, and a
  bin's slot is then the sum of its cells.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter, itemgetter

from ...core.training_set import Columns
from ...rules.dataset import fetcher
from ...rules.question import Question
from .bins import LONG, Bins, Column, SortedBins, on_grid
from .codes import BYTE
from .joints import Joint, joined
from .plan import Plan
from .ranked import RankedBins, ranks_from, ranks_of

Histogram = list[float]
EMPTY = 0  # a slot that nothing is added to
TOTAL = 1  # the slot for the sum of all the rows
_STRIPE = 64  # columns taken together, so that their slots stay in the cache


@dataclass(frozen=True, eq=False)
class Sweep:
    """A series of candidates: the sides below, which end with each of the slots in turn."""

    start: int  # the slot that every side starts with: the missing rows', or EMPTY
    slots: Sequence[int]
    running: bool  # whether a side also holds the earlier slots, as with thresholds

    def before(self, slot: int) -> Sequence[int]:
        """The other slots in the side that ends with this one."""
        return [self.start, *range(self.slots[0], slot)] if self.running else [self.start]


class Index:
    """It depends on no label, so all the runs of one against the rest share it."""

    def __init__(self, columns: Columns, plan: Plan) -> None:
        self.columns = columns
        self.plan = plan
        self.rows = list(range(len(columns[0])))
        size = plan.bin_size(len(self.rows), len(columns))
        self.bins = [self._binned(column, size) for column in columns]
        self.first_slot: list[int] = []  # of each feature
        self.feature = [-1, -1]  # of each slot
        self.mixed = [False, False]
        for j, bins in enumerate(self.bins):
            self.first_slot.append(len(self.feature))
            self.feature += [j] * len(bins.sizes)
            self.mixed += bins.mixed
        self.sweeps = self._sweeps()
        self.answers: dict[Question, int] = {}  # where the runs' samples keep theirs
        # At most how many terms a side's sum has: bins, a bin's rows, and cells.
        self.longest_sum = max(len(bins.edges) for bins in self.bins) + int(size) + BYTE

        self._length = len(self.feature)  # of a histogram, with its cells
        self._cells: list[tuple[int, Callable[[Histogram], Sequence[float]]]] = []
        self._remainders: list[tuple[int, slice]] = []  # a slot, and all those of its column
        first, *others = sorted(joined(self.bins, plan.cell_cost), key=attrgetter("idle_share"))
        targets = [self._place(first, whole=True)]  # which gives the total
        targets += [self._place(joint, whole=False) for joint in others]
        self._stripes = [
            _by_row(targets[start : start + _STRIPE]) for start in range(0, len(targets), _STRIPE)
        ]
        start = self.first_slot[first.features[0]]
        self._whole = slice(start, start + len(self.bins[first.features[0]].sizes))

    def bin_of(self, slot: int) -> tuple[Bins, int]:
        j = self.feature[slot]
        return self.bins[j], slot - self.first_slot[j]

    def histogram(self) -> Histogram:
        return [0.0] * self._length

    def add(
        self,
        rows: Sequence[int],
        amounts: Sequence[float],
        groups: Sequence[int],
        destinations: dict[int, tuple[Histogram, float]],
    ) -> None:
        """Add each row's amount, times its group's factor, to its group's histogram."""
        by_group = [([0.0], 0.0)] * (max(destinations) + 1)  # a list is quicker than a dict
        for group, destination in destinations.items():
            by_group[group] = destination
        for slots in self._stripes:
            for row in rows:
                histogram, factor = by_group[groups[row]]
                amount = factor * amounts[row]
                for slot in slots[row]:
                    histogram[slot] = histogram[slot] + amount  # a sixth faster than +=

    def all_moments(self, w: Sequence[float], wz: Sequence[float]) -> list[Histogram]:
        """For all the rows, fetching each bin's terms is quicker than adding row by row."""
        zeroth, first = self.histogram(), self.histogram()
        for slot, fetch in self._fetchers:
            zeroth[slot] = sum(fetch(w))
            first[slot] = sum(fetch(wz))
        return [zeroth, first]

    @cached_property
    def _fetchers(self) -> list[tuple[int, Callable[[Sequence[float]], Sequence[float]]]]:
        members = defaultdict(list)
        for slots in self._stripes:
            for row in self.rows:
                for slot in slots[row]:
                    members[slot].append(row)
        return [(slot, fetcher(members.pop(slot))) for slot in sorted(members)]

    def moments(
        self, rows: Sequence[int], weights: Sequence[float], z: Sequence[float]
    ) -> list[Histogram]:
        """The sums of w, of w * z, and of w * z * z."""
        zeroth, first, second = self.histogram(), self.histogram(), self.histogram()
        for slots in self._stripes:
            for row in rows:
                w = weights[row]
                wz = w * z[row]
                wzz = wz * z[row]
                for slot in slots[row]:
                    zeroth[slot] = zeroth[slot] + w
                    first[slot] = first[slot] + wz
                    second[slot] = second[slot] + wzz
        return [zeroth, first, second]

    def complete(self, histogram: Histogram) -> Histogram:
        """Fill in the slots that no row adds to."""
        for slot, cells in self._cells:
            histogram[slot] = sum(cells(histogram))
        total = histogram[TOTAL] = sum(histogram[self._whole])
        for slot, column in self._remainders:
            histogram[slot] = 0.0
            histogram[slot] = total - sum(histogram[column])
        return histogram

    def without_cells(self, histogram: Histogram) -> Histogram:
        return histogram[: len(self.feature)]

    def _binned(self, column: Column, size: float) -> Bins:
        ranks = ranks_of(column) if len(column) > LONG else None
        steps = self.plan.steps
        if steps is not None and isinstance(column[0], float):
            if ranks is None:
                column = on_grid(column, steps)
            else:
                codes, values = ranks
                raised = on_grid(values, steps)
                column = fetcher(codes)(raised)
                ranks = ranks_from(codes, raised)
        if ranks is None:
            return SortedBins(column, self.rows, size, self.plan.tapered)
        return RankedBins(column, self.rows, ranks, size, self.plan.tapered)

    def _sweeps(self) -> list[Sweep]:
        sweeps = []
        alone: list[int] = []  # the slots that are a side by themselves
        for first, bins in zip(self.first_slot, self.bins):
            missing = first + len(bins.present)
            slots = list(range(first, missing))
            if bins.has_missing:
                alone.append(missing)
                sweeps.append(Sweep(missing, slots, running=not bins.categorical))
            elif not bins.mixed[-1] and (not bins.categorical or len(slots) <= 2):
                slots.pop()  # the last would part nothing, or mirror the first
            if bins.categorical or len(slots) < 2:
                alone += slots
            else:
                sweeps.append(Sweep(EMPTY, slots, running=True))
        return [Sweep(EMPTY, alone, running=False), *sweeps]

    def _place(self, joint: Joint, whole: bool) -> Sequence[int]:
        """Each row's slot or cell for some joined columns, or EMPTY if it need add to none."""
        first, *others = joint.features
        if not others:
            return self.bins[first].spread(self._listed(first, whole))
        examples = [joint.codes.index(code) for code in range(joint.count)]  # a row of each cell
        cells = [EMPTY] * joint.count
        for j in joint.features:
            slots = self._listed(j, whole and j == first)
            bin_of = self.bins[j].codes
            cells_in = defaultdict(list)
            for code, row in enumerate(examples):
                slot = slots[bin_of[row]]
                if slot != EMPTY:
                    cells[code] = self._length + code
                    cells_in[slot].append(cells[code])
            self._cells += [(slot, itemgetter(EMPTY, *own)) for slot, own in cells_in.items()]
        self._length += joint.count
        return fetcher(joint.codes)(cells)

    def _listed(self, j: int, whole: bool) -> list[int]:
        """The slot that each of a column's bins adds to. A remainder's is EMPTY."""
        sizes = self.bins[j].sizes
        first = self.first_slot[j]
        slots = list(range(first, first + len(sizes)))
        if not whole and max(sizes) >= len(self.rows) / 8:
            largest = sizes.index(max(sizes))
            self._remainders.append((slots[largest], slice(first, first + len(sizes))))
            slots[largest] = EMPTY
        return slots


def _by_row(targets: Sequence[Sequence[int]]) -> list[tuple[int, ...]]:
    return [row if all(row) else tuple(filter(None, row)) for row in zip(*targets)]
