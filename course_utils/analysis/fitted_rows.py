"""What a fit makes of a table's columns, and what a typical row of them holds."""

from typing import Any

import pandas as pd

from course_utils.fitting.fit import Fit
from course_utils.fitting.inputs import as_frame, require_columns
from course_utils.regression.columns import Kind
from course_utils.regression.design import FormulaDesign
from course_utils.text import in_full


def column_kinds(fit: Fit) -> dict[str, Kind]:
    """Return the kind of each column that a row needs, if the fit is to use it."""
    if not isinstance(fit, Fit):
        raise ValueError("The first argument is a fit from cu.regress or cu.least_squares.")
    if isinstance(fit.design, FormulaDesign):
        return fit.design.kinds
    return dict.fromkeys(fit.design.variables, "number")


def needed_columns(fit: Fit) -> list[str]:
    """Return the columns in which a fitted row has no blank, the target's among them."""
    target = [] if isinstance(fit.design, FormulaDesign) else [fit.design.target]
    return [*column_kinds(fit), *target]


def categories_of(fit: Fit) -> list[str]:
    """Return the columns that the fit treats as labels, including codes such as C(month)."""
    design = fit.design
    if not isinstance(design, FormulaDesign):
        return []
    coded = {name for factor in design.levels for name in design.model.reads[factor]}
    # A column that is also used as a number, as in TV + C(TV > 50), is still a number.
    used = (f.expr for f in design.model.factors if f.expr not in design.levels)
    numeric = {name for factor in used for name in design.model.reads[factor]}
    return [n for n in design.variables if design.kinds[n] == "category" or n in coded - numeric]


def logged_column(fit: Fit) -> str | None:
    """Return the target's column, if the fit is of its natural log."""
    if not isinstance(fit.design, FormulaDesign):
        return None
    column = fit.design.model.reads[fit.design.target][0]
    spellings = (f"log({column})", f"log(`{column}`)")
    return column if fit.design.target.removeprefix("np.") in spellings else None


def complete_rows(fit: Fit, data: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that the fit used, with the columns that it predicts from, as they are."""
    needed = list(column_kinds(fit))
    if not isinstance(data, pd.DataFrame):
        raise ValueError("Pass the DataFrame that was fitted. For a file, read_table gives it.")
    frame = as_frame(data)
    require_columns(needed, list(frame.columns))
    rows = frame[needed].dropna()
    if len(rows) != fit.n_rows:
        raise ValueError(
            f"The fit was made from {fit.n_rows:,} rows, and this table has {len(rows):,} "
            "complete ones. Pass the table that was fitted, or fit this one first."
        )
    return rows[fit.design.variables]


def typical_row(fit: Fit, rows: pd.DataFrame) -> dict[str, Any]:
    """Return each category's commonest value, and each other column's middle one."""
    labels = categories_of(fit)
    return {
        name: rows[name].mode().iloc[0]
        if name in labels
        else rows[name].sort_values().iloc[(len(rows) - 1) // 2]
        for name in rows
    }


def describe_typical_row(fit: Fit, data: pd.DataFrame) -> str:
    typical = typical_row(fit, complete_rows(fit, data))
    return f"A typical row: {', '.join(f'{name} = {in_full(v)}' for name, v in typical.items())}."
