"""Lesson 11's exercises: reading a file, and reporting a fit honestly."""

from typing import Any

import numpy as np
import pandas as pd

import course_utils as cu
from course_utils.exercises.exercise import exercise
from course_utils.resources import bundled

shop_file = bundled("data") / "messy" / "shop_visitors.csv"


@exercise(
    "11.1",
    rtol=0.01,
    hint="There are two doubts, and you are told of one at a time. In Britain the day comes "
    "before the month. And a closed shop tells us nothing about how popular it is.",
    why="The dates are the first days of February to June, so the day comes first. `closed` is a "
    "missing count, and not a count of zero. The other four rows gain one visitor a day.",
)
def daily_growth() -> float:
    shop_fit = cu.regress("visitors ~ day", shop_file, day_first=True, blanks=["closed"])
    return shop_fit.coefficients["day"]


daily_growth.mistake(
    "That reads the dates as five days of January. The title says the first of each month.",
    lambda: np.polyfit([2, 3, 5, 6], [110, 138, 199, 230], 1)[0],
).mistake(
    "That is the intercept: the line's height in 1970, where days are counted from.",
    lambda: 110 - (pd.Timestamp("2025-02-01") - pd.Timestamp(0)).days,
)


def _weeks(seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"spend": rng.uniform(1, 9, 20).round(1), "notes": None})
    table["sales"] = (10 + seed * table["spend"] + rng.normal(0, 2, 20)).round(1)
    table.loc[[2, 9, 15], "notes"] = ["strike", "heatwave", "new shop"]
    table.loc[4, "spend"] = table.loc[11, "sales"] = np.nan
    return table


def _weight(rows: pd.DataFrame) -> float:
    return np.polyfit(rows["spend"], rows["sales"], 1)[0]


@exercise(
    "11.2",
    cases=[(_weeks(seed),) for seed in (1, 2, 3)],
    hint="Most weeks have no note. How many rows are left after the first line?",
    why="`dropna()` drops a row with a blank in any column, so only the few weeks with a note were "
    "fitted, and those are the unusual ones. Drop a row only for a blank in a column that you use, "
    "and always count what is left.",
)
def colleague_weight(table: pd.DataFrame) -> float:
    complete = table.dropna(subset=["spend", "sales"])
    return np.polyfit(complete["spend"], complete["sales"], 1)[0]


colleague_weight.starts_with_bug(
    "The weight depends on which weeks have a note.", lambda table: _weight(table.dropna())
).mistake(
    "Filling a blank with 0 invents a week that spent or sold nothing. Leave such rows out.",
    lambda table: _weight(table[["spend", "sales"]].fillna(0)),
).mistake(
    "Each column lost different rows, so the pairs no longer match. Drop whole rows.",
    lambda table: np.polyfit(table["spend"].dropna(), table["sales"].dropna(), 1)[0],
).mistake(
    "You kept only the weeks with no note. The others are observations too.",
    lambda table: _weight(table[table["notes"].isna()].dropna(subset=["spend", "sales"])),
)


@exercise(
    "11.3",
    cases=[(2.5, 3.5, 100), (2.5, 3.5, -40), (-0.3, 0.1, 20), (-4.0, -1.0, -0.5)],
    hint="If the weight were exactly `lower`, what would the change be? And at `upper`? Try a step "
    "of −10, and see which of the two is smaller.",
    why="The change is the weight times the step, so each end is multiplied by the step. A "
    "negative step swaps them: the largest weight then means the largest loss.",
)
def interval_for(lower: float, upper: float, step: float) -> tuple[float, float]:
    ends = lower * step, upper * step
    return min(ends), max(ends)


interval_for.mistake(
    "Right for a rise. For a cut, your lower end comes out above your upper end.",
    lambda lower, upper, step: (lower * step, upper * step),
).mistake(
    "A cut reverses the change's sign, and yours treats it as a rise.",
    lambda lower, upper, step: (lower * abs(step), upper * abs(step)),
).mistake(
    "The doubt grows with the step, just as the estimate does. Scale both ends.",
    lambda lower, upper, step: tuple(
        (lower + upper) / 2 * step + side * (upper - lower) / 2 for side in (-1, 1)
    ),
)


