"""Lesson 10's exercises: broken programs, each with its mend and the mends that only seem to work.

A helper above an exercise is that program with its faulty step left open, so that the starter and
each non-fix is a line.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler

import course_utils as cu
from course_utils.exercises import clinic
from course_utils.exercises.exercise import Answer, exercise

Array: TypeAlias = np.ndarray
Table: TypeAlias = pd.DataFrame
Line: TypeAlias = tuple[float, float]


def train(x: Array, y: Array, learning_rate: float, steps: int) -> Line:
    """The lesson's `train`, for the solutions below to call."""
    weight, bias = 0.0, 0.0
    for _ in range(steps):
        residuals = weight * x + bias - y
        weight -= learning_rate * np.mean(residuals * x)
        bias -= learning_rate * np.mean(residuals)
    return weight, bias


def _with_ones(X: Array | Table) -> Array:
    return np.column_stack([X, np.ones(len(X))])


def _solve(X: Array | Table, y: Array | pd.Series) -> Array:
    return np.linalg.lstsq(_with_ones(X), y)[0]


PENGUINS = cu.load("penguins")
PAIR = ["flipper_length_mm", "body_mass_g"]
# In the real table both are blank in the same rows, which would hide two of the non-fixes.
PATCHY = PENGUINS.iloc[::4].copy()
PATCHY.loc[[8, 200, 240], PAIR[0]] = PATCHY.loc[[40, 160, 320], PAIR[1]] = np.nan


@exercise(
    "10.1",
    cases=[(PENGUINS, 0.1), (PATCHY, 0.1)],
    rtol=1e-4,
    hint="An explosion needs steps, and a tiny rate would prevent it. So was the nan there before "
    "the first step? Use `look` on what goes into `train`.",
    why="Two penguins were never measured, and one nan makes every mean nan. Dropping those rows, "
    "from both columns at once, gives about 50 g for each millimetre of flipper.",
)
def mass_line(penguins: Table, learning_rate: float) -> Line:
    measured = penguins.dropna(subset=["flipper_length_mm", "body_mass_g"])
    x = measured["flipper_length_mm"].to_numpy()
    y = measured["body_mass_g"].to_numpy()
    weight, bias = train((x - x.mean()) / x.std(), y, learning_rate, steps=500)
    return weight / x.std(), bias - weight * x.mean() / x.std()


def _line_after(clean: Callable[[Table], Table]) -> Answer:
    def line(table: Table, _: float) -> Line:
        x, y = clean(table)[PAIR].to_numpy().T
        weight = np.mean((x - x.mean()) * y) / x.var()
        return weight, y.mean() - weight * x.mean()

    return line


INVENTED = "That invents measurements, and they pull on the line. Leave those penguins out."
mass_line.starts_with_bug("The weight and the bias are nan.", lambda *_: (np.nan, np.nan))
mass_line.mistake(
    "The nan has gone, but the line now has to fit penguins of 0 mm or 0 g. A blank is not a zero.",
    _line_after(lambda table: table[PAIR].fillna(0)),
).mistake(
    "Nearly. That also drops penguins that have both measurements, and a blank in a column that "
    "you don't use. `dropna` takes a `subset`.",
    _line_after(Table.dropna),
).mistake(
    "You cleaned each column by itself. On a table whose blanks are in different rows, that pairs "
    "one penguin's flipper with another's mass. Drop whole rows.",
    _line_after(lambda table: Table({name: table[name].dropna().to_numpy() for name in PAIR})),
).mistake(
    "That works only while both blanks are in the same rows. Check both columns.",
    _line_after(lambda table: table.dropna(subset=PAIR[1])),
)
mass_line.mistake(INVENTED, _line_after(lambda table: table[PAIR].fillna(table[PAIR].mean())))
mass_line.mistake(INVENTED, _line_after(lambda table: table[PAIR].fillna(table[PAIR].median())))


