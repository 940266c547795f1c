"""Look for columns that nearly repeat each other, and for too many coefficients."""

import numpy as np
import pandas as pd
from scipy.linalg import block_diag
from scipy.sparse.csgraph import connected_components
from scipy.special import fdtri

from course_utils.analysis.diagnosis import FALSE_ALARMS, Finding
from course_utils.analysis.evidence import Evidence, term_sources
from course_utils.fitting.fit import Fit
from course_utils.text import amount, in_words

LARGEST_INFLATION = 10
# With this many rows for each unit of inflation, the weights are sharp in spite of it.
ROWS_THAT_MAKE_UP_FOR_IT = 400
ROWS_PER_COEFFICIENT = 4
MOST_COLUMNS_SEARCHED_FOR_PRODUCTS = 100


def check_row_count(fit: Fit) -> list[Finding]:
    """Say so if the rows are too few for the coefficients."""
    count = fit.n_rows - fit.spare_rows
    if fit.n_rows >= ROWS_PER_COEFFICIENT * count:
        return []
    result = "R² flatters the fit, and these checks can miss a lot"
    if not fit.spare_rows:
        result = "the fit passes through every row whatever they hold, and nothing can be checked"
    rows = "is only 1 row" if fit.n_rows == 1 else f"are only {fit.n_rows:,} rows"
    message = f"There {rows} for {count:,} coefficient{'s' * (count > 1)}, so {result}."
    advice = "Use fewer terms, merge small categories, or collect more: ten rows a coefficient."
    return [Finding("few rows", message, advice)]


def check_collinearity(evidence: Evidence) -> tuple[list[Finding], pd.Series]:
    """Return the findings, and each column's variance inflation factor (VIF).

    A column's own terms (its powers, its dummies) count as one block, whose VIF is that of its most
    predictable mix. Interactions are left out: they always resemble their parts.
    """
    blocks = _blocks(evidence)
    if len(blocks) < 2:
        return [], pd.Series(dtype=float)
    names = list(blocks)
    inverse, places = _inverse_correlations(evidence.fit, list(blocks.values()))
    fit, inflation = evidence.fit, np.ones(len(names))
    # In few rows, even unrelated columns look alike. This is as far as chance usually goes.
    others, spare = max(len(inverse) - 1, 1), max(fit.n_rows - len(inverse), 1)
    by_chance = 1 + fdtri(others, spare, 1 - FALSE_ALARMS / len(names)) * others / spare
    bar = max(LARGEST_INFLATION, by_chance, fit.n_rows / ROWS_THAT_MAKE_UP_FOR_IT)
    linked = np.zeros((len(names), len(names)), dtype=bool)
    for i, place in enumerate(places):
        if not len(place):
            continue
        values, mixes = np.linalg.eigh(inverse[np.ix_(place, place)])
        inflation[i] = values[-1]
        if inflation[i] >= bar:
            recipe = inverse[:, place] @ mixes[:, -1]
            shares = np.array([np.linalg.norm(recipe[other]) for other in places])
            shares[i] = 0
            linked[i] = shares >= shares.max() / 4

    findings = []
    clusters = connected_components(linked, directed=False)[1]
    for cluster in np.unique(clusters[linked.any(axis=1)]):
        members = np.flatnonzero(clusters == cluster)
        columns = [names[i] for i in members]
        if not _are_dummies(evidence, [j for name in columns for j in blocks[name]]):
            findings.append(_finding(pd.Series(inflation[members], index=columns)))
    return findings, pd.Series(inflation, index=names, name="VIF")


def _blocks(evidence: Evidence) -> dict[str, list[int]]:
    """Map each column to the positions of the terms that are made from it alone."""
    sources = term_sources(evidence.fit)
    alone = {names[0] for names in sources if len(names) == 1}
    products = _ready_made_products(evidence)
    blocks: dict[str, list[int]] = {}
    for j, (term, names) in enumerate(zip(evidence.terms, sources, strict=True)):
        if len(names) == 1 and term not in products:
            blocks.setdefault(names[0], []).append(j)
        elif alone.isdisjoint(names) and ":" not in str(term):  # Such as I(cost / area).
            blocks[str(term)] = [j]
    return blocks


def _ready_made_products(evidence: Evidence) -> set[str]:
    """Find columns that the table's author made by multiplying two others, or squaring one."""
    names = [str(name) for name in evidence.terms if name in evidence.variables]
    if len(names) > MOST_COLUMNS_SEARCHED_FOR_PRODUCTS:
        return set()
    rows = evidence.sample[:: max(1, len(evidence.sample) // 100)]
    values = evidence.terms.iloc[rows][names].to_numpy()
    found = set()
    for i in range(len(names)):
        products = values[:, i, None] * values[:, i:]
        # Totals pick out the few pairs that are worth comparing row by row.
        totals = np.abs(products).sum(axis=0)[:, None]
        for j, k in np.argwhere(np.isclose(totals, np.abs(values).sum(axis=0), 1e-9, 0)):
            is_new = k not in (i, i + j) and values[:, k].any()
            if is_new and np.allclose(products[:, j], values[:, k], 1e-9, 0):
                found.add(names[k])
    return found


def _inverse_correlations(fit: Fit, blocks: list[list[int]]) -> tuple[np.ndarray, list[np.ndarray]]:
    """Invert the terms' correlations, once those within each block have been removed."""
    order = [j for block in blocks for j in block]
    products = fit.sums.products.high[np.ix_(order, order)]
    sizes = np.sqrt(np.where(products.diagonal() > 0, products.diagonal(), np.inf))
    correlations = products / sizes / sizes[:, None]
    whiteners = []
    for place in _places([len(block) for block in blocks]):
        values, mixes = np.linalg.eigh(correlations[np.ix_(place, place)])
        whiteners.append(mixes[:, values > 1e-10] / np.sqrt(values[values > 1e-10]))
    whiten = block_diag(*whiteners)
    values, mixes = np.linalg.eigh(whiten.T @ correlations @ whiten)
    inverse = mixes / np.maximum(values, 1e-15) @ mixes.T
    return inverse, _places([whitener.shape[1] for whitener in whiteners])


def _places(widths: list[int]) -> list[np.ndarray]:
    return np.split(np.arange(sum(widths)), np.cumsum(widths)[:-1])


def _are_dummies(evidence: Evidence, positions: list[int]) -> bool:
    """Say whether these are 0/1 columns of which no row has two: one category, coded by hand."""
    values = evidence.terms.iloc[evidence.sample, positions].to_numpy()
    return bool(np.isin(values, [0, 1]).all() and values.sum(axis=1).max() <= 1)


def _finding(inflation: pd.Series) -> Finding:
    worst, columns = inflation.idxmax(), tuple(inflation.index)
    share = 1 - 1 / inflation.max()
    message = (
        f"{in_words(columns, most=8)} nearly repeat each other: the other columns predict "
        f"{'over 99.9%' if share > 0.999 else f'{share:.1%}'} of the variation in {worst}, which "
        f"makes its standard error {amount(inflation.max() ** 0.5, 2)} times as large."
    )
    advice = (
        "Don't read their weights one at a time. Keep one of them, combine them, or collect rows "
        "in which they differ. Predictions for rows like these are not harmed."
    )
    return Finding("collinearity", message, advice, columns=columns)
