"""A table as the matrix of numbers that scikit-learn's estimators take."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..core.errors import AdaBoostError
from ..core.training_set import Cell, Columns
from ..rules.dataset import MAX_CELLS, Dataset, pick


class SharedColumns(list[Sequence[Cell]]):
    """Columns that many estimators will read in turn, so that their matrix is encoded only once."""

    def __init__(self, columns: Columns) -> None:
        super().__init__(columns)
        self.matrices: dict[Encoding, Any] = {}


@dataclass(frozen=True)
class Encoding:
    """A number stays as it is, NaN included. Each category becomes a column of 0 and 1."""

    sources: tuple[tuple[int, str | None], ...]  # each matrix column's feature and category

    def matrix(self, columns: Columns) -> Any:
        """A new one each time, since an estimator may overwrite it."""
        if not isinstance(columns, SharedColumns) or "numpy" not in sys.modules:
            return self._encoded(columns)
        if self not in columns.matrices:
            columns.matrices[self] = self._encoded(columns)
        return columns.matrices[self].copy()

    def _encoded(self, columns: Columns) -> Any:
        encoded = []
        for feature, category in self.sources:
            if category is None:
                encoded.append(columns[feature])
            else:
                encoded.append([1.0 if x == category else 0.0 for x in columns[feature]])
        if "numpy" in sys.modules:
            return as_array(encoded, float).T.copy()  # by rows, which most estimators go through
        return [list(row) for row in zip(*encoded)]


def encoding_of(dataset: Dataset) -> Encoding:
    sources: list[tuple[int, str | None]] = []
    for j, feature in enumerate(dataset.features):
        if feature.categorical:
            categories = {x for x in dataset.columns[j] if isinstance(x, str)}
            sources += [(j, category) for category in sorted(categories)]
        else:
            sources.append((j, None))
    if not sources:
        raise AdaBoostError("every value is missing, so the estimator would get no column")
    if len(sources) * len(dataset.labels) > MAX_CELLS:
        raise AdaBoostError(
            f"with a column for each category, the estimator would get {len(sources)} columns and "
            f"over {MAX_CELLS} cells. Leave out identifiers, or use max_depth and no estimator"
        )
    return Encoding(tuple(sources))


def as_array(values: Any, dtype: type | None = None) -> Any:
    """An array of the program's own numpy. If it has none, it can have no need of arrays."""
    numpy = sys.modules.get("numpy")
    return values if numpy is None else numpy.asarray(values, dtype=dtype)


def some_rows(values: Any, rows: Sequence[int]) -> Any:
    if hasattr(values, "take"):
        return values.take(rows, axis=0)
    return pick(values, rows)


def as_plain(values: Any) -> list[Any]:
    return list(values.tolist() if hasattr(values, "tolist") else values)