@exercise(
    "10.2",
    cases=[(clinic.ice_creams(seed),) for seed in (0, 1)],
    rtol=1e-3,
    atol=1e-6,
    hint="`train` passed its tests, so suspect what it is given. What shape does the scaler "
    "return, and what shape are the residuals then?",
    why="The scaler returns a column, shape (60, 1), and the cones are flat, so each day's "
    "prediction was compared with every day's sales. The best that a line can do against all of "
    "them at once is their mean. Making both flat mends it, and so does making both columns.",
)
def cone_line(days: Table) -> Line:
    scaler = StandardScaler()
    z = scaler.fit_transform(days[["temperature"]]).ravel()
    weight, bias = train(z, days["cones"].to_numpy(), learning_rate=0.1, steps=500)
    mean, deviation = scaler.mean_[0], scaler.scale_[0]
    return weight / deviation, bias - weight * mean / deviation


def _first_day_only(days: Table) -> Line:
    x = days["temperature"].to_numpy()
    weight, bias = train((x[:1] - x.mean()) / x.std(), days["cones"].to_numpy(), 0.1, 500)
    return weight / x.std(), bias - weight * x.mean() / x.std()


cone_line.starts_with_bug("The line is flat.", lambda days: (0, days["cones"].mean()))
cone_line.mistake(
    "Now it explodes. The scaler and the rate were both doing their jobs: put them back.",
    lambda days: (np.nan, np.nan),
).mistake(
    "`z[0]` is the first row, so every day now has the first day's temperature. You want the "
    "first column.",
    _first_day_only,
).mistake(
    "The line now rises, but its weight and bias are for z-scores. Convert them back to degrees.",
    lambda days: tuple(_solve(StandardScaler().fit_transform(days[["temperature"]]), days.cones)),
)


@exercise(
    "10.3",
    cases=[
        (np.arange(2019, 2025), np.arange(100, 151, 10), 2027, []),
        (np.arange(2018, 2024), np.array([210, 188, 181, 160, 149, 127]), 2026, []),
    ],
    rtol=1e-3,
    atol=0.5,
    hint="The loop stops when progress is slow. Is it slow because it has arrived? Think what a "
    "feature that is always about 2,000 does to the bowl.",
    why="Years are all large and nearly equal, so the valley is very long and its floor almost "
    "level. No rate and no patience will cross it. In z-scores the bowl is round, an ordinary rate "
    "works, and the forecast is 180. The year to forecast has to go on the same ruler.",
)
def forecast(years: Array, members: Array, year: int, log: list[float]) -> float:
    z = (years - years.mean()) / years.std()
    weight, bias = 0.0, 0.0
    for _ in range(10_000):
        residuals = weight * z + bias - members
        log.append(np.mean(residuals**2) / 2)
        if len(log) > 1 and abs(log[-2] - log[-1]) < 1e-6:
            break
        weight -= 0.1 * np.mean(residuals * z)
        bias -= 0.1 * np.mean(residuals)
    return weight * (year - years.mean()) / years.std() + bias


def _raw_year(ruler: Callable[[Array], Array]) -> Answer:
    return lambda years, members, year, _: _solve(ruler(years), members) @ [year, 1]


RAW_YEAR = "The line is right now, but the year to forecast is still on the old ruler."
forecast.starts_with_bug(
    "The forecast is hardly different from the mean. More steps won't change that.",
    lambda years, members, year, _: year * (years @ members) / (years @ years),
)
forecast.mistake(
    "Now it explodes. On these years, the old rate was already near the limit. Change the bowl.",
    lambda *_: np.nan,
).mistake(
    "The line has hardly left zero. If you changed the ruler, choose a rate to suit the new one.",
    lambda *_: 0.0,
)
forecast.mistake(RAW_YEAR, _raw_year(lambda years: years - years.mean()))
forecast.mistake(RAW_YEAR, _raw_year(lambda years: years - years[0]))
forecast.mistake(RAW_YEAR, _raw_year(lambda years: (years - years.mean()) / years.std()))

