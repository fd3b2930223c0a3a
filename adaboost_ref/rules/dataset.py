"""A labelled table: named features, sorted classes, and where they came from."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Protocol, TypeVar, Union, cast

from ..core.errors import AdaBoostError
from ..core.training_set import Columns

Label = Union[bool, int, float, str]
Item = TypeVar("Item")
Key = TypeVar("Key", contravariant=True)
Found = TypeVar("Found", covariant=True)
MAX_CLASSES = 1000
MAX_ROWS = 10_000_000
MAX_CELLS = 200_000_000
MAX_TARGET = 1e100  # so that no squared error overflows


@dataclass(frozen=True)
class Feature:
    """A column's name and type, and how training saw it written.

    A number column holds floats, with NaN for missing. So does a date column: days since
    1970-01-01, with the time as a fraction. A category column holds text, with None for missing.
    """

    name: str
    categorical: bool = False
    # A date column's order: dmy, mdy or ymd; iso if it needed none; time, for times of day alone.
    dates: str | None = None
    truth: bool = False  # whether it held only true and false, which as numbers are 1 and 0
    numerals: bool = False  # whether categories that are numbers go by value, so that 1.0 is 1
    decimal: str | None = None  # the decimal mark, if any was seen
    grouped: bool = False  # whether the other mark stood between thousands
    unit: str = ""  # such as % or $. The value is the number as written: 12% is 12.
    # Each text that is more than a category's own name, with its category, or None for missing.
    spellings: tuple[tuple[str, str | None], ...] = ()

    @property
    def type(self) -> str:
        if self.categorical:
            return "category"
        return "date" if self.dates else "number"


@dataclass(frozen=True)
class Source:
    """How to read a table. The user's flags fill some of it, and None means: find out.

    A dataset and its model keep it with what was found, so that later tables are read alike.
    """

    columns: tuple[str, ...] = ()  # all of them, in order; empty if unknown
    header: bool | None = None  # whether those names are the user's own, rather than x0, x1, ...
    label: str | None = None
    weight: str | None = None
    ignore: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()  # the columns that were declared to be categories
    numbers: tuple[str, ...] = ()
    encoding: str = "utf-8"
    separator: str | None = None
    decimal: str | None = None  # only if declared; each feature has its own
    dates: str | None = None  # likewise
    missing: tuple[str, ...] = ()  # further words that always mean a missing value
    missing_words: bool = True  # whether the usual ones, such as NA, may do so
    keep_case: bool = False
    spellings: tuple[str, ...] = ()  # how the file wrote each class, such as +1 for 1


@dataclass(frozen=True)
class Dataset:
    features: tuple[Feature, ...]
    columns: Columns
    classes: tuple[Label, ...]
    labels: Sequence[int]  # positions in `classes`
    weights: Sequence[float]  # all positive: rows of weight 0 are dropped on entry
    lines: Sequence[int]  # each row's line in its file, or its position in a list
    source: Source = Source()
    targets: Sequence[float] = ()  # for regression, which has no classes, and 0 for every label

    def take(self, rows: Sequence[int]) -> Dataset:
        """Some of the rows, with the same list of classes."""
        return replace(
            self,
            columns=[pick(column, rows) for column in self.columns],
            labels=pick(self.labels, rows),
            weights=pick(self.weights, rows),
            lines=pick(self.lines, rows),
            targets=pick(self.targets, rows) if self.targets else (),
        )

    def select(self, features: Iterable[int]) -> Dataset:
        """Some of the features, in their original order."""
        kept = set(features)
        left_out = [feature.name for j, feature in enumerate(self.features) if j not in kept]
        return replace(
            self,
            features=tuple(self.features[j] for j in sorted(kept)),
            columns=[self.columns[j] for j in sorted(kept)],
            source=replace(self.source, ignore=(*self.source.ignore, *left_out)),
        )


class Indexed(Protocol[Key, Found]):
    """A sequence, or a mapping."""

    def __getitem__(self, key: Key, /) -> Found: ...


def fetcher(keys: Sequence[Key]) -> Callable[[Indexed[Key, Item]], Sequence[Item]]:
    """A function that gives the values at these rows, or for these keys."""
    if len(keys) < 2:  # itemgetter would not give a tuple
        return lambda values: [values[key] for key in keys]
    return cast("Callable[[Indexed[Key, Item]], Sequence[Item]]", itemgetter(*keys))


def pick(values: Sequence[Item], rows: Sequence[int]) -> Sequence[Item]:
    """The values at these rows. An array stays an array, which takes a quarter of the memory."""
    picked = list(fetcher(rows)(values))
    if isinstance(values, array):
        return cast("Sequence[Item]", array(values.typecode, cast("list[float]", picked)))
    return picked


def check_size(name: str, rows: int, columns: int) -> None:
    """Training takes up to about 900 bytes a row and 36 a cell, so these limits fit 16 GB."""
    if rows > MAX_ROWS:
        raise AdaBoostError(f"{name}: over the limit of {MAX_ROWS} rows")
    if rows * columns > MAX_CELLS:
        raise AdaBoostError(f"{name}: over the limit of {MAX_CELLS} cells")


def sort_classes(labels: Iterable[Label], declared: bool = False) -> tuple[Label, ...]:
    """Rule `classes`. Unless they are `declared` to be classes, measurements are refused."""
    labels = list(labels)
    distinct = set(labels)
    numbers = [label for label in distinct if not isinstance(label, str)]
    if numbers and len(numbers) < len(distinct):
        raise AdaBoostError("the labels mix numbers and text")
    if len(distinct) < 2:
        raise AdaBoostError(f"only one class, {labels[0]!r}: training needs two or more")
    fractional = len(numbers) > 2 and any(number % 1 for number in numbers)
    if not declared and (fractional or len(numbers) > min(100, max(20, len(labels) / 2))):
        raise AdaBoostError(
            f"Unknown label type: {len(numbers)} different numbers look like a continuous "
            "regression target. For that, use --algorithm r2 or AdaBoostRegressor. If they are "
            "classes, say so with --category, or pass them as text in Python"
        )
    if len(distinct) > MAX_CLASSES:
        raise AdaBoostError(f"{len(distinct)} classes, and the limit is {MAX_CLASSES}")
    return tuple(sorted(distinct))