@exercise(
    "11.4",
    atol=0.005,
    hint="R² is the share of the baseline's *squared* error that the model removes (lesson 02).",
    why="The squared errors are 900 and 2,500, so the fit removes 64% of the baseline's, though "
    "its typical miss is only 40% smaller. R² always sounds the better of the two, so give people "
    "the miss, in their own units.",
)
def held_out_r_squared() -> float:
    return 1 - 30**2 / 50**2


held_out_r_squared.mistake("That compares the misses. R² compares their squares.", lambda: 0.4)
held_out_r_squared.mistake("That is the share that is left. R² is the share removed.", lambda: 0.36)
held_out_r_squared.mistake("That is the ratio of the misses. Square them first.", lambda: 0.6)
held_out_r_squared.mistake("Right, as a percentage. Give it as a share of 1.", lambda: 64)
held_out_r_squared.mistake("Square each RMSE before you compare them, not after.", lambda: 0.16)

HOUSES = pd.DataFrame({"size": [80, 120, 200], "rooms": [2, 6, 4], "age": [30, 5, 12]})


@exercise(
    "11.5",
    cases=[
        (HOUSES, {"size": 250, "rooms": 3}),
        (HOUSES, {"size": 90, "rooms": 1, "age": 31}),
        (HOUSES, {"size": 200, "age": 5}),
        (HOUSES * 10, {"age": 20, "size": 1500}),
    ],
    hint="`case.items()` gives each name with its value. Compare the value with that column's "
    "`.min()` and `.max()`.",
    why="Between the lowest and the highest, the fit has rows on both sides to lean on. This check "
    "looks at one column at a time, so it passes a strange mixture of ordinary values. Leverage "
    "catches those, and `cu.what_if` uses both.",
)
def outside(table: pd.DataFrame, case: dict[str, float]) -> Any:
    return {
        name for name, value in case.items() if not table[name].min() <= value <= table[name].max()
    }


outside.mistake(
    "You catch values that are too high. Some are too low.",
    lambda table, case: {name for name, value in case.items() if value > table[name].max()},
).mistake(
    "A value equal to the lowest or the highest was observed, so it is inside.",
    lambda table, case: {n for n, v in case.items() if not table[n].min() < v < table[n].max()},
).mistake(
    "Those are the columns that are inside the range. Return the others.",
    lambda table, case: {n for n, v in case.items() if table[n].min() <= v <= table[n].max()},
).mistake(
    "A value needn't be in the table itself. It only has to lie between two that are.",
    lambda table, case: {n for n, v in case.items() if v not in table[n].tolist()},
)


@exercise(
    "11.6",
    hint="Ask of each column: could this week's discount have changed it? If so, leave it out. If "
    "not, could it sway both the manager and the revenue?",
    why="The month, the rival and last week are settled before the discount is chosen, and bear on "
    "both it and revenue: they are confounders. Customers, items and reviews all follow from the "
    "discount, so holding them fixed would hide what it does.",
)
def held_fixed() -> set[str]:
    return {"month", "rival_nearby", "last_week"}


CONFOUNDERS = {"month", "rival_nearby", "last_week"}
held_fixed.mistake(
    "One is missing. Managers go deeper after a bad week, and a bad week may foretell another.",
    lambda: CONFOUNDERS - {"last_week"},
).mistake(
    "A discount works partly by drawing customers in. Holding them fixed would hide that.",
    lambda: CONFOUNDERS | {"customers"},
).mistake(
    "Reviews are written afterwards, by the shoppers whom the discount drew in.",
    lambda: CONFOUNDERS | {"reviews"},
).mistake(
    "That would give the best R², but three of these are results of the discount.",
    lambda: CONFOUNDERS | {"customers", "items_sold", "reviews"},
)
