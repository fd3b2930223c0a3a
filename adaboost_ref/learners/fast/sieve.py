"""Ruling out every candidate that approximate sums can."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from operator import itemgetter
from typing import NamedTuple

from ...core.stump import midpoint
from ...rules.question import Question
from .bins import Bins
from .gauges.gauge import Gauge
from .index import EMPTY, Index, Sweep

_NO_SWEEP = Sweep(EMPTY, (), running=False)


class Candidate(NamedTuple):
    """A side below."""

    slot: int  # of its last bin, or EMPTY for no split
    value: float  # the greatest that it takes from that bin, or infinity for all
    sweep: Sweep
    lean: float
    least: float  # of what it may cost
    most: float


class Sieve:
    """For one node. `holds` says of each row of the table whether it is in the node."""

    def __init__(self, index: Index, gauge: Gauge, holds: bytes) -> None:
        self._index = index
        self._gauge = gauge
        self._holds = holds

    def survivors(self, sweeps: list[Sweep]) -> list[Candidate] | None:
        """In the order of rule `choice`, or None if too many. It puts likely sweeps first."""
        gauge = self._gauge
        holds = self._holds
        holds_all = 0 not in holds
        most_noted = 1000 + 2 * len(holds) + len(self._index.feature)
        gauge.note(gauge.origin, 0.0, EMPTY, inf, _NO_SWEEP)
        open_bins = [each for each in gauge.sweep(sweeps) if each[0] >= gauge.bar]
        open_bins.sort(key=itemgetter(0), reverse=True)
        for open_bin in open_bins:
            most_gain, slot, _, _ = open_bin
            if most_gain < gauge.bar:
                break
            bins, b = self._index.bin_of(slot)
            rows = bins.rows(b) if holds_all else [row for row in bins.rows(b) if holds[row]]
            if len(rows) > 1:
                gauge.walk(open_bin, rows, bins.column)
            if len(gauge.noted) > most_noted:
                return None
        for _, _, sweep, _ in reversed(open_bins[:4]):
            sweeps.remove(sweep)
            sweeps.insert(0, sweep)
        found = [
            Candidate(slot, value, sweep, u, *gauge.cost(u, s))
            for gain, u, s, slot, value, sweep in gauge.noted
            if gain >= gauge.bar
        ]
        bar = gauge.reach * min([each.most for each in found])
        kept = [each for each in found if each.least <= bar]
        return sorted(kept, key=lambda each: (each.slot, each.value, each.sweep.start))

    def question(self, candidate: Candidate) -> Question | None:
        """The plain search's question for this side, if it offers one here."""
        j = self._index.feature[candidate.slot]
        bins, b = self._index.bin_of(candidate.slot)
        start, end = bins.edges[b : b + 2]
        present = bins.present
        with_missing = candidate.sweep.start != EMPTY
        if with_missing and self._first(bins, range(present, len(bins.order))) is None:
            return None
        if candidate.value != inf:
            end = bins.count_up_to(candidate.value, start, end)
        last = self._first(bins, reversed(range(start, end)))
        if last is None:
            return None
        if b == len(bins.mixed):
            return None if self._first(bins, range(present)) is None else Question(j, None, True)
        cut = bins.column[last]
        following = self._first(bins, range(end, present))
        if bins.categorical:
            is_offered = following is not None or self._first(bins, range(start)) is not None
        elif self._index.plan.steps is not None:  # the values are the grid's thresholds
            sends_missing_above = bins.has_missing and not with_missing
            is_offered = following is not None or (sends_missing_above and cut != inf)
        elif following is not None:
            return Question(j, midpoint(cut, bins.column[following]), with_missing)
        else:
            return None
        return Question(j, cut, with_missing) if is_offered else None

    def _first(self, bins: Bins, positions: Iterable[int]) -> int | None:
        """The first of the node's rows at these positions in a column's order."""
        return next(filter(self._holds.__getitem__, map(bins.order.__getitem__, positions)), None)
