"""Predict for rows that differ from a typical one, and flag those that the data can't vouch for."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from course_utils.analysis.effects import explain
from course_utils.analysis.fitted_rows import (
    categories_of,
    column_kinds,
    complete_rows,
    logged_column,
    typical_row,
)
from course_utils.fitting.fit import Fit
from course_utils.fitting.inputs import listing
from course_utils.regression.columns import as_numbers
from course_utils.text import in_full

Case = Mapping[str, Any]


def what_if(
    fit: Fit, data: pd.DataFrame, cases: Sequence[Case] | Case = (), level: float = 0.95
) -> pd.DataFrame:
    """Return estimate, lower, upper and a warning, for a typical row and then for each case.

    A case gives values for some columns, and the others stay typical. With no cases, examples are
    made up. The interval is for one new row. A logged target is turned back into its own units.

    >>> import course_utils as cu
    >>> ads = cu.load("advertising")
    >>> what_if(cu.regress("Sales ~ TV + Radio", ads), ads, {"TV": 600})["warning"].tolist()
    ['', 'TV was only seen from 0.7 to 296.4.']
    """
    rows = complete_rows(fit, data)
    typical = typical_row(fit, rows)
    asked = [cases] if isinstance(cases, Mapping) else list(cases) or _examples(fit, data, rows)
    for case in asked:
        if not isinstance(case, Mapping) or not all(map(pd.api.types.is_scalar, case.values())):
            raise ValueError("Each case gives one value a column, as in [{'TV': 100}, {'TV': 50}].")
        if unknown := [name for name in case if name not in typical or pd.isna(case[name])]:
            raise ValueError(
                f"The fit can't use the value for {listing(unknown)}. It predicts from "
                f"{listing(list(typical), most=30)}: give values for some of those."
            )
    new = pd.DataFrame([typical | dict(case) for case in [{}, *asked]])
    table = fit.interval(new, level=level)
    table = np.exp(table) if logged_column(fit) else table
    labels = [", ".join(f"{name} = {in_full(v)}" for name, v in case.items()) for case in asked]
    table["warning"] = _warnings(fit, rows, new)
    return table.set_axis(["a typical row", *labels])


def _warnings(fit: Fit, rows: pd.DataFrame, new: pd.DataFrame) -> list[str]:
    warnings = [""] * len(new)
    labels, kinds = categories_of(fit), column_kinds(fit)
    for name in (name for name in rows if name not in labels):
        seen, asked = (as_numbers(frame[name], kinds[name]) for frame in (rows, new))
        span = f"{in_full(rows[name].min())} to {in_full(rows[name].max())}"
        for i in np.flatnonzero((asked < seen.min()) | (asked > seen.max())):
            warnings[i] = f"{warnings[i]} {name} was only seen from {span}.".strip()
    # Values that are each ordinary can be strange together. Leverage measures that (lesson 07).
    seen, asked = (
        np.square(fit.whiten(fit.design.features(frame).to_numpy())).sum(axis=1)
        for frame in (rows, new)
    )
    # A category with a single row has leverage 1, which says nothing about how far the data goes.
    furthest = seen[seen < 1 - 1e-9].max(initial=0) or 1
    for i in np.flatnonzero(asked > furthest * (1 + 1e-9)):
        warnings[i] = warnings[i] or "The data has little or nothing like this combination."
    return warnings


def _examples(fit: Fit, data: pd.DataFrame, rows: pd.DataFrame) -> list[Case]:
    """Try the column whose effect is clearest: its ends and beyond, or else a few of its levels."""
    effects = explain(fit, data).table
    labels, kinds = categories_of(fit), column_kinds(fit)
    clearness = effects["estimate"].abs() / (effects["upper"] - effects["lower"])
    ranked = effects["column"].iloc[np.argsort(-clearness.fillna(0).to_numpy(), kind="stable")]
    for name in ranked:
        if kinds[name] == "number" and name not in labels and rows[name].nunique() > 2:
            low, high = rows[name].min(), rows[name].max()
            unit = 10.0 ** np.floor(np.log10((high - low) / 2))
            beyond = np.ceil((high + (high - low) / 2) / unit) * unit
            return [{name: value} for value in (low, high, beyond)]
    return [{ranked.iloc[0]: value} for value in rows[ranked.iloc[0]].value_counts().index[:4]]
