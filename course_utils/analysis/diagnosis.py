"""What the checks found, and how it is shown."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Literal

import pandas as pd

from course_utils.text import in_words, tagged, without_maths

Kind = Literal[
    "few rows", "bend", "interaction", "influential", "outlier", "spread", "order", "collinearity"
]

# How often one check may raise a false alarm on a sound model, all its tests taken together.
FALSE_ALARMS = 0.01


@dataclass(frozen=True)
class Finding:
    """One fault, in plain text. `rows` holds labels from the table's index, the worst first."""

    kind: Kind
    message: str
    advice: str
    rows: tuple[Hashable, ...] = ()
    columns: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.message} {self.advice}"


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    """The findings, in the order in which to deal with them, and the measures behind them.

    `notes` say what could not be checked. `measures` has a row for each fitted row: prediction,
    residual (prediction minus actual), leverage, studentized and cooks_distance. `variables` holds
    those rows' values of the columns that a plot of the findings needs. `inflation` has each
    column's variance inflation factor.
    """

    target: str
    findings: list[Finding]
    notes: list[str]
    measures: pd.DataFrame
    variables: pd.DataFrame
    inflation: pd.Series = field(default_factory=lambda: pd.Series(dtype=float))
    checked: bool = True

    @property
    def headline(self) -> str:
        count = len(self.findings)
        result = {0: "nothing to report", 1: "1 finding"}.get(count, f"{count} findings")
        return f"Checked the fit of {self.target} on {len(self.measures):,} rows: {result}."

    def __repr__(self) -> str:
        items = [f"{i}. {f.message}\n   {f.advice}" for i, f in enumerate(self.findings, start=1)]
        return "\n".join([self.headline, *items, *self.notes])

    def _repr_html_(self) -> str:
        items = "".join(
            f"<li><p>{escape(f.message)}<br><em>{escape(f.advice)}</em></p></li>"
            for f in self.findings
        )
        findings = f"<ol>{items}</ol>" if items else ""
        return without_maths(tagged("p", [self.headline]) + findings + tagged("p", self.notes))


def name_rows(labels: Sequence[Hashable]) -> str:
    """Begin a sentence about some rows.

    >>> name_rows([131]), name_rows([131, 6])
    ('Row 131', 'Rows 131 and 6')
    """
    return f"{'Row' if len(labels) == 1 else 'Rows'} {in_words(labels)}"
