"""Score a formula on rows that it was not fitted to, beside a naive guess (lesson 08)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from course_utils.analysis.evidence import Evidence, gather
from course_utils.analysis.fitted_rows import needed_columns
from course_utils.fitting.fit import Fit
from course_utils.fitting.inputs import as_frame, require_columns
from course_utils.fitting.solve import solve
from course_utils.fitting.summarise import summarise
from course_utils.regression.columns import as_numbers, kind_of
from course_utils.text import amount, tagged, without_maths

LATEST_SHARE = 0.2


@dataclass(frozen=True, repr=False, eq=False)
class HeldOut:
    """`rows` has a row for each one held out: its actual value, then each method's prediction."""

    target: str
    method: str
    rows: pd.DataFrame

    @property
    def rmse(self) -> pd.Series:
        """The typical miss of "the fit", and then of each baseline."""
        misses = self.rows.drop(columns="actual").sub(self.rows["actual"], axis=0)
        return (misses**2).mean() ** 0.5

    @property
    def verdict(self) -> str:
        if self.rows.empty:
            return "There are too few rows to test the fit. Use fewer terms."
        ours, baselines = self.rmse.iloc[0], self.rmse.iloc[1:]
        rival = f"{amount(baselines.min())} for {baselines.idxmin()}"
        ours = 0.0 if ours < 1e-9 * baselines.min() else ours
        claim = f"The typical miss (RMSE) in {self.target} is {amount(ours)}, against {rival}"
        if ours >= baselines.min():
            return f"{claim}, so the fit is no help for predicting."
        return f"{claim}: {1 - ours / baselines.min():.0%} smaller."

    def __repr__(self) -> str:
        return f"{self.method}\n{self.verdict}"

    def _repr_html_(self) -> str:
        return without_maths(tagged("p", [self.method, self.verdict]))


def held_out(fit: Fit, data: pd.DataFrame, time: str | Literal[False] | None = None) -> HeldOut:
    """Test the fit's formula on held-out rows of `data`, the table that was fitted.

    If `time` names a column, or the table has a column of dates, the latest fifth is held out.
    Otherwise, or with `time=False`, each row is left out in turn.

    >>> import course_utils as cu
    >>> ads = cu.load("advertising")
    >>> held_out(cu.regress("Sales ~ sqrt(TV) * Radio", ads), ads).verdict
    'The typical miss (RMSE) in Sales is 0.459, against 5.23 for guessing the mean: 91% smaller.'
    """
    evidence = gather(fit, data)
    frame = as_frame(data).dropna(subset=needed_columns(fit))
    if time is None:
        dates = (n for n, c in frame.items() if kind_of(c) == "date" and c.notna().mean() > 0.9)
        time = next((str(name) for name in dates if frame[name].nunique() > 2), False)
    if time is False:
        return _each_in_turn(evidence)
    require_columns([time], list(frame.columns))
    if (kind := kind_of(frame[time])) == "category":
        raise ValueError(f"{time!r} is text, so it can't order the rows. Name dates or numbers.")
    return _latest(evidence, time, as_numbers(frame[time], kind).astype(float))


def _each_in_turn(evidence: Evidence) -> HeldOut:
    actual, n_rows = evidence.actual, len(evidence.actual)
    # Leaving a row out makes its residual 1 / (1 − leverage) times as large: no refit is needed.
    predictions = {
        "actual": actual,
        "the fit": actual + evidence.residuals / evidence.freedom,
        "guessing the mean": (actual.sum() - actual) / max(n_rows - 1, 1),
    }
    rows = pd.DataFrame(predictions, index=evidence.terms.index).dropna()
    method = f"Each of {len(rows):,} rows was predicted from a fit to all the others."
    if len(rows) < n_rows:
        method += f" The other {n_rows - len(rows):,} can't be: no other row is like them."
    return HeldOut(evidence.fit.design.target, method, rows)


def _latest(evidence: Evidence, name: str, times: np.ndarray) -> HeldOut:
    fit, actual, terms = evidence.fit, evidence.actual, evidence.terms.to_numpy()
    known = times[~np.isnan(times)]
    if not known.size or known.min() == known.max():
        raise ValueError(f"{name!r} never varies, so it can't order the rows. Pass time=False.")
    # Rows that share a time stay on one side.
    last = min(
        np.quantile(known, 1 - LATEST_SHARE, method="lower"), known[known < known.max()].max()
    )
    earlier, later = times <= last, times > last
    if earlier.sum() < len(fit.coefficients):
        later[:] = False
    # A category that is new in the later rows gets a weight of 0: the forecaster never met it.
    line = solve(summarise([*terms[earlier].T, actual[earlier]]), fit.design.intercept)
    predictions = {
        "actual": actual[later],
        "the fit": terms[later] @ line.weights + line.bias,
        "guessing the mean": actual[earlier].mean(),
        "repeating the last known value": actual[times == last].mean(),
    }
    method = (
        f"The latest {later.sum():,} rows by {name} were predicted from a fit to the "
        f"{earlier.sum():,} before them."
    )
    rows = pd.DataFrame(predictions, index=evidence.terms.index[later])
    return HeldOut(fit.design.target, method, rows)
