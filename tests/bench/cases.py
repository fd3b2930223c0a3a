"""The benchmark's data sets. Each gives X, the same table as numbers for the peers, and y."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets


def real_file(name):
    return Path(os.environ["ADABOOST_DATA"]) / "real" / name


def real(name, label=-1):
    """Text columns reach the peers as integer codes, which is their fastest form."""
    frame = pd.read_csv(real_file(name), header=None, skipinitialspace=True, na_values="?")
    y = frame.pop(frame.columns[label]).to_numpy()
    text = [c for c in frame if not pd.api.types.is_numeric_dtype(frame[c])]
    codes = frame.assign().copy()
    for column in text:
        codes[column] = pd.factorize(frame[column], sort=True)[0]
    numbers = np.ascontiguousarray(codes.to_numpy(float))
    return (
        frame.to_numpy(object) if text else numbers,
        numbers,
        np.unique(y, return_inverse=True)[1],
    )


def as_case(X, y):
    return X, X, y


def wine_quality():
    table = pd.read_csv(real_file("winequality-red.csv"), sep=";").to_numpy()
    return as_case(table[:, :-1], table[:, -1])


def letter_halves():
    X, numbers, y = real("letter-recognition.data", 0)
    return X, numbers, (y >= 13).astype(int)


def hastie(rows, features=10):
    X = np.random.default_rng(1).normal(size=(rows, features))
    radius = (X[:, :10] ** 2).sum(axis=1)
    return X, X, (radius > 9.34).astype(int)


def noisy_linear(X, informative):
    random = np.random.default_rng(2)
    signal = X[:, :informative] @ random.normal(size=informative)
    signal += random.normal(size=len(X)) * signal.std() / 2
    return X, X, (signal > np.median(signal)).astype(int)


def normal(rows, features):
    return noisy_linear(np.random.default_rng(3).normal(size=(rows, features)), min(features, 20))


def few_values(rows, features, values):
    X = np.random.default_rng(4).integers(values, size=(rows, features)).astype(float)
    return noisy_linear(X, min(features, 40))


CASES = {
    "sonar": lambda: real("sonar.csv"),
    "ionosphere": lambda: real("ionosphere.csv"),
    "spambase": lambda: real("spambase.txt"),
    "magic04": lambda: real("magic04.data"),
    "adult": lambda: real("adult-train.csv"),
    "mushroom": lambda: real("agaricus-lepiota.data", 0),
    "letter": letter_halves,
    "hastie": lambda: hastie(12_000),
    "dense-0/1": lambda: few_values(10_000, 100, 2),
    "wide": lambda: normal(200, 5000),
    "tall": lambda: normal(200_000, 20),
}
MANY_CLASSES = {
    "iris, 3 classes": lambda: real("iris.csv"),
    "synthetic, 5 classes": lambda: as_case(
        *datasets.make_classification(4000, 20, n_informative=8, n_classes=5, random_state=3)
    ),
    "wine quality, 6 classes": wine_quality,
    "digits, 10 classes": lambda: as_case(*datasets.load_digits(return_X_y=True)),
    "letter, 26 classes": lambda: real("letter-recognition.data", 0),
}
NARROW = {
    "100,000 × 4 of 3 values": lambda: few_values(100_000, 4, 3),
    "50,000 × 1": lambda: normal(50_000, 1),
}
REGRESSION = {
    "diabetes": lambda: as_case(*datasets.load_diabetes(return_X_y=True)),
    "wine quality": wine_quality,
    "friedman": lambda: as_case(*datasets.make_friedman1(10_000, noise=1, random_state=0)),
}
