"""The other AdaBoosts, each set to a fixed number of rounds on one core."""

import cv2
import mlpack
import numpy as np
from sklearn.base import is_regressor
from sklearn.ensemble import AdaBoostClassifier, AdaBoostRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

cv2.setNumThreads(1)
OPENCV_TYPES = {
    "discrete": cv2.ml.BOOST_DISCRETE,
    "real": cv2.ml.BOOST_REAL,
    "gentle": cv2.ml.BOOST_GENTLE,
}
ESTIMATORS = {
    "A stump": DecisionTreeClassifier(max_depth=1),
    "A regression tree": DecisionTreeRegressor(max_depth=3),
    "Naive Bayes": GaussianNB(),
    "Logistic regression": LogisticRegression(),
    "Ridge regression": Ridge(),
}


def boosting(estimator, rounds):
    kind = AdaBoostRegressor if is_regressor(estimator) else AdaBoostClassifier
    return kind(estimator, n_estimators=rounds, random_state=0)


def scikit_learn(singles, y, rounds, depth=1):
    return boosting(DecisionTreeClassifier(max_depth=depth), rounds).fit(singles, y)


def scikit_learn_r2(singles, targets, rounds):
    return AdaBoostRegressor(n_estimators=rounds, random_state=0).fit(singles, targets)


def opencv(singles, y, rounds, algorithm="discrete"):
    boost = cv2.ml.Boost_create()
    boost.setBoostType(OPENCV_TYPES[algorithm])
    boost.setWeakCount(rounds)
    boost.setMaxDepth(1)
    boost.setWeightTrimRate(0)
    boost.setUseSurrogates(False)
    boost.setCVFolds(0)
    boost.train(singles, cv2.ml.ROW_SAMPLE, y.astype(np.int32))
    return boost


def mlpack_stumps(doubles, y, rounds):
    """The tiny tolerance keeps it from stopping early."""
    return mlpack.adaboost_train(
        training=doubles, labels=y, iterations=rounds, tolerance=1e-300, copy_all_inputs=True
    )["output_model"]
