"""Lesson 07's exercises: the shape of a model, and whether to trust it."""

import numpy as np
import pandas as pd

import course_utils as cu
from course_utils.exercises.exercise import exercise

# Each case is x, y.
TABLES = [
    (np.array([1.0, 2.0, 3.0, 4.0, 10.0]), np.array([2.0, 4.5, 5.5, 8.0, 3.0])),
    (np.array([5.0, 1.0, 8.0, 3.0, 9.0, 4.0]), np.array([7.0, 3.0, 16.0, 4.0, 9.0, 6.5])),
]


@exercise(
    "7.1",
    atol=0.06,
    hint="Fit the line and take its residuals. A comparison such as `ads['TV'] < 20` picks out "
    "the markets to average.",
    why="It is positive, so the line is too high there, by about 1,400 units on average. Over all "
    "the markets the residuals average zero, and a sound line would do so in every stretch.",
)
def small_budget_residual() -> float:
    ads = cu.load("advertising")
    residuals = cu.regress("Sales ~ TV", ads).residuals(ads)
    return residuals[ads["TV"] < 20].mean()


def _tv_residuals(formula: str) -> pd.Series:
    ads = cu.load("advertising")
    return cu.regress(formula, ads).residuals(ads)[ads["TV"] < 20]


small_budget_residual.mistake(
    "That is actual minus prediction. We subtract the other way round.",
    lambda: -small_budget_residual.solve(),
).mistake(
    "Over all 200 markets the residuals average zero. Keep only those with TV below 20.", lambda: 0
).mistake(
    "Those are the residuals of `plain`, which also uses Radio. Fit Sales ~ TV.",
    lambda: _tv_residuals("Sales ~ TV + Radio").mean(),
)


@exercise(
    "7.2",
    rtol=0.012,
    hint="Radio appears in two terms. When it rises by 1, how much does each of them rise, in a "
    "market where TV is 200?",
    why="Radio's slope is its own weight plus the product's weight times TV: 0.0289 + 0.00109 × "
    "200. Its own weight, 29 units, is the answer only for a market with no TV at all.",
)
def radio_units() -> float:
    weights = cu.regress("Sales ~ TV * Radio", cu.load("advertising")).coefficients
    return 1000 * (weights["Radio"] + weights["TV:Radio"] * 200)


radio_units.mistake(
    "That is Radio's own weight, which is its slope where TV is 0. Add the product's part.",
    lambda: 28.86,
).mistake("That is the product's part alone. Add Radio's own weight.", lambda: 217.3).mistake(
    "You started from TV's own weight. It is Radio that rises here.", lambda: 236.4
).mistake("Right in thousands. Give it in units.", lambda: 0.2462)


@exercise(
    "7.3",
    rtol=0.012,
    hint="Predict twice for each market, before and after, and subtract. A budget of $25,000 goes "
    "in as 25.",
    why="The same $10,000 goes with nearly three times as many units in the market that spends "
    "little. A straight line would have given the two markets the same answer.",
)
def tv_gains() -> tuple[float, float]:
    curved = cu.regress("Sales ~ sqrt(TV) * Radio", cu.load("advertising"))
    sold = 1000 * curved.predict({"TV": [25, 35, 225, 235], "Radio": 20})
    return sold[1] - sold[0], sold[3] - sold[2]


tv_gains.mistake(
    "Two equal gains come from a straight line. Use `curved`.", lambda: (408.3, 408.3)
).mistake(
    "You left out the product's part: with Radio at 20, it also grows with √TV.",
    lambda: (401.6, 144.5),
).mistake(
    "Right in thousands. Give them in units.", lambda: tuple(np.array(tv_gains.solve()) / 1e3)
)


@exercise(
    "7.4",
    cases=[(0.2, 1), (0.2, 4), (-0.5, 3), (0.01, 2)],
    rtol=1e-4,
    hint="Each extra unit multiplies the target by the same factor. What does that come to after "
    "several units?",
    why="Steps add up on the log scale, so they multiply on the real one. Multiply the weight by "
    "the units first, and undo the log last. Percentages can't be added: two falls of 50% leave a "
    "quarter, and not nothing.",
)
def percent_change(weight: float, units: float) -> float:
    return 100 * (np.exp(weight * units) - 1)


percent_change.starts_with_bug(
    "It can report a fall of more than 100%.", lambda w, units: 100 * (np.exp(w) - 1) * units
).mistake(
    "That is the shortcut, which holds only for small changes. Undo the log with `np.exp`.",
    lambda w, units: 100 * w * units,
).mistake(
    "That is the new value as a percentage of the old. The change is 100 less.",
    lambda w, units: 100 * np.exp(w * units),
).mistake("That is the change as a share. Multiply by 100.", lambda w, units: np.exp(w * units) - 1)


@exercise(
    "7.5",
    atol=1.5,
    hint="The predictions can't change. What does the model predict for a Gentoo, and how far "
    "from that is each of the others?",
    why="The bias is now the Gentoo mean, and each weight is a step down from it. Chinstrap's "
    "step went from tiny to huge with no change in the model: it answers another comparison.",
)
def from_gentoo() -> tuple[float, float, float]:
    means = cu.load("penguins").dropna().groupby("species")["body_mass_g"].mean()
    return means["Gentoo"], means["Adelie"] - means["Gentoo"], means["Chinstrap"] - means["Gentoo"]


