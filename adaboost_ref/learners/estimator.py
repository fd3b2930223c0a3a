"""Rule `estimator`: one of scikit-learn's as the weak learner, known only by its methods."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import fsum, isfinite
from sys import float_info
from typing import Any

from ..core.distribution import Distribution
from ..core.errors import AdaBoostError
from ..core.learner import Fit
from ..core.resampling import uniforms
from ..core.training_set import Columns, Hypothesis, Sample
from ..rules.dataset import Label
from ..rules.run import PerClass
from ..rules.tree import Leaf, Rule
from .matrix import Encoding, SharedColumns, as_array, as_plain, some_rows

_LEAST_WEIGHT = float_info.epsilon  # scikit-learn's floor: its estimators subtract from totals
_ALWAYS_WRONG = Leaf(-2)  # a vote for no class, so that rule `restart` draws again


@dataclass(frozen=True)
class WeakEstimator:
    """What the user gave, and how it is to see the table."""

    estimator: Any
    encoding: Encoding
    labels: Mapping[int, Label]  # what it is told for each vote

    @property
    def takes_weights(self) -> bool:
        return "sample_weight" in inspect.signature(self.estimator.fit).parameters

    def for_run(self, seed: int) -> EstimatorLearner:
        return EstimatorLearner(self, seed)


class EstimatorLearner:
    """One run's copies of the estimator, each with the next seed."""

    def __init__(self, weak: WeakEstimator, seed: int) -> None:
        self._weak = weak
        self._votes = {label: vote for vote, label in weak.labels.items()}
        self._random = uniforms(seed)
        self._has_fitted = False

    def prepare(self, data: Sample) -> Fit:
        X = self._matrices(data.columns)
        y = self._labels(data)
        return lambda D: Votes(self._fitted(X(), y, D), self._weak.encoding, self._votes)

    def fit(self, data: Sample) -> Hypothesis:
        if min(data.labels) == max(data.labels):  # many estimators refuse a single class
            return Leaf(data.labels[0])
        try:
            fitted = self._fitted(self._weak.encoding.matrix(data.columns), self._labels(data))
        except ValueError:
            if not self._has_fitted:
                raise
            return _ALWAYS_WRONG  # the draw is at fault, say with too few distinct rows in a class
        self._has_fitted = True
        return Votes(fitted, self._weak.encoding, self._votes)

    def regressor(
        self, columns: Columns, targets: Sequence[float]
    ) -> Callable[[Sequence[int]], tuple[Rule[float], list[float]]]:
        """From drawn rows to the rule that fits them, and its value for every row."""
        X = self._matrices(columns)
        y = as_array(targets)

        def fit(rows: Sequence[int]) -> tuple[Rule[float], list[float]]:
            table = X()
            fitted = self._fitted(some_rows(table, rows), some_rows(y, rows))
            rule = Targets(fitted, self._weak.encoding)
            return rule, rule.values(table)

        return fit

    def class_weigher(self, data: Sample) -> Callable[[Distribution], tuple[Rule[PerClass], float]]:
        """From D to a rule that weighs the classes, and what it costs."""
        X = self._matrices(data.columns)
        y = self._labels(data)

        def fit(D: Distribution) -> tuple[Rule[PerClass], float]:
            rule = ClassMasses(self._fitted(X(), y, D), self._weak.encoding, self._votes)
            squares = map(_squared_miss, rule.probabilities(X()), data.labels)
            return rule, fsum([w * square for w, square in zip(D.weights, squares)])

        return fit

    def _matrices(self, columns: Columns) -> Callable[[], Any]:
        if not isinstance(columns, SharedColumns):
            columns = SharedColumns(columns)
        return partial(self._weak.encoding.matrix, columns)

    def _labels(self, data: Sample) -> Any:
        return as_array([self._weak.labels[vote] for vote in data.labels])

    def _fitted(self, X: Any, y: Any, D: Distribution | None = None) -> Any:
        estimator = _seeded_copy(self._weak.estimator, self._random)
        if D is None:
            estimator.fit(X, y)
        else:
            weights = [w if w > _LEAST_WEIGHT else _LEAST_WEIGHT for w in D.weights]
            estimator.fit(X, y, sample_weight=as_array(weights))
        return estimator


