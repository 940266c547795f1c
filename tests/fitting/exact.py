"""Least squares in fractions, which have no rounding at all."""

from fractions import Fraction

import numpy as np

fractions = np.vectorize(lambda value: Fraction(float(value)), otypes=[object])


def exact_fit(X, y, intercept=True, counts=None):
    """Return the coefficients and their errors, if row i appeared counts[i] times."""
    counts = np.ones(len(y), int) if counts is None else np.asarray(counts)
    Z = fractions(np.column_stack([np.ones(len(y))] * intercept + [X, y]))
    k = Z.shape[1] - 1
    sums = Z.T @ (Z * counts.astype(object)[:, None])
    table = np.hstack([sums[:k], fractions(np.eye(k))])
    for i in range(k):
        table[i] /= table[i, i]
        for j in set(range(k)) - {i}:
            table[j] -= table[j, i] * table[i]
    variance = (sums[k, k] - sums[k, :k] @ table[:, k]) / int(counts.sum() - k)
    return table[:, k].astype(float), (table[:, k + 1 :].diagonal() * variance).astype(float) ** 0.5
