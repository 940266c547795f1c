"""Say what a fit says, in sentences: what goes with a change in each of the table's columns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from course_utils.analysis.evidence import term_sources
from course_utils.analysis.fitted_rows import (
    categories_of,
    column_kinds,
    complete_rows,
    logged_column,
    typical_row,
)
from course_utils.fitting.fit import Fit
from course_utils.regression.design import FormulaDesign
from course_utils.text import amount, in_full, in_words, tagged, without_maths


@dataclass(frozen=True, repr=False, eq=False)
class Explanation:
    """`table` has a row a change: its column, estimate, lower and upper. So has `sentences`.

    The numbers are in the units of `target`, or in percent of it if `in_percent`.
    """

    target: str
    in_percent: bool
    heading: str
    table: pd.DataFrame
    sentences: list[str]

    def __repr__(self) -> str:
        return "\n".join([self.heading, *(f"- {sentence}" for sentence in self.sentences)])

    def _repr_html_(self) -> str:
        return without_maths(
            f"{tagged('p', [self.heading])}<ul>{tagged('li', self.sentences)}</ul>"
        )


@dataclass(frozen=True)
class _Change:
    column: str
    before: Any
    after: Any
    label: str


def explain(fit: Fit, data: pd.DataFrame, level: float = 0.95) -> Explanation:
    """Change one column of a typical row at a time, and say how far the prediction moves.

    `data` is the table that was fitted. It works for any formula, however its terms are built.

    >>> import course_utils as cu
    >>> ads = cu.load("advertising")
    >>> explain(cu.regress("Sales ~ TV + Radio", ads), ads).sentences[1]
    'Radio up by 10 goes with Sales higher by 1.88 (1.72 to 2.04).'
    """
    rows = complete_rows(fit, data)
    if rows.columns.empty:
        raise ValueError("The fit has no features to explain. Put a column after the ~.")
    typical = typical_row(fit, rows)
    changes = [change for name in rows for change in _changes(fit, rows[name], typical[name])]
    before, after = (
        fit.design.features(pd.DataFrame([typical | {c.column: getattr(c, end)} for c in changes]))
        for end in ("before", "after")
    )
    table = fit.combine(after - before, level)[["estimate", "lower", "upper"]]
    rounding = 1e-10 * fit.sums.spreads[-1]  # An exact fit's zeros come out this small.
    table = table.mask(table.abs() < rounding, 0.0)
    logged = logged_column(fit)
    table = (100 * np.expm1(table) if logged else table).set_axis([c.label for c in changes])

    target, unit = logged or fit.design.target, "%" if logged else ""
    sentences = [
        _sentence(change.label + _condition(fit, change.column, typical), target, unit, *bounds)
        for change, bounds in zip(changes, table.to_numpy(), strict=True)
    ]
    alike = "Among rows that are alike in the formula's other columns" if len(typical) > 1 else ""
    heading = f"{alike or 'Across the rows'} ({100 * level:g}% intervals in brackets):"
    table.insert(0, "column", [change.column for change in changes])
    return Explanation(target, bool(logged), heading, table, sentences)


def _changes(fit: Fit, values: pd.Series, typical: Any) -> Iterator[_Change]:
    name, kind = str(values.name), column_kinds(fit)[str(values.name)]
    if name in categories_of(fit) or values.nunique() == 2:
        known = fit.design.levels.get(name) if isinstance(fit.design, FormulaDesign) else None
        baseline, *others = known or sorted(values.unique())
        for other in others:
            label = f"{name} {in_full(other)} in place of {in_full(baseline)}"
            yield _Change(name, baseline, other, label)
        return
    if kind == "number":
        step: Any = 10.0 ** np.floor(np.log10(values.std() or 1))
        step = max(step, 1) if (values % 1 == 0).all() else step
        size = in_full(step)
    else:
        values, typical = map(
            pd.to_datetime if kind == "date" else pd.to_timedelta, (values, typical)
        )
        days = max(n for n in (0, 1, 7, 30, 365) if pd.Timedelta(days=n) <= values.std())
        step = pd.Timedelta(days=days) if days else pd.Timedelta(hours=1)
        size = {0: "an hour", 1: "a day"}.get(days, f"{days} days")
    start = min(typical, values.max() - step)  # Stay inside what was observed.
    is_straight = all(
        name in term.split(":")
        for term, sources in zip(fit.design.terms, term_sources(fit), strict=True)
        if name in sources
    )
    where = "" if is_straight else f" from {in_full(start)}"
    yield _Change(name, start, start + step, f"{name} up by {size}{where}")


def _condition(fit: Fit, name: str, typical: dict[str, Any]) -> str:
    """In an interaction, what goes with one column depends on where its partners stand."""
    partners = dict.fromkeys(n for s in term_sources(fit) if name in s for n in s if n != name)
    held = [f"{partner} is {in_full(typical[partner])}" for partner in partners]
    return f", where {in_words(held)}," if held else ""


def _sentence(change: str, target: str, unit: str, estimate: float, low: float, high: float) -> str:
    if not (estimate or low or high):
        return f"{change} goes with no change in {target}."
    if low <= 0 <= high:
        return (
            f"{change} could go with {target} lower by {amount(-low)}{unit} or higher by "
            f"{amount(high)}{unit}: the data can't tell which way."
        )
    claim = f"{change} goes with {target} {'higher' if estimate > 0 else 'lower'} by "
    if np.isnan(low):
        return f"{claim}{amount(abs(estimate))}{unit}, from too few rows to give an interval."
    near, far = (amount(end) + unit for end in sorted([abs(low), abs(high)]))
    return f"{claim}{amount(abs(estimate))}{unit} ({near} to {far})."
