"""Lesson 01's exercises: a line, its cost, and gradient descent."""

import numpy as np

import course_utils as cu
from course_utils.exercises.exercise import Answer, exercise

# Each case is x, y, weight, bias.
LINES = [
    (np.array([1.0, 2.0, 3.0]), np.array([4.0, 3.0, 9.0]), 2.0, 1.0),
    (np.array([10.0, 20.0, 35.0, 40.0]), np.array([9.0, 16.0, 12.0, 22.0]), 0.5, 2.0),
    (np.array([0.0, 4.0]), np.array([3.0, -1.0]), -0.25, 1.5),
]


def cost(x: np.ndarray, y: np.ndarray, weight: float, bias: float) -> float:
    return np.mean((weight * x + bias - y) ** 2) / 2


@exercise(
    "1.1",
    hint="Predict first: weight times budget, plus bias. The line counts in thousands.",
    why="The line predicts 0.4 × 25 + 5 = 15 thousand units, and the market sold 18 thousand. "
    "The residual is negative because the prediction was too low.",
)
def new_residual() -> float:
    prediction = 0.4 * 25 + 5
    return prediction - 18


new_residual.mistake("That is actual minus prediction. We subtract the other way round.", lambda: 3)
new_residual.mistake("That is the prediction. Now compare it with what was sold.", lambda: 15)
new_residual.mistake("The bias is missing from your prediction.", lambda: -8)
new_residual.mistake("Right in units, but the line counts in thousands of units.", lambda: -3000)
new_residual.mistake(
    "The line counts in thousands: a budget of $25,000 goes in as 25.", lambda: 10_005 - 18_000
)


@exercise(
    "1.2",
    cases=LINES,
    hint="Get every residual, drop each one's sign, and only then take the mean.",
    why="Dropping the signs before averaging stops the misses from cancelling. Unlike J, this "
    "score is in the target's own units, and a miss twice as large counts only twice as much.",
)
def mean_miss(x: np.ndarray, y: np.ndarray, weight: float, bias: float) -> float:
    residuals = weight * x + bias - y
    return np.mean(np.abs(residuals))


mean_miss.mistake(
    "Your misses still have their signs, so they cancel. Use `np.abs` on them.",
    lambda x, y, w, b: np.mean(w * x + b - y),
).mistake(
    "You dropped the sign after averaging, when the misses had already cancelled. Drop it first.",
    lambda x, y, w, b: abs(np.mean(w * x + b - y)),
).mistake(
    "That is the total miss. Divide by the number of markets.",
    lambda x, y, w, b: np.sum(np.abs(w * x + b - y)),
).mistake(
    "That is half the mean miss. The ½ belongs to J alone.",
    lambda x, y, w, b: np.mean(np.abs(w * x + b - y)) / 2,
).mistake("That is J, which squares each miss. Here we want each miss's plain size.", cost)


@exercise(
    "1.3",
    cases=LINES,
    atol=0.01,
    rtol=1e-3,
    hint="Call `cost` twice, with the same weight both times. How much did it change, for each "
    "unit that the bias changed?",
    why="A slope is the change in cost divided by the change that caused it. Holding the weight "
    "still means that all of the change is the bias's doing.",
)
def measure_bias_slope(x: np.ndarray, y: np.ndarray, weight: float, bias: float) -> float:
    nudge = 0.000001
    change = cost(x, y, weight, bias + nudge) - cost(x, y, weight, bias)
    return change / nudge


measure_bias_slope.mistake(
    "That is the slope for the weight. Nudge the bias, and leave the weight alone.",
    lambda x, y, w, b: np.mean((w * x + b - y) * x),
).mistake(
    "You nudged both numbers, so their two slopes are mixed together. Nudge only the bias.",
    lambda x, y, w, b: np.mean((w * x + b - y) * (x + 1)),
).mistake(
    "That is nearly zero. A tiny nudge makes a tiny change: divide the change by the nudge.",
    lambda x, y, w, b: 0.0,
).mistake(
    "The sign is reversed. The change is the cost after the nudge minus the cost before it.",
    lambda x, y, w, b: -np.mean(w * x + b - y),
)


@exercise(
    "1.4",
    hint="Find the two residuals. Multiply each by its own budget, and average: that is the "
    "weight's slope. Then step against it.",
    why="Both predictions are too low, so the slope is negative, −20, and subtracting 0.001 times "
    "it raises the weight. The second market misses by half as much, yet pulls as hard, because "
    "its budget is twice as large.",
)
def next_weight() -> float:
    residuals = [0.5 * 10 + 1 - 8, 0.5 * 20 + 1 - 12]
    slope = (residuals[0] * 10 + residuals[1] * 20) / 2
    return 0.5 - 0.001 * slope


next_weight.mistake(
    "That step went uphill. Both predictions are too low, so the weight should rise.", lambda: 0.48
).mistake(
    "You used twice the expected gradient. Average over the two markets, and remember that J "
    "has a ½, which cancels the 2.",
    lambda: 0.54,
).mistake(
    "That used the bias's slope. For the weight, multiply each residual by its budget.",
    lambda: 0.5015,
).mistake("That is the slope. Now use it to take a step from 0.5.", lambda: -20)


