"""The answers to budget questions, and how they are displayed."""

from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from course_utils.text import without_maths

CAUTION = "This is what goes with spending, which may not be what spending causes."


@dataclass(frozen=True, repr=False, eq=False)
class Advice:
    """A verdict in words, a table with a row a channel, and notes on how to read them."""

    heading: str
    verdict: str
    table: pd.DataFrame
    notes: list[str]

    def _shown(self) -> pd.DataFrame:
        # One number of decimals for all: enough to give the largest value four digits.
        decimals = _decimals(self.table.abs().max().max(), 4)
        shown = (self.table.round(decimals) + 0.0).map(lambda value: f"{value:,.{decimals}f}")
        return shown.mask(self.table.isna(), "unknown")

    def __repr__(self) -> str:
        return "\n".join([self.heading, self._shown().to_string(), self.verdict, *self.notes])

    def _repr_html_(self) -> str:
        notes = "<br>".join(map(escape, self.notes))
        return without_maths(
            f"<p>{escape(self.heading)}</p>{self._shown().to_html(border=0)}"
            f"<p><b>{escape(self.verdict)}</b></p><p>{notes}</p>"
        )


@dataclass(frozen=True, repr=False, eq=False)
class Ranking(Advice):
    """The result of `next_dollar`. `table` has each channel's gain, lower and upper, best first.

    `best` is the winner, or None if there is no clear one. `leads` has a row for each other
    channel: how far the first is ahead of it, as estimate, lower and upper.
    """

    best: str | None
    leads: pd.DataFrame


@dataclass(frozen=True, repr=False, eq=False)
class Split(Advice):
    """The result of `split_budget`. `table` has each channel's usual and best spend, and the range
    from lower to upper over the splits that the data can't rule out as the best.

    `predicted` and `gain`, which is over the usual split, each hold estimate, lower and upper.
    `clear` says that the gain's interval is above zero, and `at_edge` that the fit would go on
    past the observed spending if it were allowed to.
    """

    predicted: pd.Series
    gain: pd.Series
    clear: bool
    at_edge: bool

    @property
    def spend(self) -> pd.Series:
        """The best split: an amount a channel."""
        return self.table["best"]


def with_interval(values: pd.Series, unit: str = "") -> str:
    """Write an estimate, lower and upper with three digits, or enough to tell them apart.

    >>> with_interval(pd.Series([0.1428, 0.1254, 0.16]))
    '0.143 (0.125 to 0.160)'
    >>> with_interval(pd.Series([111.2, 111, 111.4]), "%")
    '111.2% (111.0% to 111.4%)'
    """
    largest, width = values.abs().max(), values.max() - values.min()
    decimals = _decimals(largest, 3)
    if width > 1e-6 * largest:
        decimals = max(decimals, _decimals(width / 2, 1))
    estimate, lower, upper = (f"{v:,.{decimals}f}{unit}" for v in values.round(decimals) + 0.0)
    return estimate if values.isna().any() else f"{estimate} ({lower} to {upper})"


def _decimals(size: float, digits: int) -> int:
    return max(0, digits - 1 - int(np.floor(np.log10(size)))) if 0 < size < np.inf else 0
