"""Training, as multiples of the peers' speed. Each round counts, since some runs stop early."""

import os
import shutil
from functools import partial
from statistics import median
from time import perf_counter, process_time

import elsewhere
import peers
from cases import CASES, MANY_CLASSES, NARROW, REGRESSION, normal
from sklearn.base import is_regressor
from timing import heading, race, row, table

from adaboost_ref import AdaBoostClassifier, AdaBoostRegressor

ROUNDS = 100
TREE_ROUNDS = 50
MODERATE = [name for name in CASES if name not in ("wide", "tall")]
STUMPS = {
    "Least error": {},
    "Gini": {"multiclass": "samme"},
    "`real`": {"algorithm": "real"},
    "`gentle`": {"algorithm": "gentle"},
    "`logit`": {"algorithm": "logit"},
    "Grid": {"steps": 100},
    "Resampled": {"resample": True},
}


def per_round(contestants, repeats):
    """Each one's CPU seconds for a round."""
    times, models = race(contestants, repeats, process_time)
    return {
        name: times[name] / len(getattr(model, "estimators_", range(ROUNDS)))
        for name, model in models.items()
    }


def ours(X, y, rounds=ROUNDS, **parameters):
    return lambda: AdaBoostClassifier(rounds, **parameters).fit(X, y)


def against_scikit_learn(data, learners, repeats, depth=1):
    X, doubles, y = data
    singles = doubles.astype("f")
    rounds = ROUNDS if depth == 1 else TREE_ROUNDS
    contestants = {name: ours(X, y, rounds, **each) for name, each in learners.items()}
    contestants[None] = lambda: peers.scikit_learn(singles, y, rounds, depth)
    times = per_round(contestants, repeats)
    return {name: times[None] / times[name] for name in learners}


def trees(data, repeats):
    learners = {"Depth 3": {"max_depth": 3, "multiclass": "samme"}}
    return against_scikit_learn(data, learners, repeats, depth=3)


def stumps(args):
    def measure(name):
        X, doubles, y = CASES[name]()
        singles = doubles.astype("f")
        contestants = {
            "scikit-learn": lambda: peers.scikit_learn(singles, y, ROUNDS),
            "mlpack": lambda: peers.mlpack_stumps(doubles, y, ROUNDS),
        }
        for kind in peers.OPENCV_TYPES:
            contestants[kind] = ours(X, y, algorithm=kind)
            contestants["OpenCV", kind] = lambda kind=kind: peers.opencv(singles, y, ROUNDS, kind)
        times = per_round(contestants, args.repeats if name in MODERATE else 1)
        return {
            "× scikit-learn": times["scikit-learn"] / times["discrete"],
            "× OpenCV": times["OpenCV", "discrete"] / times["discrete"],
            "× mlpack": times["mlpack"] / times["discrete"],
            "`real`, × OpenCV's": times["OpenCV", "real"] / times["real"],
            "`gentle`, × OpenCV's": times["OpenCV", "gentle"] / times["gentle"],
        }

    table("Case", args.case or CASES, measure)


def learners(args):
    def measure(name):
        data = {**CASES, **NARROW}[name]()
        return {**against_scikit_learn(data, STUMPS, args.repeats), **trees(data, args.repeats)}

    table("× scikit-learn", args.case or MODERATE, measure)
    if not args.case:
        table("× scikit-learn", NARROW, measure)


def rarer_learners(args):
    def measure(name):
        data = CASES[name]()
        grids = {"Resampled grid": {"resample": True, "steps": 100}}
        deep = {"Depth 6": {"max_depth": 6}}
        return {**against_scikit_learn(data, grids, 1), **against_scikit_learn(data, deep, 1, 6)}

    table("× scikit-learn", args.case or MODERATE, measure)


def many_classes(args):
    def measure(name):
        data = MANY_CLASSES[name]()
        samme = against_scikit_learn(data, {"SAMME": STUMPS["Gini"]}, args.repeats)
        return {**samme, **trees(data, args.repeats)}

    table("× scikit-learn", MANY_CLASSES, measure)


