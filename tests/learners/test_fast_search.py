"""The fast search must give the plain search's model, bit for bit."""

import itertools
import random
import sys
from math import nan

import pytest
from learners.awkward_problems import problem, regression_problem

from adaboost_ref import AdaBoostClassifier, AdaBoostRegressor, NoModelError, TrainingSet
from adaboost_ref.core.distribution import start
from adaboost_ref.core.resampling import draw, uniforms
from adaboost_ref.learners.book_form import from_book
from adaboost_ref.learners.choice import Learners
from adaboost_ref.learners.fast import bins, index, sums
from adaboost_ref.learners.fast.draws import Draws
from adaboost_ref.rules.settings import settings_from

slow = pytest.mark.slow


def runs(data, estimator=AdaBoostClassifier, **parameters):
    try:
        return estimator(**parameters).fit(*data).model_.runs
    except NoModelError:
        return "no model"


def agree(data, estimator=AdaBoostClassifier, **parameters):
    fast = runs(data, estimator, **parameters)
    return fast == runs(data, estimator, search="plain", **parameters)


WEIGHTED = {
    "stumps": {"n_estimators": 20},
    "slow rate": {"n_estimators": 8, "learning_rate": 0.3},
    "wild rate": {"n_estimators": 12, "learning_rate": 3},
    "grid": {"n_estimators": 8, "steps": 7},
    "trees": {"n_estimators": 4, "max_depth": 3},
    "deep trees": {"n_estimators": 2, "max_depth": 8, "multiclass": "m1"},
    "samme": {"n_estimators": 8, "multiclass": "samme"},
    "samme-r": {"n_estimators": 5, "algorithm": "SAMME.R", "max_depth": 2},
    "real": {"n_estimators": 8, "algorithm": "real"},
    "wild real": {"n_estimators": 6, "algorithm": "real", "smoothing": 1e-300, "learning_rate": 2},
    "real trees": {"n_estimators": 3, "algorithm": "real", "max_depth": 3},
    "real grid": {"n_estimators": 4, "algorithm": "real", "steps": 30},
    "gentle": {"n_estimators": 8, "algorithm": "gentle"},
    "logit": {"n_estimators": 6, "algorithm": "logit"},
    "logit trees": {"n_estimators": 3, "algorithm": "logit", "max_depth": 2, "learning_rate": 9},
}
CLASSIFIERS = {
    **WEIGHTED,
    "resampled": {"n_estimators": 6, "resample": True, "max_restarts": 3},
    "resampled grid": {"n_estimators": 4, "resample": True, "max_restarts": 3, "steps": 7},
    "resampled trees": {"n_estimators": 3, "resample": True, "max_restarts": 2, "max_depth": 2},
}
SIZES = pytest.mark.parametrize(
    ("seeds", "most_rows"),
    [
        (range(10), 60),
        (range(1000, 1010), 12),
        pytest.param(range(10, 130), 60, marks=slow),
        pytest.param(range(300, 306), 700, marks=slow),
    ],
)


@SIZES
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_fast_and_plain_agree(name, seeds, most_rows):
    for seed in seeds:
        assert agree(problem(seed, most_rows), **CLASSIFIERS[name]), seed


@SIZES
@pytest.mark.parametrize("shape", [{"max_depth": 1}, {"max_depth": 4}, {"steps": 9}])
def test_they_agree_on_regression(shape, seeds, most_rows):
    for seed in seeds:
        data = regression_problem(seed, most_rows)
        assert agree(data, AdaBoostRegressor, n_estimators=4, max_restarts=2, **shape), seed


@pytest.mark.parametrize("seeds", [range(400, 404), pytest.param(range(404, 460), marks=slow)])
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_they_agree_by_the_methods_for_long_columns(monkeypatch, name, seeds):
    monkeypatch.setattr(bins, "LONG", 2)
    monkeypatch.setattr(index, "LONG", 2)
    monkeypatch.setattr(sums, "_LONG_TABLE", 2)
    for seed in seeds:
        assert agree(problem(seed, 50), **CLASSIFIERS[name]), seed


@pytest.mark.parametrize("name", ["stumps", "trees", "resampled", "logit"])
@slow
def test_they_agree_on_long_columns_with_few_values(name):
    """Numbers are told apart by their bytes there, and columns are joined."""
    rng = random.Random(0)
    kinds = [
        [0.0, -0.0, 1.0, nan, -nan],
        [0.1, 0.2, 0.30000000000000004, 0.3, -0.1],
        [1.0, 1.0000000000000002, 5e-324, -1e308],
        [float(value) for value in range(99)] + [0.0] * 99,
        [float(value) for value in range(101)],
        [value / 7 for value in range(40)],
        [f"c{value}" for value in range(99)] + [None],
        [f"c{value}" for value in range(101)] + [None],
        *[[0.0, 1.0]] * 9,
    ]
    X = [[rng.choice(values) for values in kinds] for _ in range(3100)]
    y = [rng.random() < 0.2 + 0.6 * (len(str(rng.choice(row[:8]))) > 3) for row in X]
    assert agree((X, y), **CLASSIFIERS[name])


@pytest.mark.parametrize("seeds", [[4], pytest.param(range(5, 11), marks=slow)])
@pytest.mark.parametrize("name", WEIGHTED)
def test_they_agree_when_rows_are_merged(name, seeds):
    for seed in seeds:
        assert agree(problem(seed, 25, copies=1000), **WEIGHTED[name]), seed


