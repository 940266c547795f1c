"""Check what a budget question is asked with: the fit, its rows, the channels and the amounts."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from course_utils.analysis.fitted_rows import categories_of, column_kinds, logged_column
from course_utils.fitting.fit import Fit
from course_utils.fitting.inputs import as_frame, listing, require_columns
from course_utils.regression.columns import Kind, complete_part, standard_frame
from course_utils.regression.design import FormulaDesign
from course_utils.regression.formula import is_column


def require_positive(value: Any, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise ValueError(f"{name} is {value!r}. Give a positive number, in the channels' own unit.")
    return float(value)


def require_level(level: Any) -> None:
    if not isinstance(level, Real) or not 0 < float(level) < 1:
        raise ValueError(f"level is {level!r}. Give a share between 0 and 1, such as 0.95.")


def read_target(fit: Fit) -> tuple[str, bool]:
    """Return the target's column, and whether the fit is of its natural log."""
    design = fit.design
    if not isinstance(design, FormulaDesign) or is_column(design.model.target):
        return design.target, False
    if logged := logged_column(fit):
        return logged, True
    column = design.model.reads[design.target][0]
    raise ValueError(
        f"The fit predicts {design.target}, and a gain in that is not a gain in {column}. "
        f"Fit {column} or log({column}), or compute the quantity to raise as a column of its own."
    )


def read_channels(fit: Fit, channels: Any) -> list[str]:
    names = [channels] if isinstance(channels, str) else channels
    names = list(names) if np.iterable(names) and not isinstance(names, pd.DataFrame) else []
    if not names or not all(isinstance(name, str) for name in names):
        raise ValueError("channels lists the columns that hold spending, like ['TV', 'Radio'].")
    kinds, labels = column_kinds(fit), categories_of(fit)
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"channels names {name!r} twice. List each channel once.")
        if name not in fit.design.variables:
            raise ValueError(
                f"The fit says nothing about {name!r}: it predicts from the columns "
                f"{listing(fit.design.variables)}. Choose among those, or fit again with it."
            )
        if kinds[name] != "number" or name in labels:
            kind = "category" if name in labels else kinds[name]
            raise ValueError(f"{name!r} is a {kind}, not an amount spent. Hold it fixed with `at`.")
    return names


def read_rows(fit: Fit, data: Any, channels: list[str]) -> pd.DataFrame:
    """Return the rows that the fit used, with each column as numbers or as categories."""
    if not isinstance(data, pd.DataFrame):
        raise ValueError(
            "data is the DataFrame that was fitted: it shows what spending was observed. For a "
            "file, pass cu.read_table(path). For a very large table, pass a sample of its rows."
        )
    frame, kinds = as_frame(data), column_kinds(fit)
    require_columns(kinds, list(frame.columns))
    rows, _ = complete_part(frame, kinds)
    if rows.empty:
        raise ValueError("data has no complete rows. Pass the table that was fitted.")
    if len(rows) >= fit.n_rows and not _was_fitted(fit, rows):
        raise ValueError(
            f"data is not the table that was fitted ({fit.n_rows:,} rows), so it can't show what "
            "spending the fit has seen. Pass that table, in the same units."
        )
    for name in channels:
        if rows[name].min() < 0:
            raise ValueError(
                f"{name!r} is negative in row {rows[name].idxmin()}, so it is not an amount spent. "
                "Fit the amounts themselves, with any log or scaling inside the formula."
            )
    return rows[fit.design.variables]


def read_at(fit: Fit, data: pd.DataFrame, at: Any) -> dict[str, Any]:
    """Return the values in `at` that the fit uses, in the form that `read_rows` gives them."""
    if at is None:
        return {}
    if not isinstance(at, Mapping | pd.Series | pd.DataFrame) or len(row := as_frame(at)) > 1:
        raise ValueError("at describes one market: a row such as data.loc[3], or {'TV': 100}.")
    require_columns(row.columns, list(as_frame(data).columns))
    if row.empty and len(row.columns):
        raise ValueError("at has no rows. Check the filter that produced it.")
    kinds = {n: k for n, k in column_kinds(fit).items() if n in fit.design.variables and n in row}
    given = {name: column.iloc[0] for name, column in standard_frame(row, kinds).items()}
    for name, value in given.items():
        if pd.isna(value) or value in (np.inf, -np.inf):
            raise ValueError(f"at has no usable value for {name!r}. Give one, or leave it out.")
    return given


def with_dates_as_numbers(fit: Fit) -> Fit:
    """Return the same fit, reading dates as the day counts that `read_rows` turns them into."""
    if not isinstance(fit.design, FormulaDesign):
        return fit
    kinds: dict[str, Kind] = {
        name: "category" if kind == "category" else "number"
        for name, kind in fit.design.kinds.items()
    }
    return replace(fit, design=replace(fit.design, kinds=kinds))


def _was_fitted(fit: Fit, rows: pd.DataFrame) -> bool:
    if len(rows) != fit.n_rows:
        return False
    terms = with_dates_as_numbers(fit).design.features(rows)
    slack = 1e-6 * terms.abs().mean().to_numpy()
    return bool((np.abs(terms.mean().to_numpy() - fit.sums.means.high[:-1]) <= slack).all())
