"""Lesson 06's exercises: standard errors, intervals and p-values."""

import numpy as np
from scipy import stats

import course_utils as cu
from course_utils.exercises.exercise import Answer, exercise

radio = cu.load("advertising")["Radio"].to_numpy()


def simulate(x: np.ndarray, noise: float = 4) -> np.ndarray:
    """The lesson's `simulate`, for the solution below to call."""
    return 0.2 * x + 9 + np.random.default_rng(0).normal(0, noise, size=(10_000, len(x)))


def fit_lines(x: np.ndarray, tables: np.ndarray) -> np.ndarray:
    return np.polyfit(x, tables.T, 1)


def _wobble(markets: int, noise: float) -> np.ndarray:
    """The standard errors of the weight and the bias."""
    return fit_lines(radio[:markets], simulate(radio[:markets], noise)).std(axis=1)


@exercise(
    "6.1",
    rtol=0.04,  # Room for another seed, or for fewer reruns.
    hint="Simulate tables for those budgets, and fit a line to each. A standard error is the "
    "standard deviation of one of the two arrays that come back.",
    why="Any number that is worked out from a table has a standard error, and the recipe is "
    "always the same: rerun, recompute, and take the standard deviation. This firm's bias would "
    "typically be off by over 2,000 units, about a quarter of its true value.",
)
def bias_error() -> float:
    few = radio[:25]
    _, few_biases = fit_lines(few, simulate(few, noise=6))
    return few_biases.std()


bias_error.mistake(
    "That is the weight's standard error. The biases are the second array.",
    lambda: _wobble(25, 6)[0],
).mistake(
    "That is for the usual noise of 4. Pass `noise=6` to `simulate`.", lambda: _wobble(25, 4)[1]
).mistake(
    "That is for all 200 markets. This firm has only the first 25.", lambda: _wobble(200, 6)[1]
).mistake("That is the mean of the biases. We want their standard deviation.", lambda: 9).mistake(
    "That is the square of the standard error. Use `.std()`.", lambda: _wobble(25, 6)[1] ** 2
)


@exercise(
    "6.2",
    rtol=0.001,
    hint="By what factor must the error shrink? The number of markets is under a square root.",
    why="The error must be 3 times smaller, so √n must be 3 times larger, and n 9 times. "
    "Precision is expensive, and it is often cheaper to spread the budgets more widely.",
)
def markets_needed() -> float:
    shrink = 0.06 / 0.02
    return 50 * shrink**2


markets_needed.mistake(
    "Three times the markets would shrink the error by only √3, to 0.035.", lambda: 150
).mistake("That is how many more it needs. Give the total.", lambda: 400).mistake(
    "The root goes the other way: to triple √n, what must happen to n?", lambda: 50 * 3**0.5
).mistake("That is the factor. Multiply the trial's 50 markets by it.", lambda: 9)


@exercise(
    "6.3",
    cases=[(0.2, 0.02, 198, 0.95), (5.0, 2.0, 3, 0.9), (-1.5, 0.4, 10, 0.99), (3.0, 1.0, 25, 0.5)],
    hint="`ppf` takes the share of the curve that lies *below* the multiplier. If 95% is to be in "
    "the middle, how much is left over, and how much of that is on the low side?",
    why="An interval can miss on either side. `ppf(0.95)` leaves 5% above it and so, mirrored, "
    "another 5% below: a 90% interval. Half of what is left over belongs to each side. Counting "
    "in a simulation is how you catch a bug like this, since each interval looks fine alone.",
)
def colleague_interval(
    estimate: float, error: float, spare_rows: int, level: float
) -> tuple[float, float]:
    multiplier = stats.t.ppf(level + (1 - level) / 2, spare_rows)
    return estimate - multiplier * error, estimate + multiplier * error


def _interval_with(multiplier: Answer) -> Answer:
    def interval(estimate: float, error: float, spare: int, level: float) -> tuple[float, float]:
        margin = multiplier(level, spare) * error
        return estimate - margin, estimate + margin

    return interval


