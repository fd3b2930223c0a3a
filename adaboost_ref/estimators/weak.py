"""Rule `estimator`: a model whose weak learner is one of scikit-learn's estimators."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import fsum, inf
from typing import Any

from ..core.errors import AdaBoostError, NoModelError
from ..formats.sklearn_tree import read_tree, winning_labels
from ..learners.estimator import ClassMasses, Estimated, Votes, WeakEstimator, is_decision_tree
from ..learners.matrix import SharedColumns, as_plain, encoding_of
from ..rules.dataset import Dataset, Label
from ..rules.question import Question
from ..rules.run import Kept, Output
from ..rules.settings import Settings
from ..rules.tree import MAX_DEPTH, Leaf, Mapped, Rule, Split, Tree, map_leaves
from ..scoring import explanation
from ..scoring.imported import widen_threshold
from ..scoring.model import Model
from ..training.fitting import fit_runs
from ..variants import variant_for
from ..variants.variant import Leaves


def fit_with(
    estimator: Any, dataset: Dataset, settings: Settings, search: str, jobs: int | None
) -> tuple[Model, list[Any]]:
    """The model, in which decision trees have become our own; and each round's estimator."""
    weak = WeakEstimator(estimator, encoding_of(dataset), _labels(dataset, settings))
    _check(weak, settings, variant_for(settings, len(dataset.classes)).leaves)
    settings = replace(settings, resample=settings.resample or not weak.takes_weights)
    dataset = replace(dataset, columns=SharedColumns(dataset.columns))
    model = fit_runs(dataset, replace(settings, learner=weak), search, jobs=jobs)
    sources = [_source(kept.hypothesis) for run in model.runs for kept in run.rounds]
    if not sources:
        raise NoModelError(
            f"no model: {type(estimator).__name__} is no better than chance in the first round. "
            "Try a stronger estimator, or another algorithm"
        )
    estimators = [rule.estimator if isinstance(rule, Estimated) else rule for rule in sources]
    if all(map(_can_become_tree, sources)):
        runs = tuple(replace(run, rounds=tuple(map(_with_tree, run.rounds))) for run in model.runs)
        model = replace(model, runs=runs)
    return replace(model, settings=settings), estimators


def importances(model: Model) -> list[float]:
    """By rule `shares`, or else from the estimators' own importances."""
    rules = [kept.hypothesis for run in model.runs for kept in run.rounds]
    if all(isinstance(rule, (Leaf, Split)) for rule in rules):
        return explanation.importances(model)
    totals = [0.0] * len(model.features)
    for run in model.runs:
        all_alpha = fsum([kept.alpha for kept in run.rounds])
        for kept in run.rounds:
            for feature, share in _own_importances(_source(kept.hypothesis)):
                totals[feature] += share * kept.alpha / all_alpha
    whole = fsum(totals)
    return [total / whole if whole else 0.0 for total in totals]


def _own_importances(rule: object) -> list[tuple[int, float]]:
    if isinstance(rule, Leaf):
        return []
    if not isinstance(rule, Estimated) or not hasattr(rule.estimator, "feature_importances_"):
        raise NoImportancesError(
            "feature_importances_: a custom hypothesis or estimator has none to add up. "
            "Try scikit-learn's permutation_importance"
        )
    features = [feature for feature, _ in rule.encoding.sources]
    return list(zip(features, as_plain(rule.estimator.feature_importances_)))


class NoImportancesError(AdaBoostError, AttributeError):
    """So that `hasattr`, by which scikit-learn looks for importances, says no."""


def _labels(dataset: Dataset, settings: Settings) -> dict[int, Label]:
    """The user's own labels, which an estimator's class_weight may name, wherever there are any."""
    count = len(dataset.classes)
    variant = variant_for(settings, count)
    if variant.run_count(count) > 1:
        return {-1: 0, +1: 1}
    return dict(zip(variant.votes(count), dataset.classes))


def _check(weak: WeakEstimator, settings: Settings, leaves: Leaves) -> None:
    estimator = weak.estimator
    name = type(estimator).__name__
    if isinstance(estimator, type):
        raise AdaBoostError(f"estimator must be an instance: write {estimator.__name__}()")
    if not hasattr(estimator, "fit") or not hasattr(estimator, "predict"):
        raise AdaBoostError(f"estimator must have fit(X, y) and predict(X), which {name} lacks")
    needed = "regressor" if leaves is Leaves.TARGET else "classifier"
    if _kind(estimator) not in (needed, None):
        raise AdaBoostError(f"estimator must be a {needed}, but {name} is a {_kind(estimator)}")
    if leaves is Leaves.SCORE:
        raise AdaBoostError(
            f"estimator has no meaning for the algorithm {settings.algorithm!r}, which grows trees "
            "by its own cost. Use max_depth, or algorithm='SAMME.R' to boost probabilities"
        )
    if leaves is Leaves.CLASS_SCORES and not hasattr(estimator, "predict_proba"):
        raise AdaBoostError(f"SAMME.R needs predict_proba, which {name} lacks. Use 'SAMME'")
    if leaves is Leaves.CLASS_SCORES and not weak.takes_weights:
        raise AdaBoostError(f"SAMME.R needs sample_weight, which {name}.fit lacks. Use 'SAMME'")


def _kind(estimator: Any) -> str | None:
    kind: str | None = getattr(estimator, "_estimator_type", None)  # before scikit-learn 1.6
    if kind is None and hasattr(estimator, "__sklearn_tags__"):
        kind = estimator.__sklearn_tags__().estimator_type
    return kind


def _source(rule: Rule[Output]) -> object:
    return rule.rule if isinstance(rule, Mapped) else rule


def _can_become_tree(rule: object) -> bool:
    if not isinstance(rule, Estimated):
        return True  # the constant rule of a draw with one class
    return is_decision_tree(rule.estimator) and rule.estimator.tree_.max_depth <= MAX_DEPTH


def _with_tree(kept: Kept) -> Kept:
    rule = kept.hypothesis
    source = _source(rule)
    if not isinstance(source, Estimated):
        return kept
    tree = _tree(source)
    if isinstance(rule, Mapped):
        tree = map_leaves(tree, rule.change)
    return replace(kept, hypothesis=tree)


def _tree(rule: Estimated) -> Tree[Output]:
    """The tree that asks of the table what the estimator asks of its matrix."""
    nodes = rule.estimator.tree_
    missing_left = as_plain(getattr(nodes, "missing_go_to_left", [False] * nodes.node_count))

    def split(node: int, left: Tree[Output], right: Tree[Output]) -> Tree[Output]:
        feature, category = rule.encoding.sources[nodes.feature[node]]
        threshold = float(nodes.threshold[node])
        if category is not None:  # its column's 1 goes right
            return Split(Question(feature, category), right, left)
        if threshold == inf:  # the missing values alone go right
            return Split(Question(feature, None, missing_below=True), right, left)
        question = Question(feature, widen_threshold(threshold), bool(missing_left[node]))
        return Split(question, left, right)

    return read_tree(rule.estimator, _outputs(rule), split)


def _outputs(rule: Estimated) -> Sequence[Output]:
    """What each node would give as a leaf."""
    if isinstance(rule, ClassMasses):
        return rule.node_masses()
    if isinstance(rule, Votes):
        return [rule.votes[label] for label in winning_labels(rule.estimator)]
    return as_plain(rule.estimator.tree_.value[:, 0, 0])
