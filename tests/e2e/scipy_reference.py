"""Reads pairs of samples as JSON, and writes SciPy's U and two-sided p for each."""

import json
import sys

from scipy import stats


def u_tests(first, second):
    both = first + second
    if len(both) > 60:
        return stats.mannwhitneyu(first, second, method="asymptotic")
    exact = stats.mannwhitneyu(first, second, method="exact")
    if len(set(both)) == len(both):
        return exact
    # SciPy's exact method takes no notice of ties, so every way to split the ranks is tried.
    ranks = stats.rankdata(both)
    return exact.statistic, stats.permutation_test(
        (ranks[:len(first)], ranks[len(first):]), lambda x, y, axis: x.sum(axis),
        vectorized=True, n_resamples=float("inf")).pvalue


print(json.dumps([list(u_tests(*pair)) for pair in json.load(sys.stdin)]))