SIZES = ["flipper_length_mm", "bill_length_mm"]
EARLIER = PENGUINS.dropna(subset=SIZES).query("year < 2009")
LATER = PENGUINS.dropna(subset=SIZES).query("year == 2009")


@exercise(
    "10.4",
    cases=[(EARLIER, LATER.query("species == 'Gentoo'")), (EARLIER.iloc[::2], LATER.iloc[:3])],
    hint="Predict for one penguin in two different lists. Should its companions matter? Find the "
    "step that learns something from the list.",
    why="`fit_transform` measured a new mean and deviation from each list, so every colony was "
    "made to look average. `transform` reuses the training ruler. The test hid the fault because "
    "a whole year's penguins have nearly the same mean and deviation as the training ones.",
)
def predict_mass(training: Table, newcomers: Table) -> Array:
    sizes = ["flipper_length_mm", "bill_length_mm"]
    scaler = StandardScaler()
    model = LinearRegression().fit(scaler.fit_transform(training[sizes]), training["body_mass_g"])
    return model.predict(scaler.transform(newcomers[sizes]))


def _on_ruler_of(rows: Callable[[Table, Table], Table] | None) -> Answer:
    def predict(training: Table, newcomers: Table) -> Array:
        numbers = _solve(StandardScaler().fit_transform(training[SIZES]), training["body_mass_g"])
        new = newcomers[SIZES]
        if rows is not None:
            new = StandardScaler().fit(rows(training, newcomers)[SIZES]).transform(new)
        return _with_ones(new) @ numbers

    return predict


predict_mass.starts_with_bug("The Gentoos come out too light.", _on_ruler_of(lambda _, new: new))
predict_mass.mistake(
    "Those penguins weigh as much as a person. The model learned from z-scores, and it is now "
    "being given millimetres.",
    _on_ruler_of(None),
).mistake(
    "Closer, but the newcomers still move the ruler. It must be the very one used in training.",
    _on_ruler_of(lambda old, new: pd.concat([old, new])),
).mistake(
    "That trains on the newcomers' own masses, which nobody in the field knows.",
    lambda _, new: _with_ones(new[SIZES]) @ _solve(new[SIZES], new["body_mass_g"]),
)


@exercise(
    "10.5",
    cases=[(clinic.taxi_trips(seed),) for seed in (0, 1)],
    rtol=1e-4,
    hint="Run `slopes` on the fitted fares. Which number has not been tuned? Or ask what this "
    "model would charge for a trip of no distance and no time.",
    why="`sm.OLS` fits only the columns that it is given, so there was no bias, and the $5 for "
    "getting in had to be spread over the kilometres and minutes. `sm.add_constant` adds the "
    "column of ones.",
)
def fitted_fares(trips: Table) -> pd.Series:
    features = sm.add_constant(trips[["km", "minutes"]])
    model = sm.OLS(trips["fare"], features).fit()
    return model.predict(features)


def _through_zero(trips: Table, centre: bool = False, lift: bool = False) -> Array:
    X, y = trips[["km", "minutes"]].to_numpy(), trips["fare"].to_numpy()
    X = X - centre * X.mean(axis=0)
    fitted = X @ np.linalg.lstsq(X, y)[0]
    return fitted + lift * np.mean(y - fitted)


fitted_fares.starts_with_bug("Short trips are too cheap, and long ones too dear.", _through_zero)
fitted_fares.mistake(
    "The misses now average zero, but they still tilt. The weights were chosen to do without a "
    "bias, so it has to be fitted along with them.",
    partial(_through_zero, lift=True),
).mistake(
    "The tilt has gone, but every fare is too low by the mean fare. Centred features still need "
    "a bias.",
    partial(_through_zero, centre=True),
).mistake(
    "That adds a fixed charge to weights that were already paying for it. Fit them together.",
    lambda trips: _through_zero(trips) + 5,
)

