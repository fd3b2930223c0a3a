"""The bins of a long column with few values, found without sorting its rows."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from math import nan

from ...rules.dataset import fetcher
from ...rules.question import Question, is_missing
from .bins import Bins, Column
from .codes import BYTE, combined, looked_up, renumbered

# Each row's place among the sorted values; and those values, of which the last is the missing one.
Ranks = tuple[bytes, Column]
_MOST_VALUES = 100


class RankedBins(Bins):
    """It is sorted only once some of its rows are asked for."""

    def __init__(
        self, column: Column, rows: Sequence[int], ranks: Ranks, size: float, tapered: bool
    ) -> None:
        self._rows = rows
        self._ranks, self._values = ranks
        present = range(len(self._values) - 1)
        ascending = b"".join([bytes([rank]) * self._ranks.count(rank) for rank in present])
        super().__init__(column, ascending, size, tapered)
        first_ranks = [ascending[self.edges[b]] for b in self.present]
        self._bin_of = [bisect_right(first_ranks, rank) - 1 for rank in present]
        self._bin_of.append(len(self.present))

    @cached_property
    def order(self) -> tuple[int, ...]:
        buckets: list[list[int]] = [[] for _ in self._values]
        for row, rank in zip(self._rows, self._ranks):
            buckets[rank].append(row)
        return tuple(chain.from_iterable(buckets))

    def values(self, b: int, holds: bytes | None) -> Column:
        if holds is not None:
            return super().values(b, holds)
        return [value for value, own in zip(self._values, self._bin_of) if own == b]

    @cached_property
    def codes(self) -> bytes:
        return looked_up(self._ranks, self._bin_of)

    def spread(self, by_bin: Sequence[int]) -> Sequence[int]:
        return fetcher(self.codes)(by_bin)

    def below(self, question: Question) -> bytes:
        return looked_up(self._ranks, question.goes_below(self._values))


def ranks_of(column: Column) -> Ranks | None:
    """None if there are many values, or they are not quick to tell apart."""
    if not isinstance(column[0], float):
        return _ranks_of_categories(column)
    doubles = array("d", column).tobytes()
    sample = memoryview(doubles).cast("q")[:: 1 + len(column) // 300]
    if len(set(sample)) > len(set(sample[::2])) + 3:  # new values keep turning up
        return None
    codes = bytes(len(column))
    count = 1
    for offset in range(8):  # tell the numbers apart by each of their bytes in turn
        plane = doubles[offset::8]
        if plane == plane[:1] * len(plane):
            continue
        digits, base = renumbered(plane)
        if count * base > BYTE:
            return None
        codes, count = combined(codes, digits, base)
    if count > _MOST_VALUES:
        return None
    return ranks_from(codes, [column[codes.index(code)] for code in range(count)])


def ranks_from(codes: bytes, numbers: Column) -> Ranks:
    """Given each code's number. Equal ones, such as 0 and -0, come to share a rank."""
    values = sorted({x for x in numbers if not is_missing(x)})
    ranks = [len(values) if is_missing(x) else values.index(x) for x in numbers]
    return looked_up(codes, ranks), [*values, nan]


def _ranks_of_categories(column: Column) -> Ranks | None:
    values = [*sorted(set(column) - {None}), None]
    if len(values) > _MOST_VALUES:
        return None
    return bytes(fetcher(column)({x: rank for rank, x in enumerate(values)})), values
