"""Rule `estimator`: scikit-learn's estimators as weak learners."""

import pickle
import runpy
import subprocess
import sys

import pytest
from pytest import approx

from adaboost_ref import (
    AdaBoostClassifier,
    AdaBoostError,
    AdaBoostRegressor,
    load,
    save,
    save_trace,
)

pytest.importorskip("sklearn")

import numpy as np
from sklearn import datasets, ensemble
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

X, Y = datasets.make_classification(
    120, 5, n_informative=4, n_redundant=0, n_classes=3, random_state=1
)
X = X.astype("f").astype("d")
WORDS = np.array(["ant", "bee", "cat"])[Y]
TARGETS = X[:, 0] * X[:, 1]
STUMP = DecisionTreeClassifier(max_depth=1)


@pytest.mark.parametrize(
    "estimator",
    [GaussianNB(), LogisticRegression(), RidgeClassifier(class_weight={"bee": 1.5})],
    ids=repr,
)
def test_samme_boosts_any_classifier_as_scikit_learn_does(estimator):
    ours = AdaBoostClassifier(4, estimator=estimator, algorithm="SAMME").fit(X, WORDS)
    theirs = ensemble.AdaBoostClassifier(estimator, n_estimators=4)
    if "algorithm" in theirs.get_params():
        theirs.set_params(algorithm="SAMME")
    theirs.fit(X, WORDS)
    assert 2 * ours.estimator_weights_ == approx(theirs.estimator_weights_[: len(theirs)])
    assert (ours.predict(X) == theirs.predict(X)).all()
    assert (ours.estimators_[-1].predict(X) == theirs.estimators_[-1].predict(X)).all()


@pytest.mark.parametrize(
    "options",
    [{}, {"algorithm": "SAMME.R"}, {"multiclass": "m1"}, {"validation_fraction": 0.2}],
    ids=str,
)
@pytest.mark.parametrize("y", [Y, Y > 0], ids=["three", "two"])
def test_its_trees_give_what_our_own_do(options, y):
    depth = 2 if options.get("multiclass") else 1
    tree = DecisionTreeClassifier(max_depth=depth)
    theirs = AdaBoostClassifier(3, estimator=tree, **options).fit(X, y)
    ours = AdaBoostClassifier(3, max_depth=depth, **options).fit(X, y)
    assert theirs.estimator_errors_ == approx(ours.estimator_errors_)
    assert theirs.decision_function(X) == approx(ours.decision_function(X))


def test_its_regression_trees_give_what_our_own_do():
    column = X[:, :1]  # two columns may part the drawn rows alike, and tie
    theirs = AdaBoostRegressor(3, estimator=DecisionTreeRegressor(max_depth=3)).fit(column, TARGETS)
    ours = AdaBoostRegressor(3).fit(column, TARGETS)
    assert theirs.predict(column) == approx(ours.predict(column))


