"""How to bin a table for one job."""

from __future__ import annotations

from dataclasses import dataclass
from math import sqrt

from ...rules.settings import Settings


@dataclass(frozen=True)
class Plan:
    """Only `steps` bears on the result; the rest is speed."""

    steps: int | None  # of a grid
    coarseness: float  # in proportion to a mixed bin's size
    tapered: bool  # whether the bins shrink towards a column's ends
    cell_cost: float  # of summing one cell into bins, in units of what one row costs a column

    @classmethod
    def of(cls, settings: Settings, class_count: int) -> Plan:
        """Bounding every bin is weighed against walking through a few. The figures are by trial."""
        # As a run goes on, its splits' costs draw together, and take finer bins to tell apart.
        coarseness = 3.0 if settings.resample else min(3.0, max(1.25, 12 / settings.rounds**0.3))
        tapered = settings.algorithm != "discrete" or settings.learner == "tree"
        if tapered:
            coarseness *= 1.25
        if settings.max_depth > 1:
            coarseness *= 1.5
        if settings.algorithm == "r2":  # its splits gain much, and so rule out much
            coarseness *= 1.4
        if class_count > 2:
            coarseness *= max(1.25, 0.4 * sqrt(class_count))
        has_one_grid = settings.learner == "grid" and not settings.resample
        steps = settings.steps if has_one_grid else None
        # A tree adds up its cells again in every node.
        cell_cost = max(2, class_count) * min(3, settings.max_depth)
        return cls(steps, coarseness, tapered, cell_cost)

    def bin_size(self, rows: int, columns: int) -> float:
        # On a long table it is the root that keeps the sums within the cache.
        size: float = self.coarseness * max(rows ** (1 / 3), sqrt(rows) / 4.5)
        if columns > 500:  # the best of so many stands further out
            size *= 1.2
        return size
