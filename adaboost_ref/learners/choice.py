"""The weak learners that a set of settings calls for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Optional, TypeVar

from ..core.distribution import Distribution
from ..core.errors import AdaBoostError
from ..core.learner import WeakLearner
from ..core.resampling import Resampling, draw, uniforms
from ..core.training_set import Sample
from ..rules.run import PerClass
from ..rules.settings import Settings
from ..rules.tree import Rule
from .criteria import Criterion, Error, Gini, weighted_mean
from .custom import custom_learner
from .estimator import EstimatorLearner, WeakEstimator
from .fast.draws import Draws
from .fast.growers import FastGrower, FastStumps, FastVoter
from .fast.index import Index
from .fast.merging import TooLight, merged
from .fast.plan import Plan
from .fast.sample import FastSample
from .groups import Groups, weigh
from .grower import Grower, Rows, filled
from .table_stump import TableStumpLearner
from .voting import ResampledTrees, Unweighted, VotingTrees

SEARCHES = ("fast", "plain")
Event = TypeVar("Event")
Weighed = tuple[Rule[PerClass], float, Optional[Groups]]  # only our own trees have groups


class Learners:
    """Made once for a model, so that its runs share the fast search's index."""

    def __init__(self, settings: Settings, search: str) -> None:
        if search not in SEARCHES:
            raise AdaBoostError(f"search must be 'fast' or 'plain', not {search!r}")
        self._settings = settings
        self._custom = custom_learner(settings)
        self._steps = settings.steps if settings.learner == "grid" else None
        self._fast = search == "fast" and self._custom is None
        self._index: Index | None = None

    @property
    def resamples(self) -> bool:
        takes_weights = self._custom is None or self._custom.takes_weights
        return self._settings.resample or not takes_weights

    def run(self, boost: Callable[[Sample], Iterator[Event]], data: Sample) -> Iterator[Event]:
        """A variant's loop, on the form of the sample that serves it fastest."""
        done = 0
        if self._fast and not self.resamples:
            fewer = merged(data, Plan.of(self._settings, len(set(data.labels))))
            if fewer is not None:
                try:
                    for event in boost(fewer):
                        yield event
                        done += 1
                    return
                except TooLight:
                    pass  # so start again, row by row
        yield from islice(boost(self._served(data)), done, None)

    def grower(self, data: Sample, criterion: Criterion) -> Grower:
        return self._grower(FastGrower, data, criterion)

    def voting(self, chance: float, updates_by_mistakes: bool = False) -> WeakLearner:
        """A learner whose hypotheses vote for a label.

        `updates_by_mistakes` promises that each D is the last one with its wrong rows scaled by
        one factor, and its right rows by another. Without that, the search counts afresh.
        """
        settings = self._settings
        restart_rule = settings.seed, settings.max_restarts, chance
        if self._custom is not None:
            own = self._custom.for_run(settings.seed)
            return Resampling(own, *restart_rule) if self.resamples else own
        criterion = Gini() if settings.learner == "tree" else Error()
        if not self._fast and isinstance(criterion, Error):
            plain = TableStumpLearner(self._steps)
            return Resampling(Unweighted(plain), *restart_rule) if self.resamples else plain
        trees = VotingTrees(partial(self._voter, criterion), updates_by_mistakes)
        if self.resamples:
            return ResampledTrees(trees, self._drawer, *restart_rule)
        return trees

    def class_weigher(
        self, data: Sample, criterion: Criterion, K: int
    ) -> Callable[[Distribution, Groups | None], Weighed]:
        """A function from D, and how it moved, to a rule that gives each class's weight."""
        estimator = self._estimator()
        if estimator is not None:
            fit_estimator = estimator.class_weigher(data)
            return lambda D, last: (*fit_estimator(D), None)
        grower = self.grower(data, criterion)

        def fit(D: Distribution, last: Groups | None) -> Weighed:
            moved = None if last is None else last.of_row
            return weigh(grower, grower.grow(Rows.all(data.labels, D.weights), moved), D, K)

        return fit

    def regressor(
        self, data: Sample, targets: Sequence[float], criterion: Criterion
    ) -> Callable[[Distribution], tuple[Rule[float], Sequence[float]]]:
        """A function from D to the rule that fits the next draw, and its value for every row."""
        estimator = self._estimator()
        if estimator is not None:
            draws = Draws(self._settings.seed)
            fit_on_rows = estimator.regressor(data.columns, targets)
            return lambda D: fit_on_rows(draws.rows(D))
        grower = self.grower(data, criterion)
        next_draw = self._drawer(targets)

        def fit(D: Distribution) -> tuple[Rule[float], Sequence[float]]:
            rows = next_draw(D)
            shape = grower.grow(rows)
            targets, weights = grower.by_leaf(shape, rows, rows.targets, rows.weights)
            tree = filled(shape, map(weighted_mean, targets, weights))
            return tree, grower.predict(tree)

        return fit

    def _voter(self, criterion: Criterion, data: Sample) -> Grower:
        kind = FastStumps if isinstance(criterion, Error) else FastVoter
        return self._grower(kind, data, criterion)

    def _grower(self, fast_kind: type[FastGrower], data: Sample, criterion: Criterion) -> Grower:
        data = self._served(data)
        if isinstance(data, FastSample):
            return fast_kind(data, criterion, self._settings.max_depth, self._steps)
        return Grower(data, criterion, self._settings.max_depth, self._steps)

    def _drawer(self, targets: Sequence[float]) -> Callable[[Distribution], Rows]:
        """Rule `resample`: a function from D to a run's next draw."""
        if self._fast:
            draws = Draws(self._settings.seed)
            return lambda D: Rows.drawn(targets, draws.counts(D))
        random = uniforms(self._settings.seed)

        def next_draw(D: Distribution) -> Rows:
            counts = Counter(draw(D, random))
            return Rows.drawn(targets, [float(counts[row]) for row in range(len(targets))])

        return next_draw

    def _estimator(self) -> EstimatorLearner | None:
        if isinstance(self._custom, WeakEstimator):
            return self._custom.for_run(self._settings.seed)
        return None

    def _served(self, data: Sample) -> Sample:
        if not self._fast or isinstance(data, FastSample):
            return data
        if self._index is None or self._index.columns is not data.columns:
            self._index = Index(data.columns, Plan.of(self._settings, len(set(data.labels))))
        return FastSample(data, self._index)
