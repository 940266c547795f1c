"""How should a total be split among the channels?"""

from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtri

from course_utils.analysis.budget.advice import CAUTION, Split, with_interval
from course_utils.analysis.budget.inputs import require_level, require_positive
from course_utils.analysis.budget.market import Market
from course_utils.analysis.budget.search import Search
from course_utils.fitting.fit import Fit

EDGE = "The best split is at the edge of the observed spending: the fit alone would go further."


def split_budget(
    fit: Fit,
    data: pd.DataFrame,
    channels: Sequence[str],
    total: float,
    *,
    at: Any = None,
    level: float = 0.95,
) -> Split:
    """Find the split of `total` with the highest prediction, inside the observed spending.

    `data` is the table that was fitted. `at` is the market: one row, or a dict of some columns,
    and by default the average one. Its shares of spending are the usual split, which the best is
    compared with. The result's table has shape (channels, 4).

    >>> import course_utils as cu
    >>> ads = cu.load("advertising")
    >>> fit = cu.regress("Sales ~ sqrt(TV) * Radio", ads)
    >>> split_budget(fit, ads, ["TV", "Radio"], 60).spend.round(1).to_dict()
    {'TV': 36.1, 'Radio': 23.9}
    """
    total = require_positive(total, "total")
    require_level(level)
    market = Market(fit, data, channels, at)
    if len(market.channels) < 2:
        raise ValueError("A split needs at least two channels. For one, use next_dollar.")
    search = Search(market.region, total, market.score)
    if not len(plans := search.survey()):
        raise ValueError(_why_no_split(market, total))
    best = search.best()
    usual = _usual_split(market, total, plans)
    plans = np.vstack([best, usual, plans, search.around(best)])

    # The best split was picked for looking good, so its intervals have to hold for every split.
    terms = market.terms(plans)
    freedom = _dimensions(market, terms)
    gain = _interval(market, terms[:1] - terms[1:2], freedom, level).iloc[0]
    whole = market.terms(best[None], whole=True)
    predicted = _interval(market, whole, freedom + 1, level, intercept=True).iloc[0]
    possible = _not_ruled_out(market, plans, terms, freedom, level)

    clear, at_edge = bool(gain["lower"] > market.rounding), _is_at_edge(market, best)
    gain, predicted = market.in_units(gain), np.exp(predicted) if market.logged else predicted
    columns = {"usual": usual, "best": best, "lower": possible.min(0), "upper": possible.max(0)}
    notes = [
        f"{'Typical' if market.logged else 'Mean'} {market.target} at the best split: "
        f"{with_interval(predicted)}.",
        *[EDGE] * at_edge,
        *market.notes,
        f"Intervals are at least {100 * level:g}%. {CAUTION}",
    ]
    heading = f"Split of {total:,.10g} for the most {market.target}"
    table = pd.DataFrame(columns, index=market.channels)
    return Split(
        heading, _verdict(market, gain, clear), table, notes, predicted, gain, clear, at_edge
    )


def _usual_split(market: Market, total: float, plans: np.ndarray) -> np.ndarray:
    """Scale the market's own shares up or down to the total, staying among the observed plans."""
    if (market.usual < 0).any():
        raise ValueError(f"at has negative spending: {market.describe(market.usual)}. Correct it.")
    shares = market.usual if market.usual.any() else np.ones(len(market.usual))
    usual = total * shares / shares.sum()
    if market.region.contains(usual):
        return usual
    market.notes.append("The usual shares were never seen at this total: the nearest stand in.")
    return plans[np.square(plans - usual).sum(axis=1).argmin()]


def _dimensions(market: Market, terms: np.ndarray) -> int:
    """Count the independent ways in which the splits' terms differ from each other."""
    moved = (terms - terms[0]) @ market.fit.solution.inverse
    return max(1, int(np.linalg.matrix_rank(moved, rtol=1e-6)))


def _interval(
    market: Market, terms: np.ndarray, freedom: int, level: float, intercept: bool = False
) -> pd.DataFrame:
    """Return Scheffé's intervals, which hold together for all mixes in `freedom` dimensions."""
    found = market.combine(terms, level, intercept)
    margin = np.sqrt(freedom * fdtri(freedom, market.fit.spare_rows, level)) * found["error"]
    estimate = found["estimate"]
    return found[["estimate"]].assign(lower=estimate - margin, upper=estimate + margin)


def _not_ruled_out(
    market: Market, plans: np.ndarray, terms: np.ndarray, freedom: int, level: float
) -> np.ndarray:
    """Drop the plans that clearly lose to the best, `plans[0]`, or to a step towards it."""

    def loses(lead: np.ndarray) -> np.ndarray:
        return _interval(market, lead, freedom, level)["lower"].to_numpy() > market.rounding

    kept = ~loses(terms[0] - terms)
    plans, terms = plans[kept], terms[kept]
    closer = plans + 0.1 * (plans[0] - plans)
    return plans[~(loses(market.terms(closer) - terms) & market.region.near(closer))]


def _is_at_edge(market: Market, best: np.ndarray) -> bool:
    """Say whether a small move between two channels scores higher, but was never observed."""
    steps = np.eye(len(best)) * 1e-3 * market.region.scale.min()
    plans = np.array([best + more - less for more, less in permutations(steps, 2)])
    plans = np.vstack([best, plans[(plans >= 0).all(axis=1)]])
    try:
        scores = market.score(plans)
    except ValueError:  # So near the edge that a term has no value beyond it.
        return True
    higher = plans[scores > scores[0] + market.rounding]
    return any(not market.region.contains(plan) for plan in higher)


def _verdict(market: Market, gain: pd.Series, clear: bool) -> str:
    if not market.fit.spare_rows:
        return "Can't tell: the fit has no spare rows, so no error can be estimated."
    lead = with_interval(gain, "%" if market.logged else "")
    if clear:
        return f"The best split leads the usual one by {lead}."
    return f"Can't tell whether any split beats the usual one: the best leads it by {lead}."


def _why_no_split(market: Market, total: float) -> str:
    ones = np.ones(len(market.channels))
    low, high = market.region.furthest(-ones), market.region.furthest(ones)
    if low is None or high is None:
        return f"The data holds no market like this one{market.qualifier}. Give less in `at`."
    gap = ", with a gap there" if low.sum() < total < high.sum() else ""
    return (
        f"No observed spending{market.qualifier} comes to {total:,.10g}. The totals run from "
        f"{low.sum():,.6g} to {high.sum():,.6g}{gap}. Choose a total like those in the data, for "
        "one row and in the channels' own unit."
    )
