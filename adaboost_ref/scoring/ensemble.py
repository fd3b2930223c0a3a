"""Trees whose leaves add to the scores, and a decision. Prediction and export read only this."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from math import fsum
from typing import cast

from ..core.training_set import Cell, Columns
from ..learners.matrix import SharedColumns
from ..rules.tree import Leaf, Split, require_tree, splits, stump_values
from .decision import Decision, Median, Scores
from .median import MedianScorer
from .rough import RoughScorer
from .scorer import Scorer
from .steps import Folded, fold_stumps
from .term import Term

_MANY_ROWS = 1000  # fewer do not repay the making of the rough sums' tables


@dataclass(frozen=True)
class Ensemble:
    """Scores come as one list per score: f(x) alone for two classes, otherwise one per class.

    For regression the one score is the prediction.
    """

    runs: tuple[tuple[Term, ...], ...]
    sum_count: int
    decision: Decision

    @cached_property
    def terms(self) -> list[Term]:
        return [term for run in self.runs for term in run]

    @cached_property
    def weights(self) -> list[float]:
        """For each sum, the total weight of the terms in it."""
        parts: list[list[float]] = [[] for _ in range(self.sum_count)]
        for term in self.terms:
            for k in term.sums:
                parts[k].append(term.weight)
        return list(map(fsum, parts))

    @cached_property
    def folded(self) -> list[Folded]:
        """Each sum starts as a constant plus step functions, into which the stumps fold."""
        return fold_stumps([term.rule for term in self.terms if self._folds(term)], self.sum_count)

    @cached_property
    def unfolded(self) -> list[Term]:
        """The other terms, which are then added in order."""
        return [term for term in self.terms if not self._folds(term)]

    def tested_categories(self) -> dict[int, list[str]]:
        """For each feature, the sorted categories that some tree asks about."""
        found: dict[int, set[str]] = {}
        for term in self.terms:
            for split, _ in splits(term.rule):
                if isinstance(split.question.cut, str):
                    found.setdefault(split.question.feature, set()).add(split.question.cut)
        return {j: sorted(names) for j, names in found.items()}

    def scores(self, rows: Sequence[Sequence[Cell]]) -> Scores:
        """For a few rows. With many, column_scores is faster."""
        if self._has_custom_rules and rows:
            return self.column_scores(list(zip(*rows)))
        return self.decision.settle(self._scorer.row_sums(rows), self.weights)

    def column_scores(self, columns: Columns) -> Scores:
        if isinstance(self.decision, Median) and not self._has_custom_rules:
            return [self._median_scorer.medians(columns)]
        sums = self._scorer.column_sums(columns)
        if self._has_custom_rules:
            shared = SharedColumns(columns)
            for term in self.unfolded:
                term.add_to(sums, shared)
        return self.decision.settle(sums, self.weights)

    def classify(self, columns: Columns) -> list[int]:
        """The winners of column_scores, found faster."""
        if len(columns[0]) < _MANY_ROWS or self._has_custom_rules or not self._rough.is_usable:
            return self.decision.winners(self.column_scores(columns))
        winners, close = self._rough.winners(columns)
        if close:
            exact = self.column_scores([[column[row] for row in close] for column in columns])
            for row, winner in zip(close, self.decision.winners(exact)):
                winners[row] = winner
        return winners

    def staged_scores(self, columns: Columns) -> Iterator[Scores]:
        """The scores after round 1, 2, ... of every run."""
        stages = Stages(self, columns)
        for terms in zip_longest(*self.runs):
            yield stages.add(term for term in terms if term is not None)

    def _folds(self, term: Term) -> bool:
        """Folding rounds differently, and a median is one of the leaves to the last bit."""
        if self.decision.exact or isinstance(self.decision, Median):
            return False
        return stump_values(term.rule) is not None

    @cached_property
    def _has_custom_rules(self) -> bool:
        return not all(isinstance(term.rule, (Leaf, Split)) for term in self.terms)

    @cached_property
    def _scorer(self) -> Scorer:
        terms = [] if self._has_custom_rules else self.unfolded
        return Scorer(self.folded, [require_tree(term.rule) for term in terms])

    @cached_property
    def _median_scorer(self) -> MedianScorer:
        return MedianScorer(self.terms, cast(Median, self.decision).half(self.weights))

    @cached_property
    def _rough(self) -> RoughScorer:
        return RoughScorer([require_tree(term.rule) for term in self.terms], self.weights)


class Stages:
    """Scores that grow a round at a time, also while the model is still being trained."""

    def __init__(self, ensemble: Ensemble, columns: Columns) -> None:
        self._decision = ensemble.decision
        self._columns = SharedColumns(columns)
        count = 0 if isinstance(ensemble.decision, Median) else ensemble.sum_count
        self.sums = [[0.0] * len(columns[0]) for _ in range(count)]
        self.weights = [0.0] * count

    def add(self, terms: Iterable[Term]) -> Scores:
        for term in terms:
            if term.sums[0] == len(self.sums):  # under a median, each tree brings its own
                self.sums.append([0.0] * len(self._columns[0]))
                self.weights.append(0.0)
            term.add_to(self.sums, self._columns)
            for k in term.sums:
                self.weights[k] += term.weight
        return self._decision.settle([list(each) for each in self.sums], self.weights)
