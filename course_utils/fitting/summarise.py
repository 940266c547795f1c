"""Turn columns of numbers into a Summary: quickly where that is safe, exactly where it is not."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import reduce
from typing import TypeVar

import numpy as np

from course_utils.fitting.conditioning import MAX_TARGET_INFLATION, plain_factor
from course_utils.fitting.extended import Extended, two_product, two_sum
from course_utils.fitting.summary import Summary

Columns = Sequence[np.ndarray]
Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Up to here NumPy alone is quick, so a small fit never waits for the compiler.
SMALL_CELLS = 100_000
# One thread's turn: long enough to hide Python's overhead, short enough for Ctrl-C to be heard.
MIN_PIECE_CELLS, MAX_PIECE_CELLS, MAX_PIECE_PRODUCTS = 2**19, 2**25, 2**32


class NotFiniteError(ValueError):
    """A column holds a blank, an infinity, or a number too large to square."""


def summarise(columns: Columns) -> Summary:
    """Summarise k numeric columns, each of shape (n,), with the target last.

    >>> summary = summarise([np.array([1, 2, 3]), np.array([10.0, 20.0, 60.0])])
    >>> summary.n_rows, summary.means.high.tolist(), summary.products.high.tolist()
    (3, [2.0, 30.0], [[2.0, 50.0], [50.0, 1400.0]])
    """
    n_rows, width = len(columns[0]), len(columns)
    if n_rows == 0:
        return Summary.empty(width)
    if n_rows * width < 2 * MIN_PIECE_CELLS:
        return _summarise_piece(columns)
    longest = min(MAX_PIECE_CELLS // width, MAX_PIECE_PRODUCTS // width**2)
    threads = min(CORES, n_rows * width // MIN_PIECE_CELLS)
    n_pieces = threads * -(-n_rows // (longest * threads))
    size = -(-n_rows // n_pieces)
    pieces = ([c[start : start + size] for c in columns] for start in range(0, n_rows, size))
    return reduce(Summary.merge, in_threads(_summarise_piece, pieces))


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield `work(item)` in order, on every core, taking items only as fast as they are used."""
    with ThreadPoolExecutor(CORES) as pool:
        running: list[Future[Result]] = []
        try:
            for item in items:
                running.append(pool.submit(work, item))
                if len(running) > CORES:
                    yield running.pop(0).result()
            while running:
                yield running.pop(0).result()
        finally:
            pool.shutdown(cancel_futures=True)


@np.errstate(all="ignore")
def _summarise_piece(columns: Columns) -> Summary:
    """Add up quickly, then look at the sums to see whether they need adding up again, exactly.

    Each piece is judged alone. If every piece is accurate in every direction, so is their total,
    wherever in the table the awkward rows sit.
    """
    n_rows = len(columns[0])
    small = n_rows * len(columns) <= SMALL_CELLS
    # A middling value of each column: sums about it stay small, and a constant becomes exactly 0.
    sample = np.array([c[:: max(1, n_rows // 15)] for c in columns], dtype=float)
    sample.sort(axis=1)
    shift = sample[:, sample.shape[1] // 2]

    sums = _sum_products(columns, shift, small, exact=False).high
    if not sums.trace() < 1e290:
        raise NotFiniteError
    offsets = sums[-1, :-1] / n_rows
    products = sums[:-1, :-1] - offsets[:, None] * sums[-1, :-1]
    if _accurate(sums, products, small):
        return Summary(n_rows, Extended(*two_sum(shift, offsets)), Extended.of(products))

    # Subtracting is exact only between numbers within a factor of two of each other.
    shift = np.where(sums.diagonal()[:-1] < shift**2 / 4, shift, 0.0)
    exact = _sum_products(columns, shift, small, exact=True)
    totals = exact[-1, :-1]
    exact_offsets = totals / Extended.of(n_rows)
    exact_products = exact[:-1, :-1] - exact_offsets[:, None] * totals
    return Summary(n_rows, Extended.of(shift) + exact_offsets, exact_products)


def _accurate(sums: np.ndarray, products: np.ndarray, small: bool) -> bool:
    shifted_squares = sums.diagonal()[:-1]
    if (shifted_squares > 16 * products.diagonal()).any():  # The shift was far from the mean.
        return False
    if not shifted_squares.all():  # A constant column's sums are zero, with no error.
        varies = shifted_squares > 0
        products = products[varies][:, varies]
    # Over many rows, rounding errors partly cancel, and a second pass costs more.
    limit = MAX_TARGET_INFLATION * (1 if small else 10)
    return products.size == 0 or plain_factor(products, limit) is not None


def _sum_products(columns: Columns, shift: np.ndarray, small: bool, exact: bool) -> Extended:
    """Return ZᵀZ, shape (k + 1, k + 1), where Z is the k columns less `shift`, then ones."""
    n_rows, width = len(columns[0]), len(columns) + 1
    if not small or (exact and n_rows * width**2 > 40 * SMALL_CELLS):
        from course_utils.fitting.kernels import sum_products

        return sum_products(columns, np.ascontiguousarray(shift), exact)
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
