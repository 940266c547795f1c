"""Numbers that others have printed for our tables come out of the public API, to the last digit.

published.csv lists them as printed: from chapter 3 of An Introduction to Statistical Learning,
second edition (ISLR), and from Andrew Ng's CS229 lecture notes.
"""

from decimal import Decimal
from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import course_utils as cu

PUBLISHED = pd.read_csv(Path(__file__).with_name("published.csv"), dtype=str)
ROWS = list(PUBLISHED.fillna("").itertuples(index=False))
TABLES = {"ISLR": "advertising", "CS229": "portland"}

# Where the book's rounding is not ours: what it prints, and the correctly rounded value.
ROUNDED_OTHERWISE = {
    ("Sales ~ TV", "estimate", "Intercept"): ("7.0325", "7.0326"),
    ("Sales ~ Radio", "estimate", "Radio"): ("0.203", "0.202"),
    ("", "correlation", "TV and Newspaper"): ("0.0567", "0.0566"),
    ("Sales ~ TV + Radio", "forecast", "prediction upper"): ("14580", "14583"),
}


@cache
def fitted(formula, source):
    return cu.regress(formula, cu.load(TABLES[source]))


def computed(row):
    if row.quantity == "correlation":
        # In z-scores, a line's weight is the correlation.
        pair = cu.load(TABLES[row.source])[row.of.split(" and ")]
        z = (pair - pair.mean()) / pair.std()
        return cu.least_squares(z.iloc[:, 0], z.iloc[:, 1]).coefficients.iloc[1]
    fit = fitted(row.formula, row.source)
    if row.quantity == "forecast":  # The book gives these in units, not thousands.
        kind, column = row.of.split()
        return 1000 * fit.interval({"TV": 100, "Radio": 20}, kind)[column].item()
    if row.quantity == "percent_removed":  # Of the squared error that a simpler model leaves.
        return 100 * (1 - fit.cost / fitted(row.of, row.source).cost)
    return fit.summary().loc[row.of, row.quantity] if row.of else getattr(fit, row.quantity)


def test_the_list_is_whole():
    assert len(set(ROWS)) == len(ROWS) == 89
    assert set(ROUNDED_OTHERWISE) <= {(row.formula, row.quantity, row.of) for row in ROWS}


@pytest.mark.parametrize("row", ROWS, ids=lambda row: " ".join(filter(None, row[:-1])))
def test_a_published_number(row):
    value = computed(row)
    if row.printed.startswith("<"):
        assert 0 < value < float(row.printed[1:])
        return
    ours = str(Decimal(value).quantize(Decimal(row.printed)))
    key = (row.formula, row.quantity, row.of)
    assert (row.printed, ours) == ROUNDED_OTHERWISE.get(key, (ours, ours))
