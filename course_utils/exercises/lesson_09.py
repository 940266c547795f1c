"""Lesson 09's exercises: returns, leads, the next dollar, a split, and an experiment."""

from collections.abc import Callable

import numpy as np
import pandas as pd

import course_utils as cu
from course_utils.exercises.exercise import Answer, exercise


@exercise(
    "9.1",
    rtol=0.005,
    hint="One standard deviation of search is $2,000, and goes with 0.3 standard deviations of "
    "sales. How many units is that, and so how many for each $1,000?",
    why="Search returns three times as much for each dollar, with half the standardized weight. "
    "Posters only looked better because a standard deviation of posters costs six times as much.",
)
def two_returns() -> tuple[float, float]:
    search = 0.3 * 800 / 2
    posters = 0.6 * 800 / 12
    return search, posters


two_returns.mistake(
    "Those are the units for one standard deviation of each budget. Divide by what that costs.",
    lambda: (240, 480),
).mistake(
    "Those are in standard deviations of sales. One of those is 800 units.", lambda: (0.15, 0.05)
).mistake(
    "Those are for one dollar, or in thousands of units. Give units for each $1,000.",
    lambda: (0.12, 0.04),
).mistake("The two are swapped: give search's first.", lambda: (40, 120)).mistake(
    "You multiplied by each budget's standard deviation. It is the price paid, so divide by it.",
    lambda: (480, 5760),
)


def _shops(search: float, posters: float, shared: float) -> tuple[pd.DataFrame]:
    """Thirty shops whose fitted weights are exactly those given. `shared` links the budgets."""
    # Misses of even size, so that robust errors reach the same verdicts as classical ones.
    columns = [np.vander(np.linspace(-1, 1, 30), 3, True), (-1) ** np.arange(30)]
    first, second, noise = np.linalg.qr(np.column_stack(columns))[0].T[1:]
    table = pd.DataFrame({"Search": 10 + 10 * first})
    table["Posters"] = 10 + 10 * (shared * first + np.sqrt(1 - shared**2) * second)
    sales = 5 + search * table["Search"] + posters * table["Posters"] + np.sqrt(27) * noise
    return (table.assign(Sales=sales),)


def _judged_by(rule: Callable[[pd.Series, pd.Series], bool]) -> Answer:
    def choose(table: pd.DataFrame) -> str:
        summary = cu.regress("Sales ~ Search + Posters", table).summary()
        search, posters = summary.loc["Search"], summary.loc["Posters"]
        if rule(search, posters):
            return "Search"
        return "Posters" if rule(posters, search) else "can't tell"

    return choose


@exercise(
    "9.2",
    # Clear each way, unclear each way, and clear although the two intervals overlap.
    cases=[
        _shops(1.5, 0.5, 0),
        _shops(0.5, 1.5, 0),
        _shops(0.76, 0.5, 0),
        _shops(0.5, 0.6, 0.5),
        _shops(0.85, 0.5, -0.5),
    ],
    hint="Fit both channels, and get the interval for Search minus Posters. Is all of it above "
    "zero, is all of it below, or is zero inside?",
    why="A winner needs the whole interval for the difference on its side of zero. In one of the "
    "checker's tables the two weights' own intervals overlap, and Search still wins clearly.",
)
def choose_channel(table: pd.DataFrame) -> str:
    lead = cu.regress("Sales ~ Search + Posters", table).difference("Search", "Posters")
    if lead["lower"] > 0:
        return "Search"
    if lead["upper"] < 0:
        return "Posters"
    return "can't tell"


