"""Fit by least squares, and refuse a question that has no single answer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from course_utils.fitting.fit import Design, Fit
from course_utils.fitting.inputs import ColumnDesign, listing, observations
from course_utils.fitting.solve import Solution, solve
from course_utils.fitting.summary import Summary

SMALLEST_SIZE = 1e-130


def least_squares(X: Any, y: Any, intercept: bool = True) -> Fit:
    """Find the weights and the bias with the least squared error, exactly.

    X has shape (n,) or (n, p), and y has shape (n,) or (n, 1): arrays, lists, Series or DataFrames.

    >>> least_squares([1, 2, 3, 4], [7, 9, 11, 13]).coefficients.to_dict()
    {'Intercept': 5.0, 'x': 2.0}
    """
    rows = observations(X, y)
    named = isinstance(X, pd.DataFrame) or getattr(X, "name", None) is not None
    design = ColumnDesign(rows.names[:-1], rows.names[-1], named, bool(intercept))
    return fit_summary(design, rows.summarise())


def fit_summary(design: Design, sums: Summary, notes: Sequence[str] = (), dropped: int = 0) -> Fit:
    """Solve a summary whose columns are the design's terms, then its target."""
    if design.intercept and "Intercept" in design.terms:
        raise ValueError("A column is named 'Intercept', like the fit's own. Drop or rename it.")
    solution = unique_solution(sums, [*design.terms, design.target], design.intercept)
    return Fit(design, sums, solution, tuple(notes), dropped)


def unique_solution(sums: Summary, names: list[str], intercept: bool) -> Solution:
    """Solve a summary of the named columns, unless many sets of weights would fit equally well."""
    needed = len(names) - 1 + intercept
    if sums.n_rows < needed:
        raise ValueError(
            f"Finding {needed} coefficients takes at least {needed} rows, and there are "
            f"{sums.n_rows}. Add rows, or use fewer terms."
        )
    sizes = np.abs(sums.means.high) + np.abs(sums.products.high.diagonal()) ** 0.5
    if sizes.min() < SMALLEST_SIZE and (tiny := (sizes > 0) & (sizes < SMALLEST_SIZE)).any():
        raise ValueError(f"{names[tiny.argmax()]!r} is too small to square. Use a smaller unit.")
    solution = solve(sums, intercept)
    if solution.redundant:
        causes = [
            _redundancy(names[column], [names[j] for j in sources], intercept)
            for column, sources in list(solution.redundant.items())[:3]
        ]
        raise ValueError(" ".join(causes))
    return solution


def _redundancy(name: str, sources: list[str], intercept: bool) -> str:
    if not sources:
        fault = "never varies, so the intercept already does its job" if intercept else "is all 0"
        return f"{name!r} {fault}. Leave it out."
    return (
        f"{name!r} is redundant: it can be worked out exactly from {listing(sources)}, so the "
        "data cannot say how to share the credit among them. Leave one of these out."
    )
