"""The terms that a model might be missing: curves, products of two columns, an intercept."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Literal

import numpy as np
import pandas as pd

from course_utils.analysis.evidence import Evidence, is_category, term_sources

# Pairs grow as the square of the columns, so only those that matter most to the fit are paired.
MOST_PAIRED = 20
WIDEST_PRODUCT = 30
ROWS_FOR_A_FREE_CURVE = 100

Rows = np.ndarray | slice


@dataclass(frozen=True)
class ExtraTerm:
    """Something to try adding. `build(rows)` gives its values, shape (len(rows), width)."""

    shape: Literal["intercept", "curve", "product", "overall"]
    columns: tuple[str, ...]
    formula: str
    build: Callable[[Rows], np.ndarray]


def extra_terms(evidence: Evidence) -> list[ExtraTerm]:
    """List the terms worth trying. Some may be in the model already."""
    found = [term for name in evidence.variables for term in _curves(evidence, str(name))]
    found += _products(evidence)
    predictions = evidence.predictions
    if evidence.variables.shape[1] > 1 and np.ptp(predictions) > 0:
        found.append(ExtraTerm("overall", (), "", _powers(predictions, [2])))
    return found


def _curves(evidence: Evidence, name: str) -> Iterator[ExtraTerm]:
    if is_category(evidence.variables[name]):
        return
    values = evidence.variables[name].to_numpy()
    distinct = np.unique(values[evidence.sample])
    if len(distinct) < 3:
        return
    curve, written = partial(ExtraTerm, "curve", (name,)), _written(name)
    if name not in evidence.terms:
        yield curve(written, _powers(values, [1]))
    yield curve(f"I({written}**2)", _powers(values, [1, 2]))
    yield curve(f"I({written}**2) + I({written}**3)", _powers(values, [1, 2, 3]))
    # Far from zero, a root or a logarithm is so nearly a parabola that it adds nothing new.
    if 0 <= values.min() < values.max() / 3:
        yield curve(f"sqrt({written})", lambda rows: np.sqrt(values[rows, None]))
        if values.min() > 0:
            yield curve(f"log({written})", lambda rows: np.log(values[rows, None]))
    if len(evidence.sample) >= ROWS_FOR_A_FREE_CURVE and len(distinct) >= 8:
        knots = np.quantile(distinct, np.arange(6) / 6)
        yield curve(
            f"a free curve, bs({written}, df=7), in place of {written}",
            lambda rows: np.maximum(values[rows, None] - knots, 0),
        )


def _products(evidence: Evidence) -> list[ExtraTerm]:
    sources = term_sources(evidence.fit)
    together = {frozenset(pair) for names in sources for pair in combinations(names, 2)}
    own_terms: dict[str, list[str]] = {}
    for term, names in zip(evidence.terms, sources, strict=True):
        if len(names) == 1:
            own_terms.setdefault(names[0], []).append(str(term))
    spreads = np.sqrt(np.abs(evidence.fit.sums.products.high.diagonal()[:-1]))
    pull = pd.Series(np.abs(evidence.fit.solution.weights) * spreads, index=evidence.terms.columns)
    strongest = sorted(own_terms, key=lambda name: -pull[own_terms[name]].max())[:MOST_PAIRED]
    sides = {n: _side(evidence, n, own_terms[n]) for n in own_terms if n in strongest}
    return [
        ExtraTerm("product", (a, b), f"{sides[a][0]}:{sides[b][0]}", _times(sides[a], sides[b]))
        for a, b in combinations(sides, 2)
        if frozenset((a, b)) not in together
        and len(sides[a][1]) * len(sides[b][1]) <= WIDEST_PRODUCT
    ]


def _side(evidence: Evidence, name: str, terms: list[str]) -> tuple[str, list[np.ndarray]]:
    """Return a column as the model has it, such as sqrt(TV): how to write it, and its values."""
    column = evidence.variables[name]
    if is_category(column):
        written = terms[0].partition("[")[0] if terms[0].startswith("C(") else _written(name)
        return written, [evidence.terms[term].to_numpy() for term in terms]
    if len(terms) == 1 and terms[0] != name:
        return terms[0], [evidence.terms[terms[0]].to_numpy()]
    return _written(name), [column.to_numpy()]


def _times(*sides: tuple[str, list[np.ndarray]]) -> Callable[[Rows], np.ndarray]:
    def build(rows: Rows) -> np.ndarray:
        first, second = ([_z_scores(values[rows]) for values in side[1]] for side in sides)
        return np.column_stack([a * b for a in first for b in second])

    return build


def _powers(values: np.ndarray, powers: list[int]) -> Callable[[Rows], np.ndarray]:
    return lambda rows: np.vander(_z_scores(values[rows]), 4, increasing=True)[:, powers]


def _z_scores(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() or 1)


def _written(name: str) -> str:
    return name if name.isidentifier() else f"`{name}`"