choose_channel.mistake(
    "You always name the larger weight. If the lead's interval includes zero, you can't tell.",
    _judged_by(lambda a, b: a["estimate"] > b["estimate"]),
).mistake(
    "You asked whether the two weights' intervals overlap. They can, when the difference is "
    "clear: use the interval for the difference itself.",
    _judged_by(lambda a, b: a["lower"] > b["upper"]),
).mistake(
    "You compared one weight's interval with the other's estimate, but both are uncertain. Use "
    "the interval for their difference.",
    _judged_by(lambda a, b: a["lower"] > b["estimate"]),
).mistake(
    "The winners are swapped. `difference` is the first name's weight minus the second's.",
    lambda table: {"Search": "Posters", "Posters": "Search"}.get(
        verdict := choose_channel.solve(table), verdict
    ),
).mistake(
    "Posters can win too: that is when the whole interval is below zero.",
    lambda table: choose_channel.solve(table).replace("Posters", "can't tell"),
)


def _root(budget: float) -> float:
    return 0.9 * np.sqrt(budget)


def _levelling(budget: float) -> float:
    return 12 * budget / (budget + 30)


@exercise(
    "9.3",
    cases=[(_root, 100, 21, 20), (_root, 4, 5, 10), (_levelling, 30, 10, 8)],
    hint="Which dollars does `each` describe: those already spent, or those about to be?",
    why="The bug priced new dollars at the average return of the old ones. When returns diminish, "
    "the old ones did better, so that always flatters the increase. Predict with and without it.",
)
def extra_profit(predict: Callable, budget: float, extra: float, margin: float) -> float:
    extra_sales = predict(budget + extra) - predict(budget)
    return extra_sales * margin - extra


extra_profit.starts_with_bug(
    "It promises too much from every increase.", lambda f, b, e, m: f(b) / b * e * m - e
).mistake(
    "That is still an average, now over the larger budget. Compare two predictions.",
    lambda f, b, e, m: f(b + e) / (b + e) * e * m - e,
).mistake(
    "The difference of two predictions is already the whole gain. Don't multiply it by `extra`.",
    lambda f, b, e, m: (f(b + e) - f(b)) * e * m - e,
).mistake(
    "That prices every new dollar like the first. The return keeps falling: predict at "
    "`budget + extra`.",
    lambda f, b, e, m: (f(b + 1) - f(b)) * e * m - e,
).mistake(
    "The extra sales are right. Now take off what they cost.",
    lambda f, b, e, m: (f(b + e) - f(b)) * m,
)


@exercise(
    "9.4",
    rtol=0.01,
    hint="Two terms hold Radio. When Radio rises by 1, one of them rises by 1 and the other by "
    "√TV. The model counts in thousands.",
    why="The return is −0.050 + 0.0215 × 8 = 0.122 thousand units. The negative coefficient is "
    "only the starting point, at no TV at all.",
)
def radio_return() -> float:
    return 1000 * (-0.050 + 0.0215 * np.sqrt(64))


radio_return.mistake(
    "That is Radio's coefficient alone. The product term moves too.", lambda: -50
).mistake("That is the product term alone. Radio's own term moves too.", lambda: 172).mistake(
    "The product term has √TV in it, not TV.", lambda: 1326
).mistake("Right in thousands of units. Now give it in units.", lambda: 0.122).mistake(
    "The model counts budgets in thousands: $64,000 goes in as 64.", lambda: 5389
)


def _together(tv: np.ndarray, radio: np.ndarray) -> np.ndarray:
    return np.sqrt(tv) * (1 + 0.05 * radio)


def _apart(tv: np.ndarray, radio: np.ndarray) -> np.ndarray:
    return 2 * np.sqrt(tv) + np.sqrt(radio)


def _sales_by_radio(predict: Callable, total: int, low: int, high: int) -> pd.Series:
    radio = np.arange(low, high + 1)
    return pd.Series(predict(total - radio, radio), index=radio)


@exercise(
    "9.5",
    cases=[(_together, 50, 5, 40), (_together, 120, 10, 45), (_apart, 60, 20, 50)],
    hint="`np.arange(low, high + 1)` lists the budgets to try, and TV gets what is left. "
    "`argmax` gives a position in that list, not a budget.",
    why="Searching only the allowed budgets finds a peak if there is one among them, and otherwise "
    "stops at the better end. The checker tried a peak inside, one above and one below.",
)
def best_radio(predict: Callable, total: int, low: int, high: int) -> int:
    radio = np.arange(low, high + 1)
    return radio[np.argmax(predict(total - radio, radio))]