PEOPLE = ["adults", "students", "children"]


@exercise(
    "10.6",
    cases=[(clinic.screenings(seed),) for seed in (0, 1)],
    rtol=1e-3,
    hint="A weight is what goes with one more of something, holding the other features fixed. "
    "List the features that this program uses. Can you add a child, and hold them all fixed?",
    why="`seats` is the sum of the other three, so any amount can be moved from their weights to "
    "its weight without changing a prediction. The solver picked one of those equal answers. "
    "Without the total there is just one: about $7, $4 and $2, which is what we planted.",
)
def spend_per_person(shows: Table) -> Array:
    features = shows[["adults", "students", "children"]]
    A = np.column_stack([features, np.ones(len(shows))])
    return np.linalg.lstsq(A, shows["snacks"])[0][:3]


def _first_three(shows: Table, columns: list[str]) -> Array:
    return _solve(shows[columns], shows["snacks"])[:3]


_with_seats = partial(_first_three, columns=[*PEOPLE, "seats"])
HIDDEN = "That hides the minus sign, but all three amounts are wrong. Find what made it negative."
spend_per_person.starts_with_bug("Each child seems to take money out of the till.", _with_seats)
spend_per_person.mistake(HIDDEN, lambda shows: np.abs(_with_seats(shows)))
spend_per_person.mistake(HIDDEN, lambda shows: np.maximum(_with_seats(shows), 0))
spend_per_person.mistake(
    "That model has one best answer, but to another question. With `seats` held fixed, one more "
    "adult means one child fewer. Keep the three kinds of people.",
    partial(_first_three, columns=["adults", "students", "seats"]),
).mistake(
    "Fitted alone, each group gets credit for whoever happens to come with it. Fit them together.",
    lambda shows: [_solve(shows[name], shows["snacks"])[0] for name in PEOPLE],
)


CARS = [clinic.used_cars(), clinic.used_cars(seed=1, most_miles=75_000)]


@exercise(
    "10.7",
    cases=[(cars["miles"].to_numpy(), cars["price"].to_numpy()) for cars in CARS],
    rtol=1e-4,
    hint="A parabola has no jumps, so one of the columns is not what it claims to be. Use `look` "
    "on each, and ask whether its smallest value is possible.",
    why="An int32 holds nothing above 2,147,483,647, so from 46,341 miles the square wrapped round "
    "to a negative number. Floats have room for it. The conversion has to come before the "
    "squaring: afterwards, the damage is done.",
)
def fitted_prices(miles: Array, prices: Array) -> Array:
    miles = miles.astype(float)
    A = np.column_stack([miles, miles**2, np.ones(len(miles))])
    return A @ np.linalg.lstsq(A, prices)[0]


def _fit_with(square: Callable[[Array], Array]) -> Answer:
    def fitted(miles: Array, prices: Array) -> Array:
        X = np.column_stack([miles, square(miles)])
        return _with_ones(X) @ _solve(X, prices)

    return fitted


fitted_prices.starts_with_bug(
    "The curve jumps. If you have changed a line, check that the change comes early enough.",
    _fit_with(lambda miles: miles**2),
)
fitted_prices.mistake(
    "No square is negative now, but the large ones are still wrong. Why were they negative?",
    _fit_with(lambda miles: np.abs(miles**2)),
).mistake(
    "An unsigned type only moves the jump to 65,536 miles, and some cars have done more. "
    "Use a type with far more room.",
    _fit_with(lambda miles: miles.astype(np.uint32) ** 2),
).mistake(
    "The jump has gone, and so has the bend: that is a straight line. Keep the square.",
    _fit_with(np.zeros_like),
)

LONGLEY = cu.load("longley").assign(Year_squared=lambda table: table["Year"] ** 2.0)
EMPLOYED = LONGLEY.pop("Employed").to_numpy()
# Rounding might spare a poor method in one order of the rows, but not in all. The last omits one.
ORDERS = [np.random.default_rng(seed).permutation(16) for seed in range(5)] + [np.arange(1, 16)]


