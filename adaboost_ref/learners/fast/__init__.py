"""The fast search. It only rules candidates out, so its models are the plain search's, bit for bit.

    bins      cuts each sorted column into bins
    ranked    does so without sorting, where a column has few values
    plan      says how large the bins are
    joints    joins columns with few bins
    index     adds rows into all their bins at once
    sums      carries the bins' sums from round to round, and from node to node
    gauges/   say what a split costs, and in which bins a low cost may lie
    sieve     keeps the candidates that could be chosen
    verdict   chooses among those, unless only the plain search can
    growers   grows trees and stumps by those choices
    sample    serves the loop: it finds the wrong rows
    merging   lets one row stand for many identical ones
    draws     draws rows many at a time
    codes     holds a small number for each row in one byte

docs/performance.md gives the argument.
"""
