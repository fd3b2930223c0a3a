"""A small number for each row, in one byte.

`bytes.translate` then looks up all the rows at once. As the lanes of one large integer, they also
add all at once, as long as none passes 255.
"""

from __future__ import annotations

from collections.abc import Iterable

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
    sample = codes[:: 1 + len(codes) // 60]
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
