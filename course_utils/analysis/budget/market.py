"""One market, as a fit sees it: spending that can move, and everything else held still."""

from typing import Any

import numpy as np
import pandas as pd

from course_utils.analysis.budget import inputs
from course_utils.analysis.budget.region import Region, spread
from course_utils.analysis.fitted_rows import categories_of, column_kinds
from course_utils.fitting.fit import Fit
from course_utils.fitting.inputs import listing
from course_utils.regression.design import SLICE_CELLS, FormulaDesign
from course_utils.text import amount


class Market:
    """Turns plans, each an amount a channel, into the fit's terms, and knows which were observed.

    A number that `at` leaves out is held at its mean. A category that it leaves out is averaged
    over, each value counting as often as it occurs.
    """

    def __init__(self, fit: Fit, data: Any, channels: Any, at: Any) -> None:
        self.channels = inputs.read_channels(fit, channels)
        self.target, self.logged = inputs.read_target(fit)
        rows = inputs.read_rows(fit, data, self.channels)
        self.given = inputs.read_at(fit, data, at)
        self.fit = inputs.with_dates_as_numbers(fit)
        self.notes = [] if len(rows) == fit.n_rows else [_sample_note(len(rows), fit.n_rows)]

        labels = categories_of(fit)
        chosen = {name: self.given[name] for name in labels if name in self.given}
        rows = _matching(rows, chosen)
        numbers = [name for name in rows if name not in (*labels, *self.channels)]
        held = {name: self.given.get(name, rows[name].mean()) for name in numbers}
        averaged = [name for name in labels if name not in chosen]
        self._note_what_is_held(rows, held, chosen, averaged, column_kinds(fit))

        self._held, self._rows = held | chosen, rows
        self._every_case = _cases(rows, averaged, averaged)
        # A category that shares no term with a channel adds the same to every plan.
        self._cases = _cases(rows, averaged, _beside(fit, self.channels, averaged))
        marks = [pd.get_dummies(rows[name], dtype=float).to_numpy() for name in averaged]
        self.region = Region(
            rows[self.channels].to_numpy(),
            np.hstack([rows[numbers].to_numpy(dtype=float), *marks]),
            np.concatenate([list(held.values()), *(mark.mean(axis=0) for mark in marks)]),
        )
        self.usual = np.array([self.given.get(n, rows[n].mean()) for n in self.channels])

    def terms(self, plans: np.ndarray, whole: bool = False) -> np.ndarray:
        """Return the terms, shape (m, p), of plans, shape (m, k).

        Differences between plans are always right. The terms themselves need `whole`.
        """
        cases, shares = self._every_case if whole else self._cases
        width = len(self.fit.design.terms)
        size = max(1, SLICE_CELLS // (len(shares) * width))
        parts = []
        for some in np.split(plans, range(size, len(plans), size)):
            table = dict(zip(self.channels, np.repeat(some, len(shares), axis=0).T, strict=True))
            table |= {name: np.tile(values, len(some)) for name, values in cases.items()}
            terms = self.fit.design.features(pd.DataFrame(table | self._held)).to_numpy()
            parts.append(shares @ terms.reshape(len(some), len(shares), width))
        return np.concatenate(parts)

    def score(self, plans: np.ndarray) -> np.ndarray:
        """Return each plan's prediction, give or take one constant: shape (m,)."""
        return (self.terms(plans) - self.fit.sums.means.high[:-1]) @ self.fit.solution.weights

    def combine(self, terms: np.ndarray, level: float, intercept: bool = False) -> pd.DataFrame:
        """Return `Fit.combine` for rows of terms, or of differences in them, shape (m, p)."""
        mixes = pd.DataFrame(terms, columns=self.fit.design.terms)
        if intercept and self.fit.design.intercept:
            mixes["Intercept"] = 1.0
        return self.fit.combine(mixes, level)

    def in_units(self, changes: Any) -> Any:
        """Turn changes in a logged target into percentages. Leave any others as they are."""
        return 100 * np.expm1(changes) if self.logged else changes

    @property
    def rounding(self) -> float:
        """A change in the target too small to mean anything, even in an exact fit."""
        return 1e-9 * float(self.fit.sums.spreads[-1])

    def start(self) -> np.ndarray:
        """Return the plan that `at` gives. Where it gives none, find a typical observed one."""
        if self.region.contains(self.usual):
            return self.usual
        if not any(name in self.given for name in self.channels):
            wanted = dict(zip(self.channels, self.usual, strict=True)) | self._held
            known = self._rows[list(wanted)].select_dtypes("number")
            gaps = (known - [wanted[name] for name in known]) / spread(known.to_numpy())
            for row in np.argsort(np.square(gaps.to_numpy()).sum(axis=1))[:50]:
                if self.region.contains(self.region.spend[row]):
                    self.notes.append("No row spends like the average, so this starts from a row.")
                    return self.region.spend[row]
        raise ValueError(
            f"The data holds nothing like {self.describe(self.usual)}{self.qualifier}, so the fit "
            "can't speak for it. Pass one of the table's rows as `at`, or a plan between them."
        )

    def describe(self, plan: np.ndarray) -> str:
        return ", ".join(f"{n} {amount(v)}" for n, v in zip(self.channels, plan, strict=True))

    @property
    def qualifier(self) -> str:
        others = [name for name in self.fit.design.variables if name not in self.channels]
        return f" with {listing(others)} held fixed" if others else ""

    def _note_what_is_held(
        self, rows: pd.DataFrame, held: dict, chosen: dict, averaged: list[str], kinds: dict
    ) -> None:
        shown = {name: _shown(value, kinds[name]) for name, value in (held | chosen).items()}
        for name in held.keys() & self.given.keys():
            low, high = rows[name].min(), rows[name].max()
            if not low <= held[name] <= high:
                raise ValueError(
                    f"at puts {name!r} at {shown[name]}, and it was observed only from "
                    f"{_shown(low, kinds[name])} to {_shown(high, kinds[name])}. Stay within that."
                )
        if shown:
            self.notes.append(f"Held fixed: {', '.join(f'{n} {v}' for n, v in shown.items())}.")
        if averaged:
            self.notes.append(f"Averaged over {', '.join(averaged)}.")


def _shown(value: Any, kind: str) -> str:
    if kind == "date":
        return f"{pd.Timestamp(value, unit='D'):%Y-%m-%d}"
    return str(value) if kind == "category" else amount(value)


def _sample_note(given: int, fitted: int) -> str:
    return f"The observed spending is taken from {given:,} rows, of the {fitted:,} fitted."


def _matching(rows: pd.DataFrame, chosen: dict[str, Any]) -> pd.DataFrame:
    for name, value in chosen.items():
        if not (rows[name] == value).any():
            raise ValueError(
                f"No row matches `at` in {listing(list(chosen))}. For {name!r}, choose from "
                f"{listing(rows[name].unique().tolist(), most=30)}, or leave it out."
            )
        rows = rows[rows[name] == value]
    return rows


def _beside(fit: Fit, channels: list[str], names: list[str]) -> list[str]:
    """Return those of `names` that share a term with a channel."""
    if not isinstance(fit.design, FormulaDesign):
        return []
    model = fit.design.model
    terms = [
        {n for f in t.factors for n in model.reads[f.expr]} for t in model.right_side if t.degree
    ]
    return [name for name in names if any(name in term and term & {*channels} for term in terms)]


def _cases(rows: pd.DataFrame, names: list[str], distinct: list[str]) -> tuple[dict, np.ndarray]:
    """Return `names` in one row for each combination of `distinct`, and its share of the rows."""
    groups = rows.groupby(distinct).ngroup() if distinct else np.zeros(len(rows))
    _, first, counts = np.unique(groups, return_index=True, return_counts=True)
    return {name: rows[name].to_numpy()[first] for name in names}, counts / len(rows)