best_radio.mistake(
    "That is the best budget's position in the list. Look up the budget at that position.",
    lambda *case: _sales_by_radio(*case).argmax(),
).mistake(
    "That is the highest prediction. Return the radio budget that gives it.",
    lambda *case: _sales_by_radio(*case).max(),
).mistake(
    "`high` itself is allowed, and a range stops one short of its end.",
    lambda f, total, low, high: _sales_by_radio(f, total, low, high - 1).idxmax(),
).mistake(
    "That is the best of all splits. Try only the radio budgets from `low` to `high`.",
    lambda f, total, low, high: _sales_by_radio(f, total, 0, total).idxmax(),
).mistake(
    "More radio always wins in your search, because nobody pays for it. TV gets `total - radio`.",
    lambda f, total, low, high: high,
)


@exercise(
    "9.6",
    hint="For each plan, ask what decides who gets more radio. Could that also be linked to sales?",
    why="In B and E, chance alone decides who gets more radio, so nothing else can be tied to it. "
    "In A the managers decide, in C the calendar does, and D only narrows the interval round the "
    "same wrong answer.",
)
def sound_plans() -> set[str]:
    return {"B", "E"}


sound_plans.mistake(
    "B is sound, and so is one more. Chance can choose weeks as well as markets.", lambda: {"B"}
).mistake("E is sound, and so is one more. Where else does chance decide?", lambda: {"E"}).mistake(
    "Not A: managers will volunteer where they expect a good quarter.", lambda: {"A", "B", "E"}
).mistake(
    "Not C: whatever else changes from this year to the next is tied to the extra radio.",
    lambda: {"B", "C", "E"},
).mistake(
    "Not D: more weeks shrink the noise, but the planner still follows the forecast in each one.",
    lambda: {"B", "D", "E"},
)


def _weeks(seed: int, returns: list[float]) -> tuple[pd.DataFrame]:
    rng = np.random.default_rng(seed)
    spend = rng.uniform(10, 50, 60)
    sales = 10 + np.convolve(spend, returns)[:60] + rng.normal(0, 0.2, 60)
    return (pd.DataFrame({"Spend": spend, "Sales": sales}),)


def _lag_weights(table: pd.DataFrame, *shifts: int, fill: float = np.nan) -> pd.Series:
    lagged = {f"week{i}": table["Spend"].shift(n, fill_value=fill) for i, n in enumerate(shifts)}
    fit = cu.regress("Sales ~ .", pd.DataFrame(lagged).assign(Sales=table["Sales"]))
    return fit.coefficients.drop("Intercept")


@exercise(
    "9.7",
    cases=[_weeks(0, [0.2, 0.1]), _weeks(1, [0.05, 0.3])],
    hint="Add a column that holds last week's spending, fit both columns, and add two weights.",
    why="A dollar is this week's spending once and last week's once, so it earns both weights. "
    "The first row has no last week, and the fit leaves it out.",
)
def two_week_return(table: pd.DataFrame) -> float:
    lagged = table.assign(Last=table["Spend"].shift(1))
    weights = cu.regress("Sales ~ Spend + Last", lagged).coefficients
    return weights["Spend"] + weights["Last"]


two_week_return.mistake(
    "That is next week's spending. `shift(1)` brings last week's down to this row.",
    lambda table: _lag_weights(table, 0, -1).sum(),
).mistake(
    "That is the first week's return alone. Add the weight of last week's spending.",
    lambda table: _lag_weights(table, 0, 1).iloc[0],
).mistake(
    "That fit has no column for last week's spending.", lambda table: _lag_weights(table, 0).sum()
).mistake(
    "Spending before the first week is unknown, not zero. Leave that blank as it is.",
    lambda table: _lag_weights(table, 0, 1, fill=0).sum(),
)
