"""Which channel gets the next dollar?"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from course_utils.analysis.budget.advice import CAUTION, Ranking, with_interval
from course_utils.analysis.budget.inputs import require_level, require_positive
from course_utils.analysis.budget.market import Market
from course_utils.fitting.fit import Fit

BOUNDS = ["estimate", "lower", "upper"]


def next_dollar(
    fit: Fit,
    data: pd.DataFrame,
    channels: Sequence[str],
    amount: float = 1,
    *,
    at: Any = None,
    level: float = 0.95,
) -> Ranking:
    """Compare what goes with `amount` more on each of the `channels`, and name a clear winner.

    `data` is the table that was fitted. `at` is the market: one row, or a dict of some columns,
    and by default the average one. A step that leaves the observed spending gets no estimate.
    The result's table has shape (channels, 3). With a logged target, gains are percentages.

    >>> import course_utils as cu
    >>> ads = cu.load("advertising")
    >>> fit = cu.regress("Sales ~ sqrt(TV) * Radio", ads)
    >>> next_dollar(fit, ads, ["TV", "Radio"]).best
    'Radio'
    >>> next_dollar(fit, ads, ["TV", "Radio"], at=ads.loc[3]).best
    'TV'
    """
    amount = require_positive(amount, "amount")
    require_level(level)
    market = Market(fit, data, channels, at)
    start = market.start()
    plans = start + amount * np.eye(len(start))
    inside = np.array([market.region.contains(plan) for plan in plans])
    names = pd.Index(market.channels)

    terms = market.terms(np.vstack([start, plans[inside]]))
    steps = terms[1:] - terms[0]
    order = np.argsort(-steps @ fit.solution.weights, kind="stable")
    steps, ranked, outside = steps[order], names[inside][order], names[~inside]
    gains = market.combine(steps, level)[BOUNDS].set_axis(ranked)
    leads = market.combine(steps[:1] - steps[1:], level)[BOUNDS].set_axis(ranked[1:])
    best, verdict = _judge(market, gains, leads, list(outside))

    table = market.in_units(gains).reindex([*ranked, *outside]).rename(columns={"estimate": "gain"})
    unit = " (%)" if market.logged else ""
    heading = f"Gain in {market.target}{unit} from {amount:,.10g} more, at {market.describe(start)}"
    notes = [*market.notes, f"Intervals are {100 * level:g}%. {CAUTION}"]
    return Ranking(heading, verdict, table, notes, best, market.in_units(leads))


def _judge(
    market: Market, gains: pd.DataFrame, leads: pd.DataFrame, outside: list[str]
) -> tuple[str | None, str]:
    if outside:
        return None, (
            f"Can't tell: that much more on {' or '.join(outside)} leaves the observed spending. "
            "Try a smaller amount, or another market."
        )
    if not market.fit.spare_rows:
        return None, "Can't tell: the fit has no spare rows, so no error can be estimated."
    first, unit = gains.index[0], "%" if market.logged else ""
    if (gains["upper"] < -market.rounding).all():
        return None, f"None of them: more spending on each goes with less {market.target}."
    if len(leads):
        rival = leads["lower"].idxmin()
        lead = with_interval(market.in_units(leads.loc[rival]), unit)
        margin = f"{first} leads {rival} by {lead}"
        if leads.loc[rival, "lower"] <= market.rounding:
            return None, f"Can't tell: {margin}, and that interval includes zero."
    if gains.loc[first, "lower"] <= market.rounding:
        return (
            None,
            f"Can't tell whether more on {first} gains anything: its interval includes zero.",
        )
    return first, f"{margin}." if len(leads) else f"More on {first} goes with more {market.target}."