@exercise(
    "10.8",
    cases=[(LONGLEY.to_numpy()[order], EMPLOYED[order]) for order in ORDERS],
    rtol=1e-5,
    hint="The order of a sum changes only its rounding, in about the 16th digit. Which step could "
    "magnify that so much? Lesson 02's solver does without it.",
    why="These columns are nearly alike, and `A.T @ A` rounds away the small differences that "
    "tell them apart. `lstsq` never forms that product. Z-scoring the columns first mends it too, "
    "by removing much of what they share.",
)
def economy_weights(X: Array, y: Array) -> Array:
    A = np.column_stack([X, np.ones(len(X))])
    return np.linalg.lstsq(A, y)[0][:-1]


def _by(method: Answer) -> Answer:
    return lambda X, y: method(_with_ones(X), y)[:-1]


# These results are rounding error, so they match a learner's only if the operations are the
# same, in the same order. Keep the first exactly as the notebook has it.
GAVE_UP = (
    "The weights are steady now, but wrong: that routine ignores differences between columns that "
    "it thinks too small to trust. Plant a truth and see. Try a solver that works on `A` itself."
)
economy_weights.starts_with_bug(
    "The weights depend on the order of the rows.",
    _by(lambda A, y: np.linalg.inv(A.T @ A) @ A.T @ y),
)
economy_weights.mistake(
    "Steadier, but digits are still lost in forming `A.T @ A`. Use a solver that works on `A`.",
    _by(lambda A, y: np.linalg.solve(A.T @ A, A.T @ y)),
)
economy_weights.mistake(GAVE_UP, _by(lambda A, y: np.linalg.pinv(A.T @ A) @ A.T @ y))
economy_weights.mistake(GAVE_UP, _by(lambda A, y: np.linalg.lstsq(A.T @ A, A.T @ y)[0]))
economy_weights.mistake(GAVE_UP, lambda X, y: LinearRegression().fit(X, y).coef_)
economy_weights.mistake(
    "Sorting the rows makes the error the same every time, but it is still an error.",
    lambda X, y: _by(lambda A, y: np.linalg.inv(A.T @ A) @ A.T @ y)(
        X[np.argsort(X[:, 5])], y[np.argsort(X[:, 5])]
    ),
)


@exercise(
    "10.9",
    cases=[(routine,) for routine in clinic.ROUTINES],
    hint="Make up an `x`, choose a weight and a bias, and work out `y`. Choose numbers that no "
    "fault could hit by luck, and compare both results, with a little room for error.",
    why="A planted truth catches a fault only if the fault changes the answer. A bias of 0 hides "
    "a missing bias, equal numbers hide a swap, and an `x` that is already centred hides a "
    "forgotten conversion. Awkward, unrelated numbers make the best test.",
)
def is_sound(fit_line: Answer) -> bool:
    x = np.array([2.0, 3.0, 5.0, 11.0])
    weight, bias = fit_line(x, -1.7 * x + 23)
    return abs(weight + 1.7) < 0.01 and abs(bias - 23) < 0.01


def _plants(
    weight: float, bias: float, x: tuple[int, ...] = (1, 2, 6), room: tuple[float, ...] = (0.01,)
) -> Answer:
    def test(fit_line: Answer) -> bool:
        found = fit_line(np.array(x), weight * np.array(x) + bias)
        return bool(np.all(np.abs(np.subtract(found, (weight, bias))) <= room))

    return test