def regression(args):
    def measure(name):
        X, doubles, y = REGRESSION[name]()
        singles = doubles.astype("f")
        contestants = {
            "ours": lambda: AdaBoostRegressor(TREE_ROUNDS).fit(X, y),
            "theirs": lambda: peers.scikit_learn_r2(singles, y, TREE_ROUNDS),
        }
        times = per_round(contestants, args.repeats)
        return {"R2": times["theirs"] / times["ours"]}

    table("× scikit-learn", REGRESSION, measure)


def estimators(args):
    """Both boost the same estimator of scikit-learn's, so all that differs is the loop."""
    X, _, labels = normal(10_000, 20)
    targets = X[:, :5].sum(axis=1) + X[:, 5] ** 2

    def measure(name):
        estimator = peers.ESTIMATORS[name]
        regresses = is_regressor(estimator)
        y = targets if regresses else labels
        own = AdaBoostRegressor if regresses else AdaBoostClassifier
        models = {"ours": own(20, estimator=estimator), "theirs": peers.boosting(estimator, 20)}
        fits = per_round({k: partial(m.fit, X, y) for k, m in models.items()}, args.repeats)
        predictions = {k: partial(m.predict, X) for k, m in models.items()}
        times, _ = race(predictions, args.repeats, process_time)
        each = {k: times[k] / len(m.estimators_) for k, m in models.items()}
        return {
            "Training": fits["theirs"] / fits["ours"],
            "Predicting": each["theirs"] / each["ours"],
        }

    table("`estimator=`, × scikit-learn", peers.ESTIMATORS, measure)


def samme_r(args):
    """scikit-learn had it until 1.5. ADABOOST_OLD_SKLEARN names a Python with such a version."""
    python = os.environ["ADABOOST_OLD_SKLEARN"]
    parameters = {"n_estimators": ROUNDS, "algorithm": "SAMME.R"}

    def measure(name):
        X, doubles, y = {**CASES, **MANY_CLASSES}[name]()
        theirs = median(
            elsewhere.seconds(python, "scikit-learn", doubles, y, **parameters)
            for _ in range(args.repeats)
        )
        times = per_round({"ours": ours(X, y, algorithm="SAMME.R")}, args.repeats)
        return {"SAMME.R": theirs / ROUNDS / times["ours"]}

    table("× scikit-learn", args.case or [*MODERATE, *MANY_CLASSES], measure)


def pypy(args):
    """Each fit is the first in a new process, so it includes the compiler's work."""
    python = shutil.which("pypy3")

    def measure(name):
        X, _, y = CASES[name]()
        rows = X.tolist()
        own = per_round({"CPython": ours(rows, y.tolist())}, args.repeats)["CPython"]
        other = median(
            elsewhere.seconds(python, "ours", X, y, n_estimators=ROUNDS)
            for _ in range(args.repeats)
        )
        return {"PyPy, × CPython": own * ROUNDS / other}

    table("Least-error stumps", args.case or MODERATE, measure)


def jobs(args):
    X, _, y = MANY_CLASSES["letter, 26 classes"]()
    times, _ = race({n: ours(X, y, n_jobs=n) for n in (1, 2)}, args.repeats, perf_counter)
    heading("letter, 26 runs", "One process, s", "Two, s", "×")
    row("Elapsed", f"{times[1]:.1f}", f"{times[2]:.1f}", f"{times[1] / times[2]:.2f}")


def scaling(args):
    def fit(rows, features, rounds):
        X, _, y = normal(rows, features)
        return ours(X, y, rounds)

    sizes = {
        "": (5000, 20, 100),
        "rows": (50_000, 20, 100),
        "features": (5000, 200, 100),
        "rounds": (5000, 20, 1000),
    }
    times, _ = race({name: fit(*size) for name, size in sizes.items()}, args.repeats, process_time)
    heading("From 5,000 × 20 and 100 rounds, ten times the", "Time, ×")
    for name in list(sizes)[1:]:
        row(name, f"{times[name] / times['']:.1f}")