@exercise(
    "1.5",
    cases=[(*line, rate) for line, rate in zip(LINES, (0.1, 0.001, 0.05), strict=True)],
    hint="Suppose every prediction is too high. What sign do this code's residuals have, and "
    "which way does the bias then move?",
    why="The residuals were actual minus prediction, which flips both slopes, so each step went "
    "uphill. Flipping the residuals mends it, and so does adding the steps in place of "
    "subtracting them. Tutorials use both conventions, and mixing two of them is a common bug.",
)
def colleague_step(
    x: np.ndarray, y: np.ndarray, weight: float, bias: float, learning_rate: float
) -> tuple[float, float]:
    residuals = (weight * x + bias) - y
    new_weight = weight - learning_rate * np.mean(residuals * x)
    new_bias = bias - learning_rate * np.mean(residuals)
    return new_weight, new_bias


def _step_with_signs(weight_sign: int, bias_sign: int) -> Answer:
    def step(x: np.ndarray, y: np.ndarray, w: float, b: float, rate: float) -> tuple[float, float]:
        residuals = w * x + b - y
        return (
            w + weight_sign * rate * np.mean(residuals * x),
            b + bias_sign * rate * np.mean(residuals),
        )

    return step


colleague_step.starts_with_bug("Each step raises the cost.", _step_with_signs(1, 1))
colleague_step.mistake(
    "The weight now goes downhill, but the bias doesn't.", _step_with_signs(-1, 1)
)
colleague_step.mistake(
    "The bias now goes downhill, but the weight doesn't.", _step_with_signs(1, -1)
)


def train(x: np.ndarray, y: np.ndarray, learning_rate: float, steps: int) -> np.ndarray:
    """The lesson's `train`, for the solution below to call."""
    path = [(0.0, 0.0)]
    for _ in range(steps):
        path.append(colleague_step.solve(x, y, *path[-1], learning_rate))
    return np.array(path)


@exercise(
    "1.6",
    rtol=0.006,  # 0.055 is a fair rounding.
    otherwise="Has the descent finished? Double the steps, and see whether the answer moves.",
    hint="Pass the Newspaper column to `train`. If you get nan, the steps are too long: halve the "
    "rate. Then double the steps until the answer stops changing.",
    why="Newspaper budgets are larger than radio's, so the bowl is steeper and 0.002 overshoots. "
    "At 0.001 the descent settles. Another $1,000 of newspaper goes with about 55 more units, "
    "against radio's 202. Lesson 02 has a surprise about those 55.",
)
def newspaper_line() -> tuple[float, float]:
    ads = cu.load("advertising")
    newspaper, sales = ads["Newspaper"].to_numpy(), ads["Sales"].to_numpy()
    weight, bias = train(newspaper, sales, learning_rate=0.001, steps=30_000)[-1]
    return weight, bias


newspaper_line.mistake(
    "The descent exploded: its steps are too long for this column. Try a smaller learning rate.",
    lambda: (np.nan, np.nan),
).mistake("That is Radio's line. Train on the Newspaper column.", lambda: (0.2025, 9.312)).mistake(
    "The two are swapped: give the weight first.", lambda: (12.351, 0.05469)
)


@exercise(
    "1.7",
    cases=LINES,
    hint="Only the first link of the chain changes. When the weight rises by 1, how much does "
    "weight × √x + bias rise?",
    why="The prediction now moves √x times as fast as the weight, so √x takes the place of x. "
    "The model is a curve in x, yet descent is unchanged: lesson 07 fits curves this way.",
)
def curved_weight_slope(x: np.ndarray, y: np.ndarray, weight: float, bias: float) -> float:
    residuals = weight * np.sqrt(x) + bias - y
    return np.mean(residuals * np.sqrt(x))


curved_weight_slope.mistake(
    "The residuals are right, but the first link is no longer x. What multiplies the weight now?",
    lambda x, y, w, b: np.mean((w * np.sqrt(x) + b - y) * x),
).mistake(
    "The first link is right, but the residuals are still the straight line's.",
    lambda x, y, w, b: np.mean((w * x + b - y) * np.sqrt(x)),
).mistake(
    "That is twice the expected gradient: J has a ½, which cancels the 2 from the square.",
    lambda x, y, w, b: 2 * np.mean((w * np.sqrt(x) + b - y) * np.sqrt(x)),
)


@exercise(
    "1.8",
    cases=[line[:2] for line in LINES],
    hint="With no bias, the weight's slope is the mean of (weight × x − y) × x. Set that to zero, "
    "and get the weight on its own.",
    why="The slope is weight × mean(x²) − mean(x y), which is zero at this weight. It is the "
    "formula with a bias, but measured from 0 in place of the means.",
)
def best_weight_through_zero(x: np.ndarray, y: np.ndarray) -> float:
    return np.mean(x * y) / np.mean(x * x)


best_weight_through_zero.mistake(
    "That is the best weight when there is a bias. With none, nothing is measured from the means.",
    lambda x, y: np.cov(x, y)[0, 1] / np.var(x, ddof=1),
).mistake(
    "That makes the residuals average zero, which was the bias's condition. The weight's "
    "condition multiplies each residual by x.",
    lambda x, y: np.mean(y) / np.mean(x),
)
