"""Lesson 02's exercises: several features, their shapes, and how to score a fit."""

import numpy as np

import course_utils as cu
from course_utils.exercises.exercise import exercise

_random = np.random.default_rng(2)
TABLES = [
    (_random.integers(1, 20, (n, p)).astype(float), _random.integers(1, 30, n).astype(float))
    for n, p in ((6, 1), (9, 2), (14, 3))
]


def solve(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
    """The lesson's `solve`, for the solutions below to call."""
    A = np.column_stack([X, np.ones(len(X))])
    numbers = np.linalg.lstsq(A, y)[0]
    return numbers[:-1], numbers[-1]


def rmse(predictions: np.ndarray, y: np.ndarray) -> float:
    """The lesson's `rmse`."""
    return np.sqrt(np.mean((predictions - y) ** 2))


@exercise(
    "2.1",
    hint="Build a matrix with a row for each plan, and its columns in the order of the weights: "
    "TV, Radio, Newspaper. A channel that isn't used still needs its 0.",
    why="A matrix of shape (2, 3) times weights of shape (3,) gives shape (2,): a prediction for "
    "each plan. `@` knows nothing of names, so the columns have to be in the weights' order.",
)
def plan_sales() -> np.ndarray:
    plans = np.array([[100, 20, 0], [60, 10, 50]])
    return plans @ np.array([0.04, 0.2, 0.05]) + 2


plan_sales.mistake("The bias is missing. Add it after the `@`.", lambda: [8, 6.9]).mistake(
    "The second row is in the order of the sentence. The weights are in the order TV, Radio, "
    "Newspaper, and the columns must be too.",
    lambda: [10, 9],
).mistake(
    "Those are the separate products: `*` multiplies, but doesn't add them up. Use `@`.",
    lambda: np.array([[100, 20, 0], [60, 10, 50]]) * [0.04, 0.2, 0.05] + 2,
).mistake(
    "The rule counts in thousands: a budget of $100,000 goes in as 100.", lambda: [8002, 6902]
)


@exercise(
    "2.2",
    cases=[
        (np.array([[1.0, 2], [3, 1], [5, 4]]), np.array([4.0, 9, 13]), np.array([1.0, 2]), 0.5),
        (np.array([[2.0, 0], [1, 6]]), np.array([3.0, 14]), np.array([0.5, 3]), 1.0),
    ],
    hint="Print the shapes of `predictions`, `y` and `misses` inside the function. How many "
    "misses should there be?",
    why="A column of weights gave a column of predictions, shape (n, 1). Subtracting y, shape "
    "(n,), then compared every market's prediction with every market's sales. Keeping both flat "
    "mends it, and so does making both into columns.",
)
def worst_miss(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> float:
    predictions = X @ w + b
    misses = np.abs(predictions - y)
    return misses.max()


worst_miss.starts_with_bug(
    "It reports a miss larger than any market's.",
    lambda X, y, w, b: np.abs((X @ w + b)[:, None] - y).max(),
).mistake(
    "The shapes are mended, but a miss can be large in either direction. Keep `np.abs`.",
    lambda X, y, w, b: (X @ w + b - y).max(),
).mistake(
    "The shapes are mended, but the bias has gone missing.",
    lambda X, y, w, b: np.abs(X @ w - y).max(),
)


@exercise(
    "2.3",
    rtol=0.025,
    hint="Two budgets change, one up and one down, each by 10. Multiply each change by its own "
    "weight, and add. Then turn thousands of units into units.",
    why="Radio adds about 1,885 units and TV takes away about 458. The bias and Newspaper's part "
    "are the same before and after, so you didn't need to know the market's budgets. That is an "
    "assumption of this model, which lesson 07 puts to the test.",
)
def extra_units() -> float:
    weights = cu.regress("Sales ~ TV + Radio + Newspaper", cu.load("advertising")).coefficients
    return 1000 * (10 * weights["Radio"] - 10 * weights["TV"])


extra_units.mistake(
    "That is what radio gains. The money came out of TV, which loses something.", lambda: 1885
).mistake("TV's budget goes down, so its part is subtracted.", lambda: 2343).mistake(
    "That is in thousands of units. Give it in units.", lambda: 1.428
).mistake("That is for moving $1,000. The market moves ten times as much.", lambda: 142.8).mistake(
    "The bias is in the prediction both before and after, so it is no part of the change.",
    lambda: 4367,
)


@exercise(
    "2.4",
    rtol=0.02,
    hint="Fit two formulas with `tip` on the left: one with `size` alone, and one that has "
    '`total_bill` too. From each, take `.coefficients["size"]`.',
    why="Another diner goes with 71 cents more tip, but only 19 cents more on the same bill. "
    "Larger parties run up larger bills, so most of the 71 cents comes by way of the bill. Both "
    "numbers are right, for different questions.",
)
def size_weights() -> tuple[float, float]:
    tips = cu.load("tips")
    alone = cu.regress("tip ~ size", tips)
    together = cu.regress("tip ~ size + total_bill", tips)
    return alone.coefficients["size"], together.coefficients["size"]


size_weights.mistake(
    "The two are swapped: give the weight of size alone first.", lambda: (0.1926, 0.7118)
).mistake(
    "The second is the bill's weight. Pick the coefficient by its name, `size`.",
    lambda: (0.7118, 0.0927),
).mistake(
    "The second is from a fit of the bill alone. To hold the bill fixed, put both in one formula.",
    lambda: (0.7118, 0.1050),
).mistake(
    "Those are the intercepts, which come first. Pick the coefficient by its name, `size`.",
    lambda: (1.1691, 0.6689),
)


@exercise(
    "2.5",
    atol=0.005,
    hint="Find the model's MSE, and the MSE of guessing the mean of the three actual sales. "
    "Don't be put off by the sign of the result.",
    why="The model's MSE is 16 and the baseline's is 10.67, so R² is −0.5. Despite its name, R² "
    "can be negative: it means worse than guessing the mean. These predictions have a correlation "
    "of 1 with the sales, which shows that correlation is no measure of accuracy.",
)
def small_r_squared() -> float:
    sold, predicted = np.array([10, 14, 18]), np.array([14, 18, 22])
    return 1 - np.mean((predicted - sold) ** 2) / np.mean((sold.mean() - sold) ** 2)


small_r_squared.mistake(
    "That is the model's error as a share of the baseline's. R² is 1 minus that.", lambda: 1.5
).mistake(
    "You compared the two RMSEs. R² compares the squared errors.", lambda: 1 - 1.5**0.5
).mistake("The fraction is upside down: the model's error goes on top.", lambda: 1 / 3).mistake(
    "The predictions do rise in step with the sales, but 1 means no misses, and each misses by 4.",
    lambda: 1,
).mistake("Check the sign. Does this model do better than guessing the mean?", lambda: 0.5)


@exercise(
    "2.6",
    cases=[(X, y, n_train) for (X, y), n_train in zip(TABLES, (4, 6, 9), strict=True)],
    hint="`X[:n_train]` is the first rows and `X[n_train:]` is the rest, and the same goes for "
    "`y`. Give `solve` the first part, and `rmse` the second.",
    why="The weights come from the first rows alone, so the rest are as new to them as next "
    "year's markets. Splitting by position is fair only if the rows are in no special order: a "
    "table that is sorted by size needs shuffling first.",
)
def held_out_rmse(X: np.ndarray, y: np.ndarray, n_train: int) -> float:
    w, b = solve(X[:n_train], y[:n_train])
    return rmse(X[n_train:] @ w + b, y[n_train:])


def _score(X: np.ndarray, y: np.ndarray, fitted: slice, scored: slice) -> float:
    w, b = solve(X[fitted], y[fitted])
    return rmse(X[scored] @ w + b, y[scored])


held_out_rmse.mistake(
    "You fitted on every row, so the model had already seen its test. Fit on the first rows only.",
    lambda X, y, n: _score(X, y, slice(None), slice(n, None)),
).mistake(
    "That is the score on the training rows. Score the rows that were left out.",
    lambda X, y, n: _score(X, y, slice(n), slice(n)),
).mistake(
    "You fitted on the test rows, and scored the same rows. The weights come from the first rows.",
    lambda X, y, n: _score(X, y, slice(n, None), slice(n, None)),
).mistake(
    "The fit is right, but you scored every row. Score only those that were left out.",
    lambda X, y, n: _score(X, y, slice(n), slice(None)),
).mistake(
    "That is the MSE. Take its square root.",
    lambda X, y, n: _score(X, y, slice(n), slice(n, None)) ** 2,
)


@exercise(
    "2.7",
    hint="For TV, multiply each market's TV budget by that market's residual, and average. Then "
    "do the same for Radio.",
    why="TV's slope is (10 × 1 + 30 × −2) / 2 and Radio's is (6 × 1 + 2 × −2) / 2. The same "
    "residuals give TV a slope 25 times the size, mostly because its budgets are larger numbers. "
    "One learning rate has to serve both.",
)
def two_slopes() -> np.ndarray:
    budgets, residuals = np.array([[10, 6], [30, 2]]), np.array([1, -2])
    return budgets.T @ residuals / 2


two_slopes.mistake(
    "You went along each market's row. A slope goes down a channel's column: that is the `.T`.",
    lambda: [-1, 13],
).mistake("Those are sums. Divide by the number of markets.", lambda: [-50, 2]).mistake(
    "The two are swapped: give TV's first.", lambda: [1, -25]
).mistake("Those point downhill. A slope points uphill, and we step against it.", lambda: [25, -1])


@exercise(
    "2.8",
    cases=[
        (np.column_stack([X, np.ones(len(y))]), y, 1 + np.arange(len(y)) % 4) for X, y in TABLES
    ],
    hint="Each row's residual now counts several times, so the condition is that "
    "`A.T @ (counts * residuals)` is zero. `A.T * counts` scales each market's column of `A.T`.",
    why="The counts enter once on each side of the equations. This is weighted least squares, and "
    "the counts needn't be whole: it is also how you give more say to rows that you trust more.",
)
def solve_with_counts(A: np.ndarray, y: np.ndarray, counts: np.ndarray) -> np.ndarray:
    counted = A.T * counts
    return np.linalg.solve(counted @ A, counted @ y)


solve_with_counts.mistake(
    "That counts every row once. Bring in `counts`.", lambda A, y, c: np.linalg.lstsq(A, y)[0]
).mistake(
    "The counts are on the right of your equations only. They belong on the left too.",
    lambda A, y, c: np.linalg.solve(A.T @ A, A.T @ (c * y)),
).mistake(
    "The counts are on the left of your equations only. They belong on the right too.",
    lambda A, y, c: np.linalg.solve(A.T * c @ A, A.T @ y),
).mistake(
    "Multiplying the rows by their counts squares the counts, along with the residuals.",
    lambda A, y, c: np.linalg.lstsq(A * c[:, None], y * c)[0],
)


@exercise(
    "2.9",
    atol=0.011,
    hint="The velocity starts at 0. At each step, keep 0.9 of it and add the new slope. Then move "
    "the weight against the velocity, times the rate.",
    why="The velocities are 10, −1 and 9.1. The second slope all but cancels the first, so the "
    "step back is a tenth as long as plain descent's. Three slopes of 10 would have given "
    "velocities of 10, 19 and 27.1.",
)
def momentum_weight() -> float:
    weight, velocity = 0.0, 0.0
    for slope in [10, -10, 10]:
        velocity = 0.9 * velocity + slope
        weight = weight - 0.1 * velocity
    return weight


momentum_weight.mistake(
    "That is plain descent. Step by the velocity, which remembers earlier slopes.", lambda: -1
).mistake("That is the last velocity. Where have the steps taken the weight?", lambda: 9.1).mistake(
    "That is the third step alone. Add up all three.", lambda: -0.91
).mistake("Those steps went with the velocity. Subtract them.", lambda: 1.81)


@exercise(
    "2.10",
    rtol=1e-3,
    hint="After one step, the corrected mean is the slope itself, and the corrected mean square "
    "is its square. What is a number divided by the root of its own square?",
    why="A slope divided by its own size is 1 or −1, so each number moves by exactly the learning "
    "rate, against its slope. One slope was 500 times the size of the other, and it made no "
    "difference.",
)
def after_adam() -> np.ndarray:
    slopes = np.array([-2000, 4])
    return np.array([0.5, 3]) - 0.01 * slopes / np.sqrt(slopes**2)


after_adam.mistake(
    "That is plain descent. Adam divides each slope by its typical size.", lambda: [20.5, 2.96]
).mistake(
    "You left out the correction for starting the two averages at zero.", lambda: [0.5316, 2.9684]
).mistake("Both went uphill. Step against the slopes.", lambda: [0.49, 3.01]).mistake(
    "Those are the two moves. Add them to where the numbers started.", lambda: [0.01, -0.01]
)
