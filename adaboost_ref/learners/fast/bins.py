"""One column, sorted once and cut into bins."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import compress, filterfalse
from math import inf, isnan, sqrt
from operator import not_, sub
from typing import Any

from ...rules.dataset import fetcher
from ...rules.question import Question
from ..questions import grid

Column = Sequence[Any]  # numbers or text, whichever: they are only compared among themselves
LONG = 500  # rows, from which a column's shortcuts repay their set-up


class Bins:
    """Bin b holds the rows order[edges[b]:edges[b + 1]].

    A category or a frequent number has a bin to itself. Other numbers share `mixed` bins.
    Missing values fill a last bin.
    """

    def __init__(self, column: Column, ascending: Column, size: float, tapered: bool) -> None:
        """`ascending` compares as the sorted present values do. `size` is that of a mixed bin."""
        self.column = column
        self.categorical = not isinstance(column[0], float)
        self.has_missing = len(ascending) < len(column)
        self.edges = edges = _edges(ascending, 0 if self.categorical else size, tapered)
        self.mixed = [ascending[a] != ascending[b - 1] for a, b in zip(edges, edges[1:])]
        if self.has_missing:
            edges.append(len(column))
            self.mixed.append(False)
        self.sizes = list(map(sub, edges[1:], edges))
        self.present = range(len(self.sizes) - self.has_missing)  # the bins that hold values

    @cached_property
    def order(self) -> tuple[int, ...]:
        raise NotImplementedError

    def rows(self, b: int, holds: bytes | None = None) -> Sequence[int]:
        """A bin's rows, by ascending value. `holds` marks those of a node, if it has not all."""
        rows = self.order[self.edges[b] : self.edges[b + 1]]
        return rows if holds is None else [row for row in rows if holds[row]]

    def values(self, b: int, holds: bytes | None) -> Column:
        """The values that a node has in a bin, ascending. Some repeats are left out."""
        if self.mixed[b]:
            return [self.column[row] for row in self.rows(b, holds)]
        for row in self.rows(b):
            if holds is None or holds[row]:
                return [self.column[row]]
        return []

    @cached_property
    def codes(self) -> bytes:
        """Each row's bin, which must fit a byte."""
        return bytes(self.spread(range(len(self.sizes))))

    def spread(self, by_bin: Sequence[int]) -> Sequence[int]:
        """For each row, its bin's number."""
        raise NotImplementedError

    def below(self, question: Question) -> bytes | bytearray:
        """For each row, 1 if it goes below."""
        raise NotImplementedError


class SortedBins(Bins):
    """For any column. `rows` is 0 ... n - 1, shared between the columns."""

    def __init__(self, column: Column, rows: Sequence[int], size: float, tapered: bool) -> None:
        values = list(column)
        order, missing = _sorted_rows(values, rows)
        self.order = (*order, *missing)
        # Of a long column, only a few are read.
        ascending = _Lookup(values, order) if len(rows) > LONG else fetcher(order)(values)
        super().__init__(column, ascending, size, tapered)

    def spread(self, by_bin: Sequence[int]) -> Sequence[int]:
        by_row = [0] * len(self.column)
        for number, start, end in zip(by_bin, self.edges, self.edges[1:]):
            if number:
                for row in self.order[start:end]:
                    by_row[row] = number
        return by_row

    def below(self, question: Question) -> bytearray:
        """Only the smaller side is visited."""
        order = self.order
        present = self.edges[len(self.present)]
        ascending = _Lookup(self.column, order)
        start = 0
        end = 0 if question.cut is None else bisect_right(ascending, question.cut, 0, present)
        if isinstance(question.cut, str):
            start = bisect_left(ascending, question.cut, 0, end)
        missing_below = order[present:] if question.missing_below else ()
        if 2 * (end - start + len(missing_below)) <= len(order):
            mark = 1
            rows = order[start:end] + missing_below
        else:
            mark = 0
            rows = order[:start] + order[end : len(order) - len(missing_below)]
        marks = bytearray([1 - mark]) * len(order)
        for row in rows:
            marks[row] = mark
        return marks


def on_grid(column: Column, steps: int) -> Column:
    """Each number raised to the grid's next threshold, or to infinity if there is none."""
    present = list(filterfalse(isnan, column)) or [0.0]
    thresholds = [*grid(min(present), max(present), steps), inf]
    return [thresholds[bisect_left(thresholds, x)] if x == x else x for x in column]


def _sorted_rows(values: Column, rows: Sequence[int]) -> tuple[list[int], list[int]]:
    """The rows that have a value, by ascending value, and the rows that have none."""
    if isinstance(values[0], float) and not isnan(sum(values)):
        return sorted(rows, key=values.__getitem__), []
    is_absent = Question(0, None, missing_below=True).goes_below(values)
    present = compress(rows, map(not_, is_absent))
    return sorted(present, key=values.__getitem__), list(compress(rows, is_absent))


class _Lookup(Sequence[Any]):
    """The sorted values, each fetched on demand."""

    def __init__(self, column: Column, order: Sequence[int]) -> None:
        self._column = column
        self._order = order

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, position: Any) -> Any:
        return self._column[self._order[position]]


def _edges(ascending: Column, size: float, tapered: bool) -> list[int]:
    """Bins of about `size` rows, or of one value. Equal values are never parted."""
    count = len(ascending)
    edges = [0]
    start = 0
    while start < count:
        length = size
        if tapered:  # near the ends a few rows change a side's purity the most
            share = (start + 1) / (count + 1)
            length *= 2 * sqrt(share * (1 - share))
        end = start + max(1, int(length))
        if end >= count:
            end = count
        elif ascending[end - 1] == (value := ascending[end]):
            if ascending[start] == value:
                end = bisect_right(ascending, value, end)
            else:
                end = bisect_left(ascending, value, start, end)
        edges.append(end)
        start = end
    return edges