@pytest.mark.parametrize("algorithm", ["discrete", "real", "logit"])
def test_merged_rows_each_meet_the_floor(algorithm):
    X = [[0, 0], [0, 1], [1, 0], [1, 1], [2, 1]] * 201
    y = [0, 0, 0, 1, 0] * 201
    assert agree((X, y), n_estimators=12, algorithm=algorithm, learning_rate=90)


@pytest.mark.parametrize("seed", [0, 1, 2**64 - 1])
def test_the_fast_draws_are_the_cores(seed):
    rng = random.Random(seed)
    D = start([10 ** -(rng.uniform(0, 30) ** 0.3) for _ in range(700)] + [1e-300])
    draws, numbers = Draws(seed), uniforms(seed)
    for _ in range(3):
        drawn = draw(D, numbers)
        assert draws.counts(D) == [drawn.count(row) for row in range(701)]
        assert draws.rows(D) == draw(D, numbers)


@pytest.mark.parametrize("seed", [2009, 2017, 2055, 2115])
def test_a_node_whose_lighter_class_is_lost_in_rounding(seed):
    assert agree(problem(seed, 40), **CLASSIFIERS["trees"])


@pytest.mark.parametrize(
    ("rows", "classes", "depth", "algorithm"),
    [
        (500, 2, 12, "discrete"),
        pytest.param(1500, 4, 12, "real", marks=slow),
        pytest.param(600, 300, 2, "discrete", marks=slow),
        pytest.param(600, 140, 2, "real", marks=slow),
        pytest.param(3500, 2, 1, "logit", marks=slow),
    ],
)
def test_they_agree_past_every_change_of_method(rows, classes, depth, algorithm):
    """Many leaves, classes that fit in no byte, and long tables each have a path of their own."""
    rng = random.Random(0)
    X = [[rng.random(), round(rng.random(), 1)] for _ in range(rows)]
    y = [f"c{row % classes}" for row in range(rows)]
    multiclass = "ovr" if classes == 2 else "samme"
    settings = {"algorithm": algorithm, "max_depth": depth, "multiclass": multiclass}
    assert agree((X, y), n_estimators=2 if depth > 1 else 9, **settings)


@slow
@pytest.mark.parametrize("name", ["samme", "real", "logit"])
def test_they_agree_as_merged_rows_converge_on_chance(name):
    """There all the candidates draw together, and cross the tolerance one by one."""
    rng = random.Random(0)
    X = [[rng.randrange(3) for _ in range(3)] for _ in range(4000)]
    y = [(a + b > 2) != (rng.random() < 0.2) for a, b, _ in X]
    assert agree((X, y), **{**WEIGHTED[name], "n_estimators": 120})


def test_a_bin_too_light_to_show_in_the_sums_still_counts():
    data = (
        [[x] for x in (0, 1, 1, 2) for _ in range(20)],
        [0] * 60 + [1] * 20,
        [1] * 20 + [1e-30] * 40 + [1] * 20,
    )
    assert runs(data, max_depth=1)[0].rounds[0].hypothesis.question.cut == 1.5


def test_many_tied_candidates_do_not_make_a_round_quadratic():
    def lines_run(rows):
        count = itertools.count()

        def tracer(*event):
            next(count)
            return tracer

        data = [[x, x, -x] for x in range(rows)], [x % 2 for x in range(rows)]  # half the cuts tie
        previous = sys.gettrace()
        sys.settrace(tracer)
        try:
            runs(data, n_estimators=3)
        finally:
            sys.settrace(previous)
        return next(count)

    assert lines_run(2000) < 12 * lines_run(200)


@pytest.mark.parametrize("seed", [0, 1])
@slow
def test_they_agree_over_5000_rounds(seed):
    rng = random.Random(seed)
    X = [[rng.random(), rng.randrange(5), rng.choice([nan, 1, 2, 3])] for _ in range(40)]
    y = [rng.randrange(2) if seed else int(a + b / 5 > 0.9) for a, b, _ in X]
    fast = runs((X, y), n_estimators=5000)
    assert len(fast[0].rounds) == 5000
    assert fast == runs((X, y), n_estimators=5000, search="plain")


@slow
@pytest.mark.parametrize("name", ["spambase.txt", "bank.csv", "winequality-red.csv"])
@pytest.mark.parametrize("flags", ["--rounds 30", "--rounds 3 --max-depth 3 --multiclass samme"])
def test_model_files_are_identical_on_real_data(cli, data, tmp_path, name, flags):
    for search in ("fast", "plain"):
        model = tmp_path / search
        cli("train", data / "real" / name, *flags.split(), "--search", search, "--model", model)
    assert (tmp_path / "fast").read_bytes() == (tmp_path / "plain").read_bytes()


@pytest.mark.parametrize("depth", [None, 2])
def test_the_fast_search_is_right_under_any_update(depth):
    rng = random.Random(4)
    rows = [[rng.random() for _ in range(4)] for _ in range(100)]
    data = TrainingSet(rows, [rng.choice([-1, 1]) for _ in rows])
    settings = settings_from(max_depth=depth)
    fast, plain = (Learners(settings, s).voting(0.5).prepare(data) for s in ("fast", "plain"))
    for _ in range(20):
        D = start([rng.random() for _ in rows])
        assert from_book(fast(D)) == from_book(plain(D))