from_gentoo.mistake(
    "Those are the three means. A weight is a difference from the baseline.",
    lambda: (5092.4, 3706.2, 3733.1),
).mistake(
    "The other two are lighter than Gentoos, so their steps are negative.",
    lambda: (5092.4, 1386.3, 1359.3),
).mistake(
    "Chinstrap's step is still measured from Adelie. Measure it from Gentoo.",
    lambda: (5092.4, -1386.3, 26.9),
)


@exercise(
    "7.6",
    cases=TABLES,
    hint="Loop over the positions. For each, delete that position from both x and y, and fit "
    "again. `np.polyfit(x, y, 1)[0]` is the weight.",
    why="If one of these weights is far from the rest, the answer rests on the row that it left "
    "out. The range of the list is an honest thing to show a reader.",
)
def weights_without_each(x: np.ndarray, y: np.ndarray) -> list[float]:
    return [np.polyfit(np.delete(x, i), np.delete(y, i), 1)[0] for i in range(len(x))]


weights_without_each.mistake(
    "Every fit used all the rows. `np.delete` returns a new array: fit to that.",
    lambda x, y: np.full(len(x), np.polyfit(x, y, 1)[0]),
).mistake(
    "Those are the biases. The weight comes first in `polyfit`'s answer.",
    lambda x, y: [np.polyfit(np.delete(x, i), np.delete(y, i), 1)[1] for i in range(len(x))],
).mistake(
    "Those are the changes in the weight. Return the weights themselves.",
    lambda x, y: weights_without_each.solve(x, y) - np.polyfit(x, y, 1)[0],
)


@exercise(
    "7.7",
    hint="In the cloud of reruns, one weight is too high whenever the other is too low. In which "
    "of the four do those two errors cancel?",
    why="The table has seen the two budgets rise together many times, so it can answer a and d. "
    "It has hardly seen them differ, which is what b and c ask about.",
)
def answerable() -> set[str]:
    return {"a", "d"}


answerable.mistake("That one is safe, and so is one more.", lambda: {"a"}).mistake(
    "That one is safe, and so is another.", lambda: {"d"}
).mistake(
    "c is a prediction, but for a market unlike any in the table: the errors no longer cancel.",
    lambda: {"a", "c", "d"},
).mistake("Those are the two that it can't answer.", lambda: {"b", "c"})


def _error_from(x: np.ndarray, noise: np.ndarray) -> float:
    return np.sqrt(np.sum((x - x.mean()) ** 2 * noise**2)) / np.sum((x - x.mean()) ** 2)


@exercise(
    "7.8",
    cases=[(x, np.abs(y - 5) + 1) for x, y in TABLES],
    hint="It is `robust_error` with nothing to estimate: each row's true noise takes the place of "
    "its enlarged residual.",
    why="This is what a robust error tries to estimate. Noise in the middle of the range hardly "
    "counts, since its pull is near zero. If the noisy rows are all there, the classical error "
    "is too large, and not too small.",
)
def true_error(x: np.ndarray, noise: np.ndarray) -> float:
    gaps = x - x.mean()
    pulls = gaps / np.sum(gaps**2)
    return np.sqrt(np.sum((pulls * noise) ** 2))


true_error.mistake(
    "That is the squared error. Take its square root.", lambda x, noise: _error_from(x, noise) ** 2
).mistake(
    "The true noise needs no enlarging. Dividing by 1 − leverage is only for residuals.",
    lambda x, noise: _error_from(x, noise / (1 - (1 + (x - x.mean()) ** 2 / x.var()) / len(x))),
).mistake(
    "That gives every row the same noise. Multiply each row's own noise by its own pull.",
    lambda x, noise: _error_from(x, np.sqrt(np.mean(noise**2))),
)


@exercise(
    "7.9",
    rtol=0.01,  # 5.0 is a fair rounding.
    hint="Predict Unemployed from the other two features. The target, Employed, plays no part.",
    why="Unemployed has a correlation of under 0.7 with each of the others, yet together they "
    "predict it well. A table of correlations looks at pairs, so it can miss what a VIF finds.",
)
def unemployed_vif() -> float:
    longley = cu.load("longley")
    return 1 / (1 - cu.regress("Unemployed ~ GNP + Population", longley).r_squared)


def _longley_vif(formula: str) -> float:
    return 1 / (1 - cu.regress(formula, cu.load("longley")).r_squared)


unemployed_vif.mistake(
    "That is the R². The VIF is 1 / (1 − R²).", lambda: 1 - 1 / unemployed_vif.solve()
).mistake(
    "That is how much the standard error grows. The VIF is its square.",
    lambda: unemployed_vif.solve() ** 0.5,
).mistake(
    "That used the model's own R². Put Unemployed on the left of the ~, and leave Employed out.",
    lambda: _longley_vif("Employed ~ GNP + Population + Unemployed"),
)
