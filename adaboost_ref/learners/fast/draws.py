"""Rule `resample`, many draws at a time.

SplitMix64's i-th state is seed + i * gamma, so its numbers need not be made in turn. Each has a
lane of 128 bits in one large integer, which holds a product of two 64-bit numbers.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from itertools import accumulate, chain, islice, repeat
from math import inf
from operator import mul

from ...core.distribution import Distribution
from ...core.resampling import GAMMA, MASK

_LANES = 512
_LAYOUT = struct.Struct("<" + "Q8x" * _LANES)


def draw_counter(seed: int) -> Callable[[Distribution], list[float]]:
    """A function from D to how often the core's `draw` would next give each row."""
    random = chain.from_iterable(_top_bits(seed))

    def counts(D: Distribution) -> list[float]:
        running = list(accumulate(D.weights))
        unit = 2.0**-53 * running[-1]
        points = list(map(mul, islice(random, len(running)), repeat(unit)))
        ascending = iter([*sorted(points), inf])
        point = next(ascending)
        found = []
        for total in running:
            count = 0.0
            while point < total:
                count += 1.0
                point = next(ascending)
            found.append(count)
        return found

    return counts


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
