"""Turn columns of numbers into a Summary, a piece at a time, on every core."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import reduce
from typing import TypeVar

from course_utils.fitting.piece import Columns, summarise_piece
from course_utils.fitting.summary import Summary

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# One thread's turn: long enough to hide Python's overhead, short enough for Ctrl-C to be heard.
MIN_PIECE_CELLS, MAX_PIECE_CELLS, MAX_PIECE_PRODUCTS = 2**19, 2**25, 2**32


def summarise(columns: Columns) -> Summary:
    """Summarise k numeric columns, each of shape (n,), with the target last.

    >>> import numpy as np
    >>> summary = summarise([np.array([1, 2, 3]), np.array([10.0, 20.0, 60.0])])
    >>> summary.n_rows, summary.means.high.tolist(), summary.products.high.tolist()
    (3, [2.0, 30.0], [[2.0, 50.0], [50.0, 1400.0]])
    """
    n_rows, width = len(columns[0]), len(columns)
    if n_rows == 0:
        return Summary.empty(width)
    if n_rows * width < 2 * MIN_PIECE_CELLS:
        return summarise_piece(columns)
    longest = min(MAX_PIECE_CELLS // width, MAX_PIECE_PRODUCTS // width**2)
    threads = min(CORES, n_rows * width // MIN_PIECE_CELLS)
    n_pieces = threads * -(-n_rows // (longest * threads))
    size = -(-n_rows // n_pieces)
    pieces = ([c[start : start + size] for c in columns] for start in range(0, n_rows, size))
    return reduce(Summary.merge, in_threads(summarise_piece, pieces))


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
