"""Columns with few bins, joined so that a row adds to one cell for them all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .bins import Bins
from .codes import BYTE, combined


@dataclass(frozen=True)
class Joint:
    features: Sequence[int]
    count: int  # of the combinations of their bins that occur
    idle_share: float  # about that of the rows in all their largest bins, which add to nothing
    codes: bytes = b""  # each row's combination, if there are several features


def joined(columns: Sequence[Bins], cell_cost: float) -> Iterator[Joint]:
    """Join columns while the added cells cost less than the additions that they save."""
    rows = len(columns[0].column)
    alone = [Joint([j], len(b.sizes), max(b.sizes) / rows) for j, b in enumerate(columns)]
    joint, *others = sorted(alone, key=lambda each: each.count)
    for other in others:
        count = joint.count * other.count
        added = (count - joint.count) * len(joint.features) * (len(joint.features) + 1)
        saved = rows * (1 - joint.idle_share) * (1 - other.idle_share)
        if count > BYTE or cell_cost * added > saved:
            yield joint
            joint = other
            continue
        first = joint.codes or columns[joint.features[0]].codes
        codes, count = combined(first, columns[other.features[0]].codes, other.count)
        idle_share = joint.idle_share * other.idle_share
        joint = Joint([*joint.features, *other.features], count, idle_share, codes)
    yield joint
