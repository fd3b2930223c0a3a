"""Rule `choice` among the sieve's survivors, by ever dearer means until one leaves no doubt."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from math import fsum

from ...core.distribution import TOLERANCE
from ...rules.question import Question
from ..criteria import Criterion, LeastSquares
from ..grower import Rows
from .index import EMPTY
from .sample import FastSample
from .sieve import Candidate, Sieve
from .sums import ROUNDING, Sums

_MEASURED = 16  # so many candidates cost as much to measure as the plain search of one column


class Branch:
    """The rows at one place in a tree, and their sums."""

    sums: Sums

    def __init__(self, sample: FastSample, root: Rows, members: int) -> None:
        self.sample = sample
        self.root = root
        self.members = members  # a set of rows
        self.has_all = members is sample.everyone
        self.holds = b"\1" * len(sample.labels) if self.has_all else sample.as_bytes(members)
        self.size = len(self.holds) if self.has_all else self.holds.count(1)

    @cached_property
    def rows(self) -> Rows:
        if self.size == len(self.root.numbers):
            return self.root
        return self.root.where(self.root.of(self.holds))

    def below(self, question: Question | None) -> int:
        return 0 if question is None else self.members & self.sample.below(question)


class Doubt(Exception):
    """Only the plain search can choose, though among these features alone."""

    def __init__(self, features: Sequence[int]) -> None:
        self.features = features


def plain_rounding(sample: FastSample, criterion: Criterion) -> float:
    """At most how far two of the plain search's costs are moved apart by rounding, relatively.

    A cost that grows in proportion to the class weights has the relative error of their sums. That
    of least squares is thrice as large, and relative to up to four times the gauge's cost.
    """
    of_sums = (sample.plain_count + 4 * sample.class_count + 16) * ROUNDING
    return 2 * of_sums * (12 if isinstance(criterion, LeastSquares) else 1)


def choose(
    survivors: Sequence[Candidate],
    sieve: Sieve,
    branch: Branch,
    criterion: Criterion,
    may_decline: bool,
) -> tuple[Question, Candidate] | None:
    """None for a leaf."""
    rounding = plain_rounding(branch.sample, criterion)
    feature_of = branch.sample.index.feature
    features = sorted({feature_of[each.slot] for each in survivors if each.slot != EMPTY})
    surely_tied = (1 + TOLERANCE - rounding) * min([each.least for each in survivors])
    offered: dict[Question | None, Candidate] = {}
    for each in survivors:
        if each.slot != EMPTY:
            question = sieve.question(each)
            if question is None:
                continue
        elif criterion.is_pure(branch.rows.targets, branch.rows.weights):
            return None
        elif may_decline:
            question = None
        else:
            continue
        offered[question] = each
        if len(offered) == 1 and (
            each.most <= surely_tied or _separates(question, each, branch, criterion)
        ):
            break
        if len(offered) > _MEASURED * (1 + len(features)):
            raise Doubt(features)
    questions = list(offered) or [None]
    question = questions[0]
    if len(questions) > 1 and (rounding >= TOLERANCE or not _part_alike(questions, branch)):
        question = _by_measuring(questions, branch, criterion)
    return None if question is None else (question, offered[question])


def _separates(
    question: Question | None, own: Candidate, branch: Branch, criterion: Criterion
) -> bool:
    """Whether each side holds one class. Then it costs 0, and no other candidate costs less."""
    if own.least > TOLERANCE or isinstance(criterion, LeastSquares):
        return False
    below = branch.below(question)
    sides = map(branch.sample.as_bytes, (below, branch.members - below))
    return all(len(set(compress(branch.sample.classes, side))) == 1 for side in sides)


def _part_alike(questions: Sequence[Question | None], branch: Branch) -> bool:
    """If so, their costs differ by rounding alone."""
    first = branch.below(questions[0])
    sides = (first, branch.members - first)
    return all(branch.below(question) in sides for question in questions[1:])


def _by_measuring(
    questions: Sequence[Question | None], branch: Branch, criterion: Criterion
) -> Question | None:
    """Row by row, which differs from the plain search only by that search's own rounding."""
    rows = branch.rows
    amounts = criterion.amounts(rows.targets, rows.weights)
    costs = []
    for question in questions:
        below = branch.below(question)
        sets = filter(None, (below, branch.members - below))
        sides = [rows.of(branch.sample.as_bytes(members)) for members in sets]
        sums = [[fsum(compress(amount, side)) for amount in amounts] for side in sides]
        costs.append(sum(map(criterion.cost, sums)))
    limit = criterion.limit(min(costs), rows.targets, rows.weights)
    margin = plain_rounding(branch.sample, criterion) / TOLERANCE * (limit - min(costs))
    within = [(each, cost) for each, cost in zip(questions, costs) if cost <= limit + margin]
    question, cost = within[0]
    if len(within) == 1 or cost <= limit - margin:
        return question
    # The plain search needs all up to the first that is surely within, and all that may be least.
    needed = [each for each, cost in within if cost <= min(costs) + margin]
    for each, cost in within:
        needed.append(each)
        if cost <= limit - margin:
            break
    raise Doubt(sorted({each.feature for each in needed if each is not None}))
