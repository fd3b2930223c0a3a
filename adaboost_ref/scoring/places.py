"""Where a feature's values lie among its cuts.

With n cuts, a number's place is how many of them are less than it. A category's is its position
among them, or n for any other. A missing value's place is n + 1.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from math import inf, nextafter
from typing import Union, cast

from ..core.training_set import Cell, numbers
from ..rules.dataset import fetcher
from ..rules.question import is_missing
from .byte_search import MAX_CUTS, ByteSearch, double_bytes, surely_finite

Cut = Union[float, str]
BYTE = 256
BYTE_CUTS = BYTE - 2  # so many cuts' places fit a byte
_LONG_COLUMN = 100  # below this, comparing bytes does not repay its set-up


class Places:
    of_cell: Callable[[Cell], int]

    def of_column(self, column: Sequence[Cell]) -> Sequence[int]:
        return list(map(self.of_cell, column))


class NumberPlaces(Places):
    def __init__(self, cuts: Sequence[float]) -> None:
        self._cuts = cuts
        # x <= cut is x < the next double. NaN is less than nothing, so it lands beyond inf.
        edges = [*(nextafter(cut, inf) for cut in cuts), inf]
        self.of_cell = partial(bisect_right, edges)
        self._search: ByteSearch | None = None

    def of_column(self, column: Sequence[Cell]) -> Sequence[int]:
        if len(self._cuts) <= MAX_CUTS and len(column) > _LONG_COLUMN:
            doubles = double_bytes(numbers(column))
            if surely_finite(doubles):
                self._search = self._search or ByteSearch(self._cuts)
                return self._search.cuts_below(doubles)
        return super().of_column(column)


class CategoryPlaces(Places):
    def __init__(self, cuts: Sequence[Cut]) -> None:
        self._other = len(cuts)
        self._places: dict[Cell, int] = {cut: place for place, cut in enumerate(cuts)}
        self._places[None] = len(cuts) + 1
        self.of_cell = lambda cell: self._places.get(cell, self._other)

    def of_column(self, column: Sequence[Cell]) -> Sequence[int]:
        return fetcher(column)(defaultdict(lambda: self._other, self._places))


class MissingPlaces(Places):
    """For a feature that is asked only whether it is missing."""

    of_cell = staticmethod(is_missing)


def places_among(cuts: Sequence[Cut]) -> Places:
    if not cuts:
        return MissingPlaces()
    if isinstance(cuts[0], str):
        return CategoryPlaces(cuts)
    return NumberPlaces(cast("Sequence[float]", cuts))
