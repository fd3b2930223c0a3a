"""Rule `resample`, many draws at a time.

SplitMix64's i-th state is seed + i * gamma, so its numbers need not be made in turn. Each has a
lane of 128 bits in one large integer, which holds a product of two 64-bit numbers.
"""

from __future__ import annotations

import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain, islice, repeat
from math import inf
from operator import mul

from ...core.distribution import Distribution
from ...core.resampling import GAMMA, MASK

_LANES = 512
_LAYOUT = struct.Struct("<" + "Q8x" * _LANES)


class Draws:
    """A run's draws. Each call takes the next n numbers, as the core's `draw` would."""

    def __init__(self, seed: int) -> None:
        self._random = chain.from_iterable(_top_bits(seed))

    def rows(self, D: Distribution) -> list[int]:
        running = list(accumulate(D.weights))
        return list(map(bisect_right, repeat(running), self._points(running)))

    def counts(self, D: Distribution) -> list[float]:
        """How often each row is drawn. Sorted points need no search."""
        running = list(accumulate(D.weights))
        ascending = iter([*sorted(self._points(running)), inf])
        point = next(ascending)
        counts = []
        for total in running:
            count = 0.0
            while point < total:
                count += 1.0
                point = next(ascending)
            counts.append(count)
        return counts

    def _points(self, running: list[float]) -> Iterator[float]:
        unit = 2.0**-53 * running[-1]
        return map(mul, islice(self._random, len(running)), repeat(unit))


def _top_bits(seed: int) -> Iterator[tuple[int, ...]]:
    """The top 53 bits of the generator's outputs, in blocks."""
    mask = _lanes([MASK] * _LANES)
    stride = _lanes([_LANES * GAMMA & MASK] * _LANES)
    state = _lanes([(seed + i * GAMMA) & MASK for i in range(1, _LANES + 1)])
    while True:
        z = (((state ^ (state >> 30)) & mask) * 0xBF58476D1CE4E5B9) & mask
        z = (((z ^ (z >> 27)) & mask) * 0x94D049BB133111EB) & mask
        z = (z ^ (z >> 31)) & mask
        yield _LAYOUT.unpack((z >> 11).to_bytes(_LAYOUT.size, "little"))
        state = (state + stride) & mask


def _lanes(values: list[int]) -> int:
    return int.from_bytes(_LAYOUT.pack(*values), "little")