colleague_interval.starts_with_bug(
    "Its 95% intervals hold the truth 90% of the time.", _interval_with(stats.t.ppf)
).mistake(
    "That is right for 95%, but the function must work for any `level`.",
    _interval_with(lambda level, spare: stats.t.ppf(0.975, spare)),
).mistake(
    "Adding 0.025 is right only for 95%. Add half of whatever `level` leaves over.",
    _interval_with(lambda level, spare: stats.t.ppf(level + 0.025, spare)),
).mistake(
    "The ends are swapped: your multiplier is from the low side, so it is negative.",
    _interval_with(lambda level, spare: stats.t.ppf((1 - level) / 2, spare)),
).mistake(
    "That is the normal curve's multiplier, which is too small when there are few spare rows.",
    _interval_with(lambda level, spare: stats.norm.ppf((1 + level) / 2)),
)


@exercise(
    "6.4",
    cases=[(0.2, 0.02, 198, 0.25), (5.0, 2.0, 3, 1.0), (-1.5, 0.4, 10, -1.0), (3.0, 2.0, 8, 0.0)],
    hint="t counts the standard errors between the estimate and the value on trial. Until now "
    "that value was 0. A gap in either direction counts.",
    why="Zero is only the commonest claim. Radio's estimate is 2.3 standard errors below the "
    "agency's 0.25, for a p of 0.02. The 95% interval is just the set of claims whose p is above "
    "0.05, and 0.25 is outside it.",
)
def p_for_claim(estimate: float, error: float, spare_rows: int, claim: float) -> float:
    t = (estimate - claim) / error
    return 2 * stats.t.sf(abs(t), spare_rows)


p_for_claim.mistake(
    "That tests a weight of 0. Measure the gap from `claim`.",
    lambda estimate, error, spare, claim: 2 * stats.t.sf(abs(estimate / error), spare),
).mistake(
    "That is one tail. Luck could have pushed the estimate as far the other way.",
    lambda estimate, error, spare, claim: stats.t.sf(abs(estimate - claim) / error, spare),
).mistake(
    "That passes 1 when the estimate is below the claim. Drop the sign of t.",
    lambda estimate, error, spare, claim: 2 * stats.t.sf((estimate - claim) / error, spare),
).mistake(
    "That is t. Now turn it into the share of reruns that would be further out.",
    lambda estimate, error, spare, claim: (estimate - claim) / error,
)


@exercise(
    "6.5",
    hint="Build each interval, as the estimate ± 2 standard errors. Then ask where 50 falls. "
    "Whether 0 is inside is another question.",
    why="Posters (−6 to 14) and leaflets (12 to 28) are both surely below 50, although one is "
    "significant and the other is not. Cinema (−30 to 90) is not significant, yet may well pay: "
    "its trial was too small to say. Podcasts (30 to 110) need a larger trial too.",
)
def ruled_out() -> set[str]:
    trials = {"posters": (4, 5), "cinema": (30, 30), "leaflets": (20, 4), "podcasts": (70, 20)}
    return {name for name, (weight, error) in trials.items() if weight + 2 * error < 50}


ruled_out.mistake(
    "Those are the two that are not significant. But how high does cinema's interval reach? And "
    "how high does that of leaflets?",
    lambda: {"posters", "cinema"},
).mistake(
    "Those three have estimates below 50, but one of them has an interval that reaches past it.",
    lambda: {"posters", "cinema", "leaflets"},
).mistake(
    "Posters, yes. Another channel is clearly above 0, and just as clearly below 50.",
    lambda: {"posters"},
).mistake(
    "Leaflets, yes. Another channel's interval holds 0, but stops well short of 50.",
    lambda: {"leaflets"},
).mistake(
    "Those are the two that are significant, which compares them with 0. Compare with 50.",
    lambda: {"leaflets", "podcasts"},
).mistake(
    "Those two are still in doubt. Name the ones that are ruled out.",
    lambda: {"cinema", "podcasts"},
)