class Overwriting:
    """As estimators with copy=False may do."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X.copy(), y, sample_weight)
        X[:] = 0
        return self

    def predict(self, X):
        predictions = super().predict(X)
        X[:] = 0
        return predictions


@pytest.mark.parametrize(
    ("model", "kind", "y"),
    [(AdaBoostClassifier, RidgeClassifier, Y), (AdaBoostRegressor, LinearRegression, TARGETS)],
)
def test_an_estimator_may_overwrite_the_matrix_that_it_is_given(model, kind, y):
    overwriting = type("Careless", (Overwriting, kind), {})
    careless, careful = (model(4, estimator=each()).fit(X, y) for each in (overwriting, kind))
    assert len(careful.estimators_) > 1
    assert careless.estimator_errors_ == approx(careful.estimator_errors_)
    assert careless.predict(X) == approx(careful.predict(X))


def test_samme_r_takes_the_logarithms_of_any_probabilities():
    model = AdaBoostClassifier(1, estimator=GaussianNB(), algorithm="SAMME.R").fit(X, Y)
    p = GaussianNB().fit(X, Y).predict_proba(X)
    assert model.predict_proba(X) == approx((p + 0.001) / 1.003)
    assert model.estimator_errors_[0] == approx(((p - np.eye(3)[Y]) ** 2).sum(axis=1).mean() * 1.5)


def test_a_class_that_the_estimator_never_saw_has_no_weight():
    model = AdaBoostClassifier(1, estimator=Forgetful(), algorithm="SAMME.R")
    assert model.fit(X, Y, (Y > 0) + 0.01).predict_proba(X)[:, 0] == approx(0.001 / 1.003)


class Forgetful(GaussianNB):
    def fit(self, X, y, sample_weight=None):
        return super().fit(X[y > 0], y[y > 0])


def test_what_takes_no_weights_is_resampled():
    near = make_pipeline(StandardScaler(), KNeighborsClassifier(3))
    model = AdaBoostClassifier(4, estimator=near, algorithm="SAMME").fit(X, WORDS)
    assert len(model.estimators_) == 4 and model.model_.settings.resample
    assert model.estimator_errors_[0] == approx(1 - model.estimators_[0].score(X, WORDS))
    assert model.score(X, WORDS) > 0.85


def test_a_draw_at_chance_restarts_and_one_with_a_single_class_needs_no_estimator():
    guess = DummyClassifier(strategy="uniform")
    model = AdaBoostClassifier(8, estimator=guess, resample=True).fit(X, Y > 0)
    (run,) = model.model_.runs
    assert len(run.rounds) == 8 and any(kept.restarts for kept in run.rounds)
    lopsided = AdaBoostClassifier(1, estimator=LogisticRegression(), resample=True)
    assert lopsided.fit([[0], [1]], ["a", "b"], [1, 1e-9]).predict([[1]]) == ["a"]


class Choosy(KNeighborsClassifier):
    """Like quadratic discriminant analysis, it needs enough distinct rows."""

    def fit(self, X, y):
        if len(np.unique(X, axis=0)) < 62:
            raise ValueError("too few distinct rows")
        return super().fit(X, y)


def test_a_draw_that_the_estimator_refuses_restarts_unless_it_is_the_first():
    model = AdaBoostClassifier(9, estimator=Choosy(), max_restarts=5).fit(X, Y > 0)
    (run,) = model.model_.runs
    assert run.stop == "restarts" and {type(each) for each in model.estimators_} == {Choosy}
    with pytest.raises(ValueError, match="too few distinct rows"):
        model.fit(X[:50], Y[:50] > 0)


def test_each_round_has_a_seed_of_its_own_that_repeats():
    def seeds(**options):
        weak = make_pipeline(ExtraTreeClassifier(max_depth=2))
        model = AdaBoostClassifier(3, estimator=weak, **options).fit(X, Y)
        assert weak[0].random_state is None
        return [each[0].random_state for each in model.estimators_]

    first = seeds()
    assert first[0] == 0xE220A8397B1DCDAF >> 33  # SplitMix64's first output from seed 0
    assert len(set(first[:3])) == 3
    assert first == seeds(random_state=0, n_jobs=2) != seeds(random_state=1)


@pytest.mark.parametrize(
    ("model", "y"),
    [
        (AdaBoostClassifier(3, estimator=DecisionTreeClassifier(max_depth=4)), WORDS),
        (AdaBoostClassifier(3, estimator=ExtraTreeClassifier(max_depth=4), resample=True), Y > 0),
        (
            AdaBoostClassifier(
                3, estimator=DecisionTreeClassifier(max_depth=4), algorithm="SAMME.R"
            ),
            Y,
        ),
        (AdaBoostRegressor(3, estimator=DecisionTreeRegressor(max_depth=4)), TARGETS),
    ],
    ids=["votes", "drawn", "probabilities", "targets"],
)
def test_trees_on_categories_and_missing_values_are_saved_as_they_predict(tmp_path, model, y):
    kinds = ["red", "green", None, "blue"]
    rows = [[a, kinds[int(b) % 4], c] for a, b, c in X[:, :3].tolist()]
    if not isinstance(model.estimator, ExtraTreeClassifier):
        for row in rows[::3] + [row for row in rows if row[0] > 1]:
            row[2] = None
    model.fit(rows, y)
    rows += [[None, "new", 0], [0, None, None]]
    matrix = np.array(
        [[a, *(b == k for k in ("blue", "green", "red")), c] for a, b, c in rows], float
    )
    if isinstance(model.estimator, ExtraTreeClassifier):
        rows, matrix = rows[:-2], matrix[:-2]
    first = model.estimators_[0].predict(matrix).tolist()
    if len(model.model_.runs) == 1:
        assert next(model.staged_predict(rows)) == first
    else:
        assert [int(f[0] > 0) for f in next(model.staged_decision_function(rows))] == first
    for write in save, save_trace:
        write(model, tmp_path / "saved")
        assert load(tmp_path / "saved").predict(rows) == model.predict(rows)
    assert sum(model.feature_importances_) == approx(1)


def test_a_model_of_trees_is_exported_and_can_be_trained_again(cli, tmp_path):
    model = AdaBoostClassifier(3, estimator=STUMP).fit(X, WORDS)
    save(model, tmp_path / "m.json")
    assert (
        cli("export", tmp_path / "m.json", "--to=python", "--output", tmp_path / "m.py").status == 0
    )
    predict = runpy.run_path(str(tmp_path / "m.py"))["predict"]
    assert list(map(predict, X.tolist())) == model.predict(X.tolist())
    again = load(tmp_path / "m.json").set_params(estimator=STUMP).fit(X, WORDS)
    assert again.model_ == model.model_


class Contrary(DecisionTreeClassifier):
    def predict(self, X):
        return super().predict(X[:, ::-1])

    def fit(self, X, y, sample_weight=None):
        return super().fit(X[:, ::-1], y, sample_weight)


@pytest.mark.parametrize(
    ("model", "y"),
    [
        (AdaBoostClassifier(2, estimator=KNeighborsClassifier()), WORDS),
        (AdaBoostClassifier(2, estimator=GaussianNB(), algorithm="SAMME.R"), WORDS),
        (AdaBoostClassifier(2, estimator=Contrary(max_depth=2)), WORDS),
        (AdaBoostRegressor(2, estimator=KNeighborsRegressor()), TARGETS),
    ],
    ids=["votes", "probabilities", "subclass", "targets"],
)
def test_other_models_are_pickled_and_not_saved(tmp_path, model, y):
    expected = model.fit(X, y).predict(X).tolist()
    assert pickle.loads(pickle.dumps(model)).predict(X.tolist()) == expected
    assert (model.predict(X[:1].tolist()), model.predict([])) == (expected[:1], [])
    assert list(model.staged_predict(X.tolist()))[-1] == expected
    with pytest.raises(AdaBoostError, match="pickle the model"):
        save(model, tmp_path / "m.json")
    assert not list(tmp_path.iterdir())


def test_importances_are_the_estimators_own_or_absent():
    forest = ensemble.RandomForestClassifier(2, max_depth=2)
    model = AdaBoostClassifier(2, estimator=forest).fit(X, Y > 0)
    each = [fitted.feature_importances_ for fitted in model.estimators_]
    assert model.feature_importances_ == approx(np.average(each, 0, model.estimator_weights_))
    assert model.top_features(1) == [model.feature_importances_.argmax()]
    assert not hasattr(
        AdaBoostClassifier(1, estimator=GaussianNB()).fit(X, Y), "feature_importances_"
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"estimator": GaussianNB}, r"write GaussianNB\(\)"),
        ({"estimator": StandardScaler()}, "predict.*StandardScaler lacks"),
        ({"estimator": "tree"}, "predict.*str lacks"),
        ({"estimator": LinearRegression()}, "a classifier, but LinearRegression is a regressor"),
        ({"estimator": STUMP, "max_depth": 2}, "max_depth 2 has no meaning beside estimator"),
        ({"estimator": STUMP, "steps": 9}, "steps 9 has no meaning beside estimator"),
        ({"estimator": STUMP, "learner": "stump"}, "learner 'stump' has no meaning beside"),
        ({"estimator": STUMP, "algorithm": "gentle"}, "no meaning for the algorithm 'gentle'"),
        ({"estimator": DummyClassifier(), "multiclass": "m1"}, "no model: DummyClassifier is no"),
        ({"estimator": STUMP, "search": "quick"}, "search must be"),
        ({"estimator": RidgeClassifier(), "algorithm": "SAMME.R"}, "needs predict_proba"),
        ({"estimator": KNeighborsClassifier(), "algorithm": "SAMME.R"}, "needs sample_weight"),
    ],
)
def test_what_has_no_meaning_is_refused_by_name(options, message):
    with pytest.raises(AdaBoostError, match=message):
        AdaBoostClassifier(**options).fit(X, Y)


class Fixed:
    def __init__(self, answer):
        self.answer = answer

    def fit(self, X, y):
        pass

    def predict(self, X):
        return [self.answer] * len(X)


def test_answers_that_cannot_be_right_are_refused():
    with pytest.raises(AdaBoostError, match="predicted 0.5, which is not a class"):
        AdaBoostClassifier(estimator=Fixed(0.5)).fit(X, Y)
    with pytest.raises(AdaBoostError, match="not finite"):
        AdaBoostRegressor(estimator=Fixed(np.nan)).fit(X, Y)
    with pytest.raises(AdaBoostError, match="a regressor, but GaussianNB is a classifier"):
        AdaBoostRegressor(estimator=GaussianNB()).fit(X, Y)


def test_an_estimator_needs_neither_scikit_learn_nor_numpy():
    program = """
import sys
from adaboost_ref import AdaBoostClassifier
X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["a", "b", "b", "a"]
model = AdaBoostClassifier(estimator=AdaBoostClassifier(max_depth=2)).fit(X, y)
print(model.predict(X) == y, {"sklearn", "numpy"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True set()\n"
