"""Fit a formula to a table of any size."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal

from course_utils.fitting.estimate import fit_summary
from course_utils.fitting.fit import Fit
from course_utils.fitting.inputs import listing
from course_utils.regression.columns import UNITS
from course_utils.regression.formula import Model, parse
from course_utils.regression.learn import learn_design, no_complete_rows
from course_utils.regression.passes import ROWS_NAMED, RobustNoise, Tally, robust_noise, tally
from course_utils.regression.row_numbers import numbers_the_rows
from course_utils.regression.sources import Source, open_source


def regress(
    formula: str, data: Any, errors: Literal["classical", "robust"] = "classical", **reading: Any
) -> Fit:
    """Fit a formula such as "Sales ~ TV * Radio" by least squares.

    `data` is a DataFrame, a file's path, an iterable of DataFrames, or a Dask DataFrame. Rows with
    a blank in a column that the formula uses are left out, and the fit says which. With
    `errors="robust"`, the standard errors (HC3) allow the noise to differ from row to row.
    With a path, any of `read_table`'s options may follow.

    >>> import course_utils as cu
    >>> fit = regress("Sales ~ TV + Radio", cu.load("advertising"))
    >>> fit.coefficients.round(3).to_dict()
    {'Intercept': 2.921, 'TV': 0.046, 'Radio': 0.188}
    """
    if not isinstance(formula, str):
        raise ValueError("The formula comes first, as text: regress('Sales ~ TV', table).")
    if errors not in ("classical", "robust"):
        raise ValueError(f"errors is {errors!r}. Use 'classical' or 'robust'.")
    source = open_source(data, reading)
    if errors == "robust":
        source.require_rereadable("Working out robust errors")
    model, notes = _read_formula(formula, source)
    design = learn_design(model, source)

    counted = source.reduce(partial(tally, design), model.columns, "Fitting")
    if not counted.sums.n_rows:
        raise ValueError(no_complete_rows(model.columns))
    notes += source.notes(model.columns) + _dropped_note(counted)
    notes += [f"{n} is counted in {UNITS[k]}." for n, k in design.kinds.items() if k in UNITS]
    fit = fit_summary(design, counted.sums, notes, counted.n_dropped)

    if errors == "robust" and fit.residual_sd > 0:
        noise = source.reduce(partial(robust_noise, design, fit), model.columns, "Robust errors")
        fit = replace(fit, robust_noise=noise.total, notes=(*notes, _robust_note(noise)))
    return fit


def _read_formula(formula: str, source: Source) -> tuple[Model, list[str]]:
    """Parse the formula, keeping a first column of row numbers out of its dot."""
    model = parse(formula, source.columns)
    first = source.columns[0]
    if model.has_dot and first in model.variables:
        without = parse(formula, source.columns, not_in_dot=(first,))
        if without.variables and first not in without.variables and numbers_the_rows(first, source):
            return without, [f"Left out {first!r}, which only numbers the rows."]
    return model, []


def _dropped_note(counted: Tally) -> list[str]:
    if not counted.n_dropped:
        return []
    more = counted.n_dropped - len(counted.dropped)
    rows = "1 row" if counted.n_dropped == 1 else f"{counted.n_dropped:,} rows"
    named = listing(counted.dropped) + (f" and {more:,} more" if more else "")
    return [f"Left out {rows} with a blank: {named}."]


def _robust_note(noise: RobustNoise) -> str:
    if not noise.alone:
        return "Errors are robust (HC3)."
    rows = listing(noise.alone[:ROWS_NAMED]) + " and more" * (len(noise.alone) > ROWS_NAMED)
    return (
        "Errors are robust (HC3). A row that alone decides a coefficient, as the only row of a "
        f"category does, is taken to be as noisy as the average row: {rows}."
    )