@exercise(
    "6.6",
    rtol=0.001,
    hint="Fit `body_mass_g` from `flipper_length_mm`, and ask the fit for an interval. Is the "
    "sling for the average of many penguins, or for one? And mind the level.",
    why="One bird brings its own noise, so this is a prediction interval, about 2,000 g wide. The "
    "interval for the mean is under 200 g wide, and most birds with this flipper fall outside it.",
)
def mass_range() -> tuple[float, float]:
    penguin_fit = cu.regress("body_mass_g ~ flipper_length_mm", cu.load("penguins"))
    row = penguin_fit.interval({"flipper_length_mm": 215}, kind="prediction", level=0.99).iloc[0]
    return row["lower"], row["upper"]


def _mass_range(kind: str, level: float) -> tuple[float, ...]:
    fit = cu.regress("body_mass_g ~ flipper_length_mm", cu.load("penguins"))
    return tuple(fit.interval({"flipper_length_mm": 215}, kind, level).iloc[0, 1:])


mass_range.mistake(
    "That is the range for the mean of all such penguins. The vet is weighing one.",
    lambda: _mass_range("mean", 0.99),
).mistake(
    "The right kind of interval, but at 95%. Pass `level=0.99`.",
    lambda: _mass_range("prediction", 0.95),
).mistake(
    "That is the 95% interval for a mean. The vet is weighing one bird, and wants 99%.",
    lambda: _mass_range("mean", 0.95),
)


@exercise(
    "6.7",
    cases=[
        (radio[:size], np.random.default_rng(0).integers(size, size=(1000, size)))
        for size in (12, 40)
    ],
    rtol=0.001,  # Room for dividing by 999, as `ddof=1` does.
    hint="`values[picks]` has one resampled table in each row. Take each row's median, and then "
    "see how much those vary.",
    why="The recipe never asks what the number is. A median has no simple formula for its "
    "standard error, and the bootstrap needs none.",
)
def median_error(values: np.ndarray, picks: np.ndarray) -> float:
    medians = np.median(values[picks], axis=1)
    return medians.std()


median_error.mistake(
    "Those medians run down the columns, across different tables. A table is a row: `axis=1`.",
    lambda values, picks: np.median(values[picks], axis=0).std(),
).mistake(
    "That is the standard error of the mean. Use `np.median`.",
    lambda values, picks: values[picks].mean(axis=1).std(),
).mistake(
    "That is 0, as you have one median of everything. Take one for each row, with `axis=1`.",
    lambda values, picks: 0.0,
).mistake(
    "The medians' standard deviation is the standard error already. Don't divide by √n.",
    lambda values, picks: np.median(values[picks], axis=1).std() / len(values) ** 0.5,
)


@exercise(
    "6.8",
    cases=[(0.5, 23, 2), (0.9, 12, 5), (0.1, 200, 20)],
    hint="Call the baseline's squared error 1. Then R² is the part removed, and the rest is left. "
    "Share out each part, as the lesson did.",
    why="The baseline's squared error cancels, so F needs only R² and the two counts. An R² of "
    "0.1 from 20 features and 200 rows gives an F of about 1: just what junk would earn.",
)
def f_from_r_squared(r_squared: float, rows: int, features: int) -> float:
    spare_rows = rows - features - 1
    return (r_squared / features) / ((1 - r_squared) / spare_rows)


f_from_r_squared.mistake(
    "The bias uses up a row too, so there is one spare row fewer.",
    lambda r2, n, k: (r2 / k) / ((1 - r2) / (n - k)),
).mistake(
    "Share what is left among the spare rows, and not among all the rows.",
    lambda r2, n, k: (r2 / k) / ((1 - r2) / n),
).mistake(
    "That is removed over left. First divide the one by the features, the other by the spare rows.",
    lambda r2, n, k: r2 / (1 - r2),
)
