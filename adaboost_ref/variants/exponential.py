"""The update that the real-valued variants share: D * exp(exponent) / Z."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from math import exp, fsum, log

from ..core.distribution import Distribution, normalised
from ..learners.groups import Groups

MAX_EXPONENT = 700.0  # exp overflows a little beyond this


def times_exp(D: Distribution, exponents: Sequence[float]) -> Distribution:
    """With an exponent for each row."""
    shift = min(exponents)  # so that no product underflows
    if max(exponents) - shift > MAX_EXPONENT:  # some might overflow, so scale the largest to 1
        shift = max([log(w) + e for w, e in zip(D.weights, exponents)])
    return normalised([w * exp(e - shift) for w, e in zip(D.weights, exponents)])


def times_exp_by_group(D: Distribution, groups: Groups, exponents: Sequence[float]) -> Distribution:
    """With an exponent for each group, whose weight W also gives Z."""
    terms = list(zip(groups.weights, exponents))
    shift = max([log(W) + e for W, e in terms if W > 0])
    scales = [exp(e - shift) if W > 0 else 0.0 for W, e in terms]
    Z = fsum([W * scale for W, scale in zip(groups.weights, scales)])
    factors = [scale / Z for scale in scales]
    least = min(compress(factors, groups.weights))
    return D.followed_by([w * factors[k] for w, k in zip(D.weights, groups.of_row)], least)
