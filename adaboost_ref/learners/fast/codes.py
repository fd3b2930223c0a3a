"""A small number for each row, in one byte.

`bytes.translate` then looks up all the rows at once. As the lanes of one large integer, they also
add all at once, as long as none passes 255.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from math import nan
from operator import itemgetter
from typing import Any

from ...rules.question import is_missing

Column = Sequence[Any]  # numbers or text, whichever: they are only compared among themselves
# Each row's place among the sorted values; and those values, of which the last is the missing one.
Ranks = tuple[bytes, Column]
BYTE = 256


def as_lanes(codes: bytes | bytearray) -> int:
    return int.from_bytes(codes, "little")


def looked_up(codes: bytes, table: Iterable[int]) -> bytes:
    return codes.translate(bytes(table).ljust(BYTE, b"\0"))


def marked(codes: bytes, wanted: Iterable[int]) -> bytes:
    """For each row, 1 if its code is wanted."""
    table = bytearray(BYTE)
    for code in wanted:
        table[code] = 1
    return codes.translate(table)


def commonest_first(codes: bytes) -> bytes:
    """All the codes that occur, ordered by a sample: a wrong order only costs time."""
    sample = codes[:: 1 + len(codes) // 100]
    common = bytes(sorted(set(sample), key=sample.count, reverse=True))
    return common + bytes(set(codes.translate(None, common)))


def renumbered(codes: bytes) -> tuple[bytes, int]:
    """With no number left unused; and how many there are."""
    found = commonest_first(codes)
    return codes.translate(bytes.maketrans(found, bytes(range(len(found))))), len(found)


def combined(first: bytes, second: bytes, second_count: int) -> tuple[bytes, int]:
    """A code for each pair that occurs. The product of their counts must fit a byte."""
    pairs = as_lanes(first) * second_count + as_lanes(second)
    return renumbered(pairs.to_bytes(len(first), "little"))


def ranked(column: Column, most: int) -> Ranks | None:
    """None if they are not quick to find, or there are more values than `most`."""
    if not isinstance(column[0], float):
        return _ranked_categories(column, most)
    doubles = array("d", column).tobytes()
    codes = bytes(len(column))
    count = 1
    for offset in range(8):  # equal numbers have equal bytes
        plane = doubles[offset::8]
        if plane == plane[:1] * len(plane):
            continue
        if len(set(plane[:1000])) > most:
            return None
        digits, base = renumbered(plane)
        if count * base > BYTE:
            return None
        codes, count = combined(codes, digits, base)
    if count > most:
        return None
    examples = [column[codes.index(code)] for code in range(count)]
    values = sorted({x for x in examples if not is_missing(x)})
    ranks = [len(values) if is_missing(x) else values.index(x) for x in examples]
    return looked_up(codes, ranks), [*values, nan]


def _ranked_categories(column: Column, most: int) -> Ranks | None:
    values = [*sorted(set(column) - {None}), None]
    if len(values) > most:
        return None
    return bytes(itemgetter(*column)({x: rank for rank, x in enumerate(values)})), values
