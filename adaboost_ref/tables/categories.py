"""A column of categories: which spellings are one category, and which mean a missing value."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from ..rules.dataset import Feature, fetcher
from .cells import MISSING_WORDS, Notation, truth_of
from .numerals import plain_value

_DOUBT = {word.casefold(): rank for rank, word in enumerate(MISSING_WORDS)}


def learn_categories(
    name: str, counts: Mapping[str, int], notation: Notation, merge_truth: bool = True
) -> tuple[Feature, dict[str, str | None]]:
    """The feature, and each cell's category. `counts` say how often each cell occurs."""
    texts = trimmed(counts)
    missing = _missing_texts(texts, notation)
    present = {text: count for text, count in texts.items() if text not in missing}
    usual = usual_spellings(present, notation, merge_truth)
    names = set(usual.values())
    spellings: dict[str, str | None] = dict.fromkeys(missing - {""})
    for text, category in usual.items():
        if text != category or text.casefold() in _DOUBT:
            spellings[text] = category
    values = [value for value in map(plain_value, names) if value is not None]
    feature = Feature(
        name,
        categorical=True,
        truth=spells_truth(names) and len(names) == len(set(map(truth_of, names))),
        numerals=0 < len(values) == len(set(values)),
        spellings=tuple(sorted(spellings.items())),
    )
    return feature, {cell: usual.get(cell.strip()) for cell in counts}


def trimmed(counts: Mapping[str, int]) -> Counter[str]:
    texts: Counter[str] = Counter()
    for cell, count in counts.items():
        texts[cell.strip()] += count
    return texts


def usual_spellings(
    counts: Mapping[str, int], notation: Notation, merge_truth: bool = True
) -> dict[str, str]:
    """For each text, the commonest way that its category is written. Row order plays no part."""
    by_truth = merge_truth and not notation.keep_case and spells_truth(counts)
    keys = {text: truth_of(text) if by_truth else notation.key(text) for text in counts}
    if len(set(keys.values())) == len(keys):
        return {text: text for text in counts}
    usual: dict[object, str] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        usual.setdefault(keys[text], text)
    return {text: usual[keys[text]] for text in counts}


def spells_truth(texts: Collection[str]) -> bool:
    """Whether they all say true or false. Codes such as n, t and y, or 0, 1 and N, do not."""
    if not texts or any(truth_of(text) is None for text in texts):
        return False
    spelled = {text.casefold() for text in texts}
    if spelled & {"t", "f"} and spelled & {"y", "n"}:
        return False
    words = spelled - {"0", "1", "0.0", "1.0"}
    return words == spelled or len(set(map(truth_of, words))) != 1


def _missing_texts(texts: Collection[str], notation: Notation) -> set[str]:
    """A column has one way to write a missing value, so only its surest missing word is one."""
    missing = {text for text in texts if text.casefold() in notation.always_missing}
    words = [text for text in texts if _may_be_missing(text, notation) and text not in missing]
    if "" in texts or not words:
        return missing
    surest = notation.key(min(words, key=lambda text: (_DOUBT[text.casefold()], text)))
    spellings = {text for text in texts if notation.key(text) == surest}
    return missing if "none" in spellings else missing | spellings


def _may_be_missing(text: str, notation: Notation) -> bool:
    """None is how Python writes a missing value, but none is a common answer, and Nat a name."""
    word = text.casefold()
    if word in ("none", "nat"):
        return notation.missing_words and text in MISSING_WORDS
    return notation.missing_words and word in _DOUBT


class CategoryReader:
    """Reads new cells as a model's training did. `tested` are the categories that it asks about."""

    def __init__(self, notation: Notation, known: Feature, tested: Iterable[str]) -> None:
        self.tested = list(tested)
        self.has_met_tested = False
        self.near_misses: set[str] = set()  # texts that are a tested category but for a full stop
        self._notation = notation
        self._known = known
        self._exact = {**{name: name for name in self.tested}, **dict(known.spellings)}
        names = [name for name in self._exact.values() if name is not None]
        self._alike = {self._key(name): name for name in names}
        self._by_truth = {truth_of(name): name for name in names}

    def read(self, cells: Sequence[str]) -> Sequence[str | None]:
        names = {cell: self.category(cell) for cell in set(cells)}
        found = set(names.values())
        self.has_met_tested = self.has_met_tested or not found.isdisjoint(self.tested)
        self.near_misses |= {f"{name}." for name in self.tested if f"{name}." in found}
        self.near_misses.difference_update(self.tested)
        return replaced(cells, names)

    def category(self, cell: str) -> str | None:
        text = cell.strip()
        if text.casefold() in self._notation.always_missing:
            return None
        if text in self._exact:
            return self._exact[text]
        alike = self._alike.get(self._key(text))
        if alike is not None:
            return alike
        if _may_be_missing(text, self._notation):
            return None
        truth = truth_of(text) if self._known.truth else None
        return text if truth is None else self.of_truth(truth)

    def of_truth(self, truth: bool) -> str:
        word = str(truth)
        return word if word in self.tested else self._by_truth.get(truth, word)

    def _key(self, text: str) -> str | float:
        number = plain_value(text, self._notation.decimal) if self._known.numerals else None
        return self._notation.key(text) if number is None else number


def replaced(cells: Sequence[str], names: Mapping[str, str | None]) -> Sequence[str | None]:
    """Each cell's category. Equal ones share one string."""
    return fetcher(cells)(names)
