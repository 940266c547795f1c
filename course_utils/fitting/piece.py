"""Summarise one piece of a table, by the quickest of three methods that keeps its digits.

Each piece is judged alone. If every piece is accurate in every direction, so is their total,
wherever in the table the awkward rows sit.
"""

from collections.abc import Sequence

import numpy as np

from course_utils.fitting.conditioning import plain_factor
from course_utils.fitting.extended import Extended, two_product, two_sum
from course_utils.fitting.summary import Summary

Columns = Sequence[np.ndarray]

# Up to here NumPy alone is quick, so a small fit never waits for the compiler.
SMALL_CELLS = 100_000
NO_WEIGHTS = np.empty(0)


class NotFiniteError(ValueError):
    """A column holds a blank, an infinity, or a number too large to square."""


@np.errstate(all="ignore")
def summarise_piece(columns: Columns) -> Summary:
    """Add up quickly, then look at the sums to see whether they need adding up again."""
    n_rows = len(columns[0])
    single = np.array([column.dtype == np.float32 for column in columns])
    # A middling value of each column: sums about it stay small, and a constant becomes exactly 0.
    sample = np.array([column[:: max(1, n_rows // 15)] for column in columns], dtype=float)
    sample.sort(axis=1)
    shift = sample[:, sample.shape[1] // 2]

    sums = _sum_products(columns, shift).high
    if not sums.trace() < 1e290:
        raise NotFiniteError
    offsets = sums[-1, :-1] / n_rows
    products = sums[:-1, :-1] - offsets[:, None] * sums[-1, :-1]
    squares = sums.diagonal()[:-1]
    near_the_means = (squares <= 16 * products.diagonal()).all()
    varies = squares > 0  # A constant column's sums are zero, with no error.
    varying = products if varies.all() else products[varies][:, varies]
    if near_the_means and (not varying.size or plain_factor(varying)):
        return Summary(n_rows, Extended(*two_sum(shift, offsets)), Extended.of(products), single)

    worth_it = near_the_means and varies[-1] and len(varying) > 1 and not _is_small(columns)
    if worth_it and plain_factor(varying[:-1, :-1], has_target=False):
        weights = np.zeros(len(columns) - 1)
        weights[varies[:-1]] = np.linalg.solve(varying[:-1, :-1], varying[:-1, -1])
        shift[-1] += offsets[-1] - weights @ offsets[:-1]  # Put the shifts on the fitted line.
        extended = _sum_through_residuals(columns, shift, weights)
    else:
        # Subtracting is exact only between numbers within a factor of two of each other.
        shift = np.where(squares < shift**2 / 4, shift, 0.0)
        extended = _sum_products(columns, shift, exact=True)
    totals = extended[-1, :-1]
    gaps = totals / Extended.of(n_rows)
    centred = extended[:-1, :-1] - gaps[:, None] * totals
    return Summary(n_rows, Extended.of(shift) + gaps, centred, single)


def _sum_through_residuals(columns: Columns, shift: np.ndarray, weights: np.ndarray) -> Extended:
    """Sum a target that the features nearly explain, whose small residuals plain sums would lose.

    The residuals of a first fit are summed in its place. The fit is then added back, in 32 digits.
    """
    sums = _sum_products(columns, shift, weights)
    target, fit = len(weights), Extended.of(weights[:, None])
    for view in (sums, Extended(sums.high.T, sums.low.T)):
        view[target] += (view[:target] * fit).sum()
    return sums


def _is_small(columns: Columns) -> bool:
    return len(columns[0]) * len(columns) <= SMALL_CELLS


def _sum_products(
    columns: Columns, shift: np.ndarray, weights: np.ndarray = NO_WEIGHTS, exact: bool = False
) -> Extended:
    """Return ZᵀZ, shape (k + 1, k + 1), where Z is the k columns less `shift`, then ones."""
    n_rows, width = len(columns[0]), len(columns) + 1
    if not _is_small(columns) or (exact and n_rows * width**2 > 40 * SMALL_CELLS):
        from course_utils.fitting.kernels import sum_products

        return sum_products(columns, shift, weights, exact)
    shifted = np.ones((width, n_rows))
    shifted[:-1] = columns
    shifted[:-1] -= shift[:, None]
    if not exact:
        return Extended.of(shifted @ shifted.T)
    total = Extended.of(np.zeros((width, width)))
    block_rows = max(1, 2**15 // width**2)
    for start in range(0, n_rows, block_rows):
        block = shifted.T[start : start + block_rows]
        total += Extended(*two_product(block[:, :, None], block[:, None, :])).sum()
    return total
