"""From a dataset and settings to a model. The command line and the classifier both come here."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from typing import Callable

from ..core.boosting import Round, Stop
from ..core.distribution import FLOOR, start
from ..core.errors import AdaBoostError, NoModelError
from ..core.resampling import count_restarts
from ..core.training_set import Sample
from ..learners.book_form import from_book
from ..learners.choice import Learners
from ..learners.criteria import class_totals
from ..rules.dataset import Dataset
from ..rules.run import Event
from ..rules.settings import Settings
from ..scoring.model import Model
from ..variants import variant_for
from ..variants.variant import Task, Variant
from .folds import hold_out
from .processes import merged, process_count
from .stopping import stop_early, until_error
from .streams import by_run, collect, in_turn

Progress = Callable[[], None]
NO_MODEL = (
    "no model: the first weak hypothesis is no better than chance. Try a deeper learner "
    "(--learner tree --max-depth 2, or max_depth=2 in Python) or other features"
)


def fit(
    dataset: Dataset,
    settings: Settings,
    search: str = "fast",
    progress: Progress | None = None,
    jobs: int | None = None,
) -> Model:
    """Train a model. `progress` is called after every kept round."""
    model = fit_runs(dataset, settings, search, progress, jobs)
    if not any(run.rounds for run in model.runs):
        raise NoModelError(NO_MODEL)
    return model


def fit_runs(
    dataset: Dataset,
    settings: Settings,
    search: str,
    progress: Progress | None = None,
    jobs: int | None = None,
) -> Model:
    """The same, though every run may be empty."""
    training, held = training_rows(dataset, settings)
    outline = Model(dataset.features, dataset.classes, (), settings, dataset.source)
    numbers = range(run_count(dataset, settings))
    processes = min(process_count(jobs), len(numbers))
    shares = [numbers[first::processes] for first in range(processes)]
    producers = [partial(_boost_runs, training, settings, search, share) for share in shares]
    with closing(merged(producers)) as events:
        streams = by_run(events, len(numbers), progress)
        runs = list(map(collect, streams)) if held is None else stop_early(streams, outline, held)
    return replace(outline, runs=tuple(runs))


def run_count(dataset: Dataset, settings: Settings) -> int:
    class_count = len(dataset.classes)
    return variant_for(settings, class_count).run_count(class_count)


def tasks(training: Dataset, settings: Settings, search: str = "fast") -> Iterator[Task]:
    """Rule `classes`: the rows as each run sees them."""
    learners = Learners(settings, search)
    class_count = len(training.classes)
    if not variant_for(settings, class_count).leaves.binary:
        data = Sample(training.columns, training.labels, training.weights)
        yield Task(data, class_count, settings, learners, training.targets)
        return
    for plus in [1] if class_count == 2 else range(class_count):
        signs = [+1 if label == plus else -1 for label in training.labels]
        yield Task(Sample(training.columns, signs, training.weights), 2, settings, learners)


def _boost_runs(
    training: Dataset, settings: Settings, search: str, share: Sequence[int]
) -> Iterator[tuple[int, Event]]:
    """The events of some of the runs, each with its run's number."""
    variant = variant_for(settings, len(training.classes))
    numbered = enumerate(tasks(training, settings, search))
    runs = (zip(repeat(k), _events(task, variant)) for k, task in numbered if k in share)
    if not settings.holdout:
        return chain.from_iterable(runs)
    return in_turn(runs)  # early stopping needs every run's first round before any second


def _events(task: Task, variant: Variant) -> Iterator[Event]:
    events = variant.run(task)
    if task.learners.resamples:
        events = count_restarts(events, task.settings.max_restarts)
    events = map(_as_tree, events)
    if task.settings.until_error is not None:
        events = until_error(events, task, task.settings.until_error)
    return events


def _as_tree(event: Event) -> Event:
    if isinstance(event, Stop):
        return event
    return Round(from_book(event.hypothesis), event.error, event.alpha, event.restarts)


def training_rows(dataset: Dataset, settings: Settings) -> tuple[Dataset, Dataset | None]:
    """The rows that boosting sees and those held out, both with class weights applied."""
    weighted = _weigh_classes(dataset, settings)
    if not settings.holdout:
        return weighted, None
    training, held = hold_out(dataset.labels, settings.holdout, settings.seed)
    return weighted.take(training), weighted.take(held)


def _weigh_classes(dataset: Dataset, settings: Settings) -> Dataset:
    """Rule `class-weight`."""
    if settings.class_weight is None:
        return dataset
    weights = start(dataset.weights).weights
    if isinstance(settings.class_weight, str):
        totals = class_totals(dataset.labels, weights)
        factors = [1 / totals[k] if k in totals else 0.0 for k in range(len(dataset.classes))]
    else:
        given = dict(settings.class_weight)
        for name in given:
            if name not in dataset.classes:
                raise AdaBoostError(f"class_weight names {name!r}, which is not among the classes")
        factors = [given.get(name, 1.0) for name in dataset.classes]
        largest = max(factors)
        factors = [factor / largest for factor in factors]
    scaled = [max(weight * factors[y], FLOOR) for y, weight in zip(dataset.labels, weights)]
    return replace(dataset, weights=scaled)
