"""What `regress` takes from each chunk: a summary, and for robust errors a second one."""

from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from course_utils.fitting.fit import Fit
from course_utils.fitting.piece import NotFiniteError
from course_utils.fitting.summarise import summarise
from course_utils.fitting.summary import Summary
from course_utils.regression.design import FormulaDesign

ROWS_NAMED = 5


@dataclass(frozen=True)
class Tally:
    """A summary of the complete rows, with a count of the others and the first few's labels."""

    sums: Summary
    n_dropped: int = 0
    dropped: tuple[Any, ...] = ()

    def merge(self, other: "Tally") -> "Tally":
        dropped = (self.dropped + other.dropped)[:ROWS_NAMED]
        return Tally(self.sums.merge(other.sums), self.n_dropped + other.n_dropped, dropped)


def tally(design: FormulaDesign, chunk: pd.DataFrame) -> Tally:
    # A blank spoils the sums, so a table without any needs no search for them.
    if stored := design.as_stored(chunk):
        with suppress(NotFiniteError):
            return Tally(summarise(stored.columns))
    parts = (
        Tally(rows.summarise(), len(dropped), tuple(dropped[:ROWS_NAMED].tolist()))
        for rows, dropped in design.slices(chunk)
    )
    return reduce(Tally.merge, parts, Tally(Summary.empty(len(design.terms) + 1)))


@dataclass(frozen=True)
class RobustNoise:
    """The HC3 estimate of noise, in which each row speaks for itself (lesson 07).

    `alone` names the first few rows that can't: the fit passes through them, whatever their noise.
    """

    total: np.ndarray
    alone: tuple[Any, ...]

    def merge(self, other: "RobustNoise") -> "RobustNoise":
        return RobustNoise(self.total + other.total, (self.alone + other.alone)[: ROWS_NAMED + 1])


def robust_noise(design: FormulaDesign, fit: Fit, chunk: pd.DataFrame) -> RobustNoise:
    total = np.zeros((len(fit.coefficients),) * 2)
    named: list[Any] = []
    for rows, _ in design.slices(chunk):
        values = np.array(rows.columns).T
        terms, actual = values[:, :-1], values[:, -1]
        position = fit.whiten(terms)
        leverage = np.einsum("ij,ij->i", position, position)
        alone = leverage > 1 - 1e-9
        assert rows.index is not None
        named += rows.index[alone].tolist()
        residuals = fit.predict_terms(pd.DataFrame(terms, copy=False)).to_numpy() - actual
        # Each residual is scaled up to what it would be if the fit had never seen its row.
        misses = np.where(alone, fit.residual_sd, residuals / np.where(alone, 1, 1 - leverage))
        position *= misses[:, None]
        total += position.T @ position
    return RobustNoise(total, tuple(named))