@dataclass(frozen=True)
class Estimated:
    """A fitted estimator as a hypothesis."""

    estimator: Any
    encoding: Encoding


@dataclass(frozen=True)
class Votes(Estimated):
    votes: Mapping[Label, int]

    def predict(self, columns: Columns) -> list[int]:
        if len(columns[0]) == 0:
            return []
        predictions = as_plain(self.estimator.predict(self.encoding.matrix(columns)))
        try:
            return [self.votes[label] for label in predictions]
        except KeyError as stray:
            raise AdaBoostError(f"the estimator predicted {stray}, which is not a class") from None


@dataclass(frozen=True)
class Targets(Estimated):
    def predict(self, columns: Columns) -> list[float]:
        if len(columns[0]) == 0:
            return []
        return self.values(self.encoding.matrix(columns))

    def values(self, X: Any) -> list[float]:
        predictions = list(map(float, as_plain(self.estimator.predict(X))))
        if not all(map(isfinite, predictions)):
            raise AdaBoostError("the estimator predicted a number that is not finite")
        return predictions


@dataclass(frozen=True)
class ClassMasses(Estimated):
    """Each class's weight in a row's leaf. What is not a tree has one leaf, of weight 1."""

    votes: Mapping[Label, int]

    def predict(self, columns: Columns) -> list[PerClass]:
        if len(columns[0]) == 0:
            return []
        X = self.encoding.matrix(columns)
        if not is_decision_tree(self.estimator):
            return self.probabilities(X)
        masses = self.node_masses()
        return [masses[leaf] for leaf in as_plain(self.estimator.apply(X))]

    def probabilities(self, X: Any) -> list[PerClass]:
        return self._by_class(as_plain(self.estimator.predict_proba(X)))

    def node_masses(self) -> list[PerClass]:
        tree = self.estimator.tree_
        values = tree.value[:, 0, :]  # weights before scikit-learn 1.4, and shares since
        shares = values / values.sum(axis=1, keepdims=True)
        weights = tree.weighted_n_node_samples / tree.weighted_n_node_samples[0]
        return self._by_class(as_plain(shares * weights.reshape(-1, 1)))

    def _by_class(self, rows: Sequence[Sequence[float]]) -> list[PerClass]:
        """Early stopping may have held out every row of a class."""
        seen = [self.votes[label] for label in as_plain(self.estimator.classes_)]
        classes = range(len(self.votes))
        if seen == list(classes):
            return list(map(tuple, rows))
        known = (dict(zip(seen, row)) for row in rows)
        return [tuple(row.get(k, 0.0) for k in classes) for row in known]


def is_decision_tree(estimator: Any) -> bool:
    """A subclass that predicts in a way of its own is not one."""
    return hasattr(estimator, "tree_") and estimator.predict.__module__.startswith("sklearn.tree")


def _seeded_copy(estimator: Any, random: Iterator[float]) -> Any:
    if hasattr(estimator, "__sklearn_clone__"):
        estimator = estimator.__sklearn_clone__()
    else:
        estimator = copy.deepcopy(estimator)
    if hasattr(estimator, "get_params"):
        for name in sorted(estimator.get_params()):
            if name == "random_state" or name.endswith("__random_state"):
                estimator.set_params(**{name: int(next(random) * 2**31)})
    return estimator


def _squared_miss(probabilities: PerClass, label: int) -> float:
    """Over a leaf whose probabilities are its classes' shares, these add up to its Gini cost."""
    misses = list(probabilities)
    misses[label] -= 1
    return fsum([miss * miss for miss in misses])
