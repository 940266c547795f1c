"""From a Summary to the best weights: the normal equations of lesson 02, solved by elimination."""

from dataclasses import dataclass, field

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dtrtri

from course_utils.fitting.conditioning import plain_factor
from course_utils.fitting.extended import Extended
from course_utils.fitting.summary import Summary

# What may be left of a column that other columns explain entirely: the rounding in the stored
# numbers, relative to their size, and that in the arithmetic behind them, relative to their spread.
STORAGE_NOISE, FLOAT32_NOISE, ARITHMETIC_NOISE = 4e-16, 1e-7, 1e-14


@dataclass(frozen=True, slots=True)
class Solution:
    """The least-squares answer for p features.

    `root`, shape (p + 1, p + 1), is the triangle R with RᵀR equal to the sums of products of the
    features and the target. `inverse`, shape (p, p), is the inverse of its feature part.
    `redundant` maps each feature that adds nothing to the earlier ones that it is made from;
    such a feature gets a weight of 0.
    """

    weights: np.ndarray
    bias: float
    root: np.ndarray
    inverse: np.ndarray
    redundant: dict[int, list[int]] = field(default_factory=dict)

    @property
    def residual_squares(self) -> float:
        return float(self.root[-1, -1] ** 2)


def solve(summary: Summary, intercept: bool = True) -> Solution:
    """Return the weights and bias with the least sum of squared residuals."""
    means = summary.means if intercept else Extended.of(np.zeros_like(summary.means.high))
    products = summary.products if intercept else summary.raw_products()
    spreads = np.sqrt(np.abs(products.high.diagonal()))
    storage = np.where(summary.single, FLOAT32_NOISE, STORAGE_NOISE)
    noise = storage * (np.abs(means.high) * summary.n_rows**0.5 + spreads)
    noise += ARITHMETIC_NOISE * spreads

    with np.errstate(all="ignore"):
        # About zero, the sums are dominated by the means, which always costs digits.
        factors = plain_factor(products.high) if intercept else None
    if factors is None or (factors[0].diagonal() < 1e3 * noise).any():
        return _solve_exactly(products, means, noise)
    root, inverse = factors
    weights = inverse[:-1, :-1] @ root[:-1, -1]
    bias = means.high[-1] - means.high[:-1] @ weights
    return Solution(weights, float(bias), root, inverse[:-1, :-1])


def _solve_exactly(products: Extended, means: Extended, noise: np.ndarray) -> Solution:
    """Eliminate one column at a time, in 32 digits, and notice any with nothing left of it."""
    width = len(noise)
    left = products.copy()
    multiples = Extended.of(np.eye(width))
    lengths = np.zeros(width)
    redundant = {}
    for j in range(width):
        recipe = solve_triangular(multiples.high[: j + 1, : j + 1], np.eye(1, j + 1, j)[0])
        doubt = np.abs(recipe) * noise[: j + 1]
        if left.high[j, j] <= doubt.sum() ** 2:
            share = np.abs(recipe * np.sqrt(np.abs(products.high.diagonal()[: j + 1])))
            redundant[j] = np.flatnonzero(share[:j] > 10 * doubt.sum()).tolist()
            continue
        lengths[j] = np.sqrt(left.high[j, j])
        multiples[j, j + 1 :] = left[j, j + 1 :] / left[j, j]
        for top in range(j + 1, width, 32):  # Bands of the upper triangle stay in the cache.
            band = slice(top, top + 32)
            left[band, top:] -= multiples[j, band, None] * left[j, top:]
    redundant.pop(width - 1, None)  # Nothing left of the target means an exact fit.

    weights = multiples[:-1, -1].copy()
    for j in reversed(range(1, width - 1)):
        weights[:j] -= multiples[:j, j] * weights[j]
    bias = means[-1] - (means[:-1] * weights).sum()
    inverse = dtrtri(multiples.high)[0] / np.where(lengths > 0, lengths, np.inf)
    root = lengths[:, None] * multiples.high
    return Solution(weights.high, float(bias.high), root, inverse[:-1, :-1], redundant)
