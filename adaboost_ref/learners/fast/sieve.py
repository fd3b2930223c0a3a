"""Ruling out every candidate that approximate sums can."""

from __future__ import annotations

from bisect import bisect_right
from functools import partial
from itertools import chain
from math import inf
from operator import itemgetter
from typing import NamedTuple

from ...core.stump import midpoint
from ...rules.question import Question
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
    """For one node. `holds` marks its rows, unless it has all of the table's."""

    def __init__(self, index: Index, gauge: Gauge, holds: bytes | None) -> None:
        self._index = index
        self._gauge = gauge
        self._holds = holds

    def survivors(self, sweeps: list[Sweep]) -> list[Candidate] | None:
        """In the order of rule `choice`, or None if too many. It puts likely sweeps first."""
        gauge = self._gauge
        most_noted = 1000 + 2 * len(self._index.rows) + len(self._index.feature)
        gauge.note(gauge.origin, 0.0, EMPTY, inf, _NO_SWEEP)
        open_bins = [each for each in gauge.sweep(sweeps) if each[0] >= gauge.bar]
        open_bins.sort(key=itemgetter(0), reverse=True)
        for open_bin in open_bins:
            most_gain, slot, _, _ = open_bin
            if most_gain < gauge.bar:
                break
            bins, b = self._index.bin_of(slot)
            rows = bins.rows(b, self._holds)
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
        values_in = partial(bins.values, holds=self._holds)
        with_missing = candidate.sweep.start != EMPTY
        own = values_in(b)
        if not own or (with_missing and not values_in(len(bins.present))):
            return None
        if b not in bins.present:
            return Question(j, None, True) if any(map(values_in, bins.present)) else None
        cut = own[-1] if candidate.value == inf else candidate.value
        later = chain.from_iterable(map(values_in, bins.present[b + 1 :]))
        following = next(chain(own[bisect_right(own, cut) :], later), None)
        if bins.categorical:
            is_offered = following is not None or any(map(values_in, range(b)))
        elif self._index.plan.steps is not None:  # the values are the grid's thresholds
            sends_missing_above = bins.has_missing and not with_missing
            is_offered = following is not None or (sends_missing_above and cut != inf)
        elif following is not None:
            return Question(j, midpoint(cut, following), with_missing)
        else:
            return None
        return Question(j, cut, with_missing) if is_offered else None
