"""The grower, with its questions chosen through the sieve."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, count
from math import inf
from typing import cast

from ...core.distribution import TOLERANCE
from ...core.stump import stump_errors
from ...core.training_set import Sample
from ...rules.question import Question
from ...rules.tree import Leaf, Split, Tree, leaf_values, stump
from ..criteria import Criterion, LeastSquares, all_equal
from ..grower import Grower, Moved, Rows, filled
from .gauges import gauge_for
from .index import Index
from .sample import MAX_LEAVES, FastSample
from .sieve import Candidate, Sieve
from .sums import ROUNDING, ClassCounter, MomentCounter, Sums
from .verdict import Branch, Doubt, choose, plain_rounding

_MAX_ERROR = 1e-9  # of a node's weight; beyond this, what subtraction leaves is too rough


class FastGrower(Grower):
    """Its leaves are None. The subclasses put in votes."""

    def __init__(
        self, data: FastSample, criterion: Criterion, max_depth: int, steps: int | None
    ) -> None:
        super().__init__(data, criterion, max_depth, steps)
        self._sample = data
        self._index = data.index
        self._sweeps = list(data.index.sweeps)
        self._reach = 1 + TOLERANCE + plain_rounding(data, criterion)
        self._counter: ClassCounter | MomentCounter
        if isinstance(criterion, LeastSquares):
            self._counter = MomentCounter(data.index, criterion, max_depth)
        else:
            self._counter = ClassCounter(data.index, data.classes)

    def grow(self, rows: Rows, moved: Moved | None = None) -> Tree[int | None]:
        if self.steps != self._index.plan.steps:  # a grid that moves with each draw's extremes
            return self._on_own_index(rows, self.max_depth)
        self._sample.check(rows.table_weights)
        members = self._sample.everyone if rows.are_all else self._sample.set_of(rows.numbers)
        root = Branch(self._sample, rows, members)
        root.sums = self._counter.root(rows, moved)
        return self._subtree(root, self.max_depth)

    def leaf_numbers(self, tree: Tree[object]) -> Sequence[int]:
        if len(leaf_values(tree)) > MAX_LEAVES:
            return super().leaf_numbers(tree)
        return self._sample.as_bytes(self._sample.outputs(filled(tree, count())))

    def group_numbers(self, tree: Tree[object], K: int) -> Sequence[int]:
        sample = self._sample
        leaves = len(leaf_values(tree))
        if leaves > MAX_LEAVES or leaves * K > 256 or sample.class_lanes is None:
            return super().group_numbers(tree, K)
        return sample.as_bytes(sample.outputs(filled(tree, count(0, K))) + sample.class_lanes)

    def _subtree(self, branch: Branch, depth: int) -> Tree[int | None]:
        targets = branch.root.table_targets
        if all_equal(compress(targets, branch.holds), targets[branch.holds.rindex(1)]):
            return self._leaf(branch)
        if depth > 1 and self._deserves_own_index(branch, depth):
            return self._on_own_index(self._sample.unmerged(branch.rows), depth)
        try:
            chosen = self._choose(branch, depth)
        except Doubt as doubt:
            return self._plainly(branch, depth, doubt.features)
        if chosen is None:
            return self._leaf(branch)
        question, candidate = chosen
        if depth == 1:
            return self._last_split(branch, question, candidate)
        return self._split(branch, question, depth)

    def _choose(self, branch: Branch, depth: int) -> tuple[Question, Candidate] | None:
        gauge = gauge_for(self.criterion, branch.sums, self._counter, self._reach)
        if gauge is not None:
            sieve = Sieve(self._index, gauge, None if branch.has_all else branch.holds)
            survivors = sieve.survivors(self._sweeps)
            if survivors is not None:
                return choose(survivors, sieve, branch, self.criterion, self.may_decline(depth))
        raise Doubt(range(len(self.data.columns)))

    def _plainly(self, branch: Branch, depth: int, features: Sequence[int]) -> Tree[int | None]:
        rows = self._sample.unmerged(branch.rows)
        if self.criterion.is_pure(rows.targets, rows.weights):
            return self._leaf(branch)
        question = self.best_question(rows, depth, features)
        if question is None:
            return self._leaf(branch)
        if depth == 1:
            return Split(question, Leaf(None), Leaf(None))
        return self._split(branch, question, depth)

    def _leaf(self, branch: Branch) -> Tree[int | None]:
        return Leaf(None)

    def _last_split(self, branch: Branch, question: Question, side: Candidate) -> Tree[int | None]:
        return Split(question, Leaf(None), Leaf(None))

    def _split(self, branch: Branch, question: Question, depth: int) -> Tree[int | None]:
        """Only the smaller child is counted. The larger is their parent less that one."""
        below = Branch(self._sample, branch.root, branch.below(question))
        above = Branch(self._sample, branch.root, branch.members - below.members)
        small, large = (below, above) if 2 * below.size <= branch.size else (above, below)
        small.sums = self._count(small)
        large.sums = {
            k: tally.less(small.sums[k]) if k in small.sums else tally
            for k, tally in branch.sums.items()
        }
        tallies = large.sums.values()
        if max(each.error for each in tallies) > _MAX_ERROR * max(each.total for each in tallies):
            large.sums = self._count(large)
        return Split(question, self._subtree(below, depth - 1), self._subtree(above, depth - 1))

    def _count(self, branch: Branch) -> Sums:
        return self._counter.count(list(compress(self._index.rows, branch.holds)))

    def _deserves_own_index(self, branch: Branch, depth: int) -> bool:
        """Each node costs a pass over all the bins and rows, however few rows it holds itself."""
        table = len(self._index.rows)
        size = branch.size * self._sample.plain_count / table
        nodes = min(2**depth - 1, size / 2)
        saved = nodes * (len(self._index.feature) + table / 16)
        return size < table / 8 and saved > len(self.data.columns) * (4 * size + 200)

    def _on_own_index(self, rows: Rows, depth: int) -> Tree[int | None]:
        data = self.data
        part = Sample(list(map(rows.of, data.columns)), rows.of(data.labels), rows.weights)
        index = Index(part.columns, replace(self._index.plan, steps=self.steps))
        grower = type(self)(FastSample(part, index), self.criterion, depth, self.steps)
        return grower.grow(Rows.all(rows.targets, rows.weights))


class FastVoter(FastGrower):
    """Its leaves hold their votes at once, where the sums leave no doubt of them."""

    def vote(self, rows: Rows, moved: Moved | None = None) -> Tree[int]:
        tree = self.grow(rows, moved)
        if None in leaf_values(tree):
            return self.with_votes(tree, rows)
        return cast("Tree[int]", tree)

    def moved_by_mistakes(self, tree: Tree[int]) -> Moved | None:
        return self._sample.groups_by_mistakes(tree)

    def _leaf(self, branch: Branch) -> Tree[int | None]:
        return self._sure_vote(branch.sums, {k: tally.total for k, tally in branch.sums.items()})

    def _last_split(self, branch: Branch, question: Question, side: Candidate) -> Tree[int | None]:
        slots = side.sweep.before(side.slot)
        if side.value == inf:
            slots = [*slots, side.slot]
        below = {}
        for k, tally in branch.sums.items():
            below[k] = tally.scale * sum(map(tally.held.__getitem__, slots))
        if side.value != inf:
            bins, b = self._index.bin_of(side.slot)
            for row in bins.rows(b, branch.holds):
                if bins.column[row] <= side.value:
                    below[self._sample.classes[row]] += self._counter.weights[row]
        above = {k: tally.total - below[k] for k, tally in branch.sums.items()}
        return Split(question, *(self._sure_vote(branch.sums, each) for each in (below, above)))

    def _sure_vote(self, sums: Sums, totals: dict[int, float]) -> Tree[int | None]:
        terms = self._index.longest_sum + 16
        margin = 8 * sum([tally.error + terms * ROUNDING * tally.total for tally in sums.values()])
        most, second, *_ = sorted([*totals.values(), 0.0], reverse=True)
        if most <= (1 + 2 * TOLERANCE) * second + margin:
            return Leaf(None)
        return Leaf(self._sample.label(max(totals, key=totals.__getitem__)))


class FastStumps(FastVoter):
    """The least-error stump, whose plain search is the core's."""

    def _last_split(self, branch: Branch, question: Question, side: Candidate) -> Tree[int | None]:
        if side.most > 0.5 - 2 * TOLERANCE:  # the opposite votes may be as good
            return Leaf(None)
        return stump(question, below=-1 if side.lean < 0 else +1)

    def with_votes(self, tree: Tree[object], rows: Rows) -> Tree[int]:
        return self._plain_stump(rows, range(len(self.data.columns)))

    def _plainly(self, branch: Branch, depth: int, features: Sequence[int]) -> Tree[int | None]:
        return self._plain_stump(branch.rows, features)

    def _plain_stump(self, rows: Rows, features: Sequence[int]) -> Tree[int]:
        """To save memory, the errors of the chosen feature are computed twice."""
        rows = self._sample.unmerged(rows)
        labels = cast("Sequence[int]", rows.targets)

        def errors(j: int) -> list[float]:
            return stump_errors([self.offered(rows, j)], labels, rows.weights)

        least = {j: min(errors(j)) for j in features or [0]}
        limit = (1 + TOLERANCE) * min(least.values())
        j = next(j for j, error in least.items() if error <= limit)
        trees: list[Tree[int]] = [Leaf(-1), Leaf(+1)]
        trees += [stump(asked, below) for asked in self.offered(rows, j) for below in (-1, +1)]
        return next(tree for tree, error in zip(trees, errors(j)) if error <= limit)
