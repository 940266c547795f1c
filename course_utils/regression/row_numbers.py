"""Recognise a first column that only numbers the rows, so that `y ~ .` can leave it out."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from course_utils.regression.columns import as_numbers, kind_of
from course_utils.regression.sources import Source


@dataclass(frozen=True)
class _Count:
    first: float
    length: int
    unbroken: bool

    def merge(self, other: "_Count") -> "_Count":
        if not (self.length and other.length):
            return self if self.length else other
        joins = other.first == self.first + self.length
        unbroken = self.unbroken and other.unbroken and joins
        return _Count(self.first, self.length + other.length, unbroken)

    @property
    def could_be_row_numbers(self) -> bool:
        return self.unbroken and self.first in (0, 1)


def _count(name: str, chunk: pd.DataFrame) -> _Count:
    values = as_numbers(chunk[name], "number").astype(float)
    return _Count(values[0] if len(values) else 0, len(values), bool((np.diff(values) == 1).all()))


def numbers_the_rows(name: str, source: Source) -> bool:
    """Say whether a column counts up by one from 0 or 1, all the way down."""
    sample = source.samples([name])[name]
    if (
        kind_of(sample) != "number"
        or not _count(name, sample[:1000].to_frame()).could_be_row_numbers
    ):
        return False
    source.require_rereadable(f"Checking whether {name!r} only numbers the rows")
    return source.reduce(partial(_count, name), [name], "Row numbers").could_be_row_numbers
