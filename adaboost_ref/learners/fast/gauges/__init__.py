"""A gauge for each kind of sums. Read gauge.py first."""

from __future__ import annotations

from ...criteria import Criterion, Error, Gini, SquaredError, Z
from ..sums import ROUNDING, ClassCounter, MomentCounter, Sums
from .gauge import Gauge
from .many_classes import ManyClasses
from .moments import Moments
from .two_classes import ErrorGauge, TwoClasses, ZGauge


def gauge_for(
    criterion: Criterion, sums: Sums, counter: ClassCounter | MomentCounter, reach: float
) -> Gauge | None:
    """None if the sums are too rough, or the criterion has no gauge."""
    errors = sum(tally.error for tally in sums.values())
    totals = [tally.total for tally in sums.values()]
    weight = totals[0] if isinstance(counter, MomentCounter) else sum(totals)
    if isinstance(criterion, Z):  # it divides by each class's weight
        if any(tally.error > 1e-5 * tally.total for tally in sums.values()):
            return None
        errors = weight * sum(tally.error / tally.total for tally in sums.values())
    if errors > 1e-5 * weight:
        return None
    # A bin's own error counts up to four times, through the remainders and the totals.
    terms = counter.index.longest_sum + len(sums) + 16
    noise = 8 * (errors / weight + terms * ROUNDING)
    if isinstance(counter, MomentCounter):
        return Moments(sums, counter, noise, reach)
    if isinstance(criterion, Error):
        return ErrorGauge(sums, counter, noise, reach)
    if isinstance(criterion, Z):
        return ZGauge(sums, counter, noise, reach)
    if isinstance(criterion, (Gini, SquaredError)):
        return (TwoClasses if len(sums) == 2 else ManyClasses)(sums, counter, noise, reach)
    return None