is_sound.mistake(
    "A routine with no bias got through. Would your planted line notice?", _plants(2, 0)
).mistake(
    "A routine that swaps the weight and the bias got through. Plant two different numbers.",
    _plants(2, 2),
).mistake(
    "A routine that centres `x` and forgets to convert back got through. Is your `x` centred "
    "already, or have you not checked the bias?",
    _plants(2, 5, x=(-1, 0, 1)),
).mistake(
    "A routine that leaves its weight in z-scores got through. Check the weight too, and plant "
    "one that is neither 1 nor −1.",
    _plants(2, 5, room=(np.inf, 0.01)),
).mistake(
    "You failed a sound descent for being a hair away. Allow an error of about 0.01.",
    _plants(2, 5, room=(1e-9,)),
).mistake("Every broken routine got through. Compare with what you planted.", lambda _: True)

DAY = 86_400_000


@exercise(
    "10.10",
    cases=[
        (1.7e12 + DAY * np.arange(6), np.arange(100.0, 151, 10)),
        (1.75e12 + DAY * np.array([0, 1, 3, 4]), np.array([31.0, 35, 41, 46])),
    ],
    rtol=1e-4,
    hint="Change something that shouldn't matter: when the clock was started. Beside times this "
    "large, how different does the column of ones look from a multiple of them?",
    why="The times agree in their first few digits and dwarf the ones, so `lstsq` judged one "
    "column redundant and, in effect, dropped the bias. Counting from the first reading makes "
    "the two columns plainly different, and the answer is 10 mm a day.",
)
def daily_growth(times: Array, heights: Array) -> float:
    A = np.column_stack([times - times[0], np.ones(len(times))])
    return np.linalg.lstsq(A, heights)[0][0] * 86_400_000


daily_growth.starts_with_bug(
    "The sunflower has all but stopped growing.", lambda t, h: DAY * (t @ h) / (t @ t)
)
daily_growth.mistake(
    "That is the growth in a millisecond. Convert it to a day.",
    lambda t, h: daily_growth.solve(t, h) / DAY,
).mistake(
    "The fit is right, but you have converted to days twice.",
    lambda t, h: daily_growth.solve(t, h) * DAY,
).mistake(
    "That counts the readings as one a day. Use their times: a day may have been missed.",
    lambda t, h: _solve(np.arange(len(h)), h)[0],
)

ADS = cu.load("advertising")


@exercise(
    "10.11",
    cases=[
        (ADS.iloc[:150], ADS.iloc[150:][["Radio", "TV"]]),
        (ADS.iloc[100:], ADS.iloc[:4][["TV", "Radio"]]),
    ],
    hint="Test the halves separately. Does the model beat the baseline on its own training rows? "
    "Then, does a plan's forecast depend on how its columns are arranged?",
    why="Sorting the budgets alone parted them from their sales, so the weights were nonsense. "
    "That hid the second fault: `.to_numpy()` drops the names, and the plans have Radio first. "
    "Keep the rows together, and pick columns by name.",
)
def forecast_sales(history: Table, plans: Table) -> Array:
    channels = ["TV", "Radio"]
    model = LinearRegression().fit(history[channels], history["Sales"])
    return model.predict(plans[channels])


def _sales(sort: bool, arrange: Callable[[Table], Table]) -> Answer:
    def predict(history: Table, plans: Table) -> Array:
        budgets = (history.sort_values("TV") if sort else history)[["TV", "Radio"]]
        return _with_ones(arrange(plans)) @ _solve(budgets, history["Sales"])

    return predict


forecast_sales.starts_with_bug("The forecasts are far off.", _sales(True, lambda plans: plans))
forecast_sales.mistake(
    "One fault is mended, although the forecasts look worse. The model is right now: keep that "
    "change, and look at what it is asked to predict from.",
    _sales(False, lambda plans: plans),
).mistake(
    "One fault is mended: the plans' columns are in order. Now check the model on its own "
    "training rows.",
    _sales(True, lambda plans: plans[["TV", "Radio"]]),
).mistake(
    "That works for plans with Radio first, and fails for those with TV first. Pick by name.",
    _sales(False, lambda plans: plans.iloc[:, ::-1]),
)
