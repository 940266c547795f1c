"""Lesson 03's exercises: the learning rate's limit, z-scores, and an honest test."""

import numpy as np

import course_utils as cu
from course_utils.exercises.exercise import Answer, exercise


@exercise(
    "3.1",
    atol=0.006,
    hint="Square each x and average the squares: that is the steepness. The factor is 1 minus "
    "the rate times the steepness, and every step multiplies the gap by it.",
    why="The steepness is (1 + 9) / 2 = 5, so the factor is 1 − 0.3 × 5 = −0.5. The gap goes 8, "
    "−4, 2, −1. Every step overshoots, yet the descent converges, because each lands nearer.",
)
def gap_after_three() -> float:
    factor = 1 - 0.3 * (1**2 + 3**2) / 2
    return 8 * factor**3


gap_after_three.mistake(
    "The size is right. The factor is negative, so which side is the weight on after three steps?",
    lambda: 1,
).mistake("That is the gap after one step. Take two more.", lambda: -4).mistake(
    "That is the gap after two steps. Take one more.", lambda: 2
).mistake("That is the factor. Multiply the gap by it, once for each step.", lambda: -0.5).mistake(
    "You squared the mean of x. Square each x first, and then take the mean.", lambda: -0.064
).mistake("You added up the squares. The steepness is their mean.", lambda: -64).mistake(
    "The steepness is the mean of x squared, and you used the mean of x.", lambda: 0.512
).mistake("Three steps multiply by the factor three times, and not by 3 × the factor.", lambda: -12)


@exercise(
    "3.2",
    cases=[(np.array(x),) for x in ([1.0, 3.0], [0.5, -2.0, 4.0], [850.0, 1600.0, 2400.0])],
    atol=0,
    hint="To land on the bottom, one step must turn any gap into 0. What must the factor be? "
    "Solve for the rate.",
    why="The factor 1 − rate × steepness is 0 when the rate is 1 / steepness: half the limit. "
    "Below that rate the descent creeps up on the bottom, and above it each step overshoots.",
)
def perfect_rate(x: np.ndarray) -> float:
    return 1 / np.mean(x**2)


perfect_rate.mistake(
    "That is the limit, where the factor is −1 and the weight hops for ever. Aim for 0.",
    lambda x: 2 / np.mean(x**2),
).mistake(
    "You squared the mean of x. Square each x first, and then take the mean.",
    lambda x: 1 / np.mean(x) ** 2,
).mistake(
    "That is the steepness. A steeper valley needs a smaller rate.", lambda x: np.mean(x**2)
).mistake("The steepness is the mean of the squares, not their sum.", lambda x: 1 / np.sum(x**2))


@exercise(
    "3.3",
    atol=0.011,
    hint="Find the mean, and each garden's distance from it. Square the distances, average them, "
    "and take the square root. How many of those is the smallest garden from the mean?",
    why="The mean is 70 and the distances are −50, 10, 10 and 30. Their squares average 900, so "
    "the standard deviation is 30, and −50 / 30 is −1.67. In square feet it would be the same.",
)
def garden_z() -> float:
    garden_deviation = ((50**2 + 10**2 + 10**2 + 30**2) / 4) ** 0.5
    return (20 - 70) / garden_deviation


garden_z.mistake("A value below the mean has a negative z-score.", lambda: 5 / 3).mistake(
    "You divided the squares by 3, as pandas does. We take their plain mean, dividing by 4.",
    lambda: -50 / 1200**0.5,
).mistake("The standard deviation is the square root of 900.", lambda: -50 / 900).mistake(
    "Subtract the mean before you divide.", lambda: 20 / 30
).mistake(
    "You averaged the distances without their signs. Square them, average, and take the root.",
    lambda: -2,
).mistake("That is the standard deviation. Now use it on the smallest garden.", lambda: 30).mistake(
    "Average the squares before you take the root: you took the root of their sum.",
    lambda: -50 / 60,
)


@exercise(
    "3.4",
    cases=[
        (np.array([[1000.0, 2.0], [3000.0, 3.0], [1500.0, 6.0]]),),
        (np.array([[-4.0, 10.0, 0.5], [0.0, 50.0, 0.1], [6.0, 20.0, 0.2], [1.0, 35.0, 0.9]]),),
    ],
    hint="Follow the z-score's pattern: subtract something, then divide by something. What must "
    "you subtract to make a column's smallest value 0? What is its largest value after that?",
    why="Subtracting the minimum puts it at 0, and dividing by the range puts the maximum at 1. "
    "This is called min-max scaling. It evens out the units, but the columns are not centred, "
    "so the bowl stays tilted, and one extreme row squashes all the others together.",
)
def zero_to_one(X: np.ndarray) -> np.ndarray:
    lowest, highest = X.min(axis=0), X.max(axis=0)
    return (X - lowest) / (highest - lowest)


zero_to_one.mistake(
    "You used one minimum and maximum for the whole table. `axis=0` gives each column its own.",
    lambda X: (X - X.min()) / np.ptp(X),
).mistake(
    "Once the minimum is subtracted, the largest value is no longer the old maximum.",
    lambda X: (X - X.min(axis=0)) / X.max(axis=0),
).mistake(
    "Each column's largest value is 1, but its smallest isn't 0. Subtract something first.",
    lambda X: X / X.max(axis=0),
).mistake(
    "Subtracting the mean puts the mean at 0. We want the smallest value there.",
    lambda X: (X - X.mean(axis=0)) / np.ptp(X, axis=0),
)


def z_score(values: np.ndarray) -> np.ndarray:
    """The lesson's `z_score`, for the solution below to call."""
    return (values - values.mean(axis=0)) / values.std(axis=0)


def train(x: np.ndarray, y: np.ndarray, learning_rate: float, steps: int) -> np.ndarray:
    """The lesson's `train`, for the solution below to call."""
    return cu.descend(x, y, learning_rate, steps).path


@exercise(
    "3.5",
    rtol=0.01,  # 0.048 is a fair rounding.
    hint="Train on the z-scores of both columns. Turn the weight back with the two standard "
    "deviations, and then choose the bias that takes the line through the two means.",
    why="In z-scores the weight is 0.782, TV's correlation with Sales. Back in the table's units, "
    "another $1,000 of TV goes with about 48 more units. No hunt for a rate was needed: with one "
    "normalized feature, the same rate suits every table.",
)
def tv_line() -> tuple[float, float]:
    tv, sold = cu.load("advertising")[["TV", "Sales"]].to_numpy().T
    tv_z_weight = train(z_score(tv), z_score(sold), learning_rate=0.1, steps=200)[-1][0]
    tv_weight = tv_z_weight * sold.std() / tv.std()
    return tv_weight, sold.mean() - tv_weight * tv.mean()


tv_line.mistake(
    "That is the line in z-scores. Now turn it back into the table's units.", lambda: (0.7822, 0)
).mistake(
    "The weight is right. The bias is 0 only in z-scores: take the line through the two means.",
    lambda: (0.04754, 0),
).mistake(
    "The weight is right, but that bias is the prediction for an average budget, not for none.",
    lambda: (0.04754, 14.0225),
).mistake(
    "The two deviations are the wrong way up. Multiply by the target's, divide by the feature's.",
    lambda: (12.872, -1878.7),
).mistake("The two are swapped: give the weight first.", lambda: (7.0326, 0.04754)).mistake(
    "The descent exploded. Did you train on the z-scores?", lambda: (np.nan, np.nan)
)

SIZES = np.array([1000.0, 1500.0, 2200.0, 3300.0])
PRICES = np.array([190_000.0, 280_000.0, 310_000.0, 520_000.0])


@exercise(
    "3.6",
    cases=[
        (np.array([1200.0, 1400.0]), SIZES, PRICES, 0.9),
        (np.array([900.0, 2500.0, 4000.0]), SIZES[1:], PRICES[1:], 0.6),
    ],
    hint="Suppose the new houses are all mansions. What z-scores does this code give them, and "
    "what should they get?",
    why="The new houses were measured against each other, so any list of them, cottages or "
    "mansions, was given an average price. The training mean and deviation are part of the "
    "model, just as the weight is, and every later house has to be scaled with them.",
)
def colleague_predict(
    new_sizes: np.ndarray, training_sizes: np.ndarray, training_prices: np.ndarray, z_weight: float
) -> np.ndarray:
    z_sizes = (new_sizes - training_sizes.mean()) / training_sizes.std()
    z_prices = z_weight * z_sizes
    return z_prices * training_prices.std() + training_prices.mean()


def _predict_with(own_mean: bool, own_deviation: bool) -> Answer:
    def predict(new: np.ndarray, sizes: np.ndarray, prices: np.ndarray, w: float) -> np.ndarray:
        z = (new - (new if own_mean else sizes).mean()) / (new if own_deviation else sizes).std()
        return w * z * prices.std() + prices.mean()

    return predict


colleague_predict.starts_with_bug(
    "A house's price depends on which other houses are in the list.", _predict_with(True, True)
).mistake(
    "The mean is now the right one. Whose standard deviation is that?", _predict_with(False, True)
).mistake(
    "The standard deviation is now the right one. Whose mean is that?", _predict_with(True, False)
)


@exercise(
    "3.7",
    cases=[(np.array(s),) for s in ([1.0, 3.0], [0.2, 1.0, 1.8], [5.0, 0.5, 40.0, 2.0])],
    hint="The gentlest direction's factor is 1 − rate × smallest, and the steepest's is "
    "1 − rate × largest. Make the first equal to minus the second, and solve for the rate.",
    why="At this rate the gentlest direction undershoots by as much as the steepest overshoots, "
    "so any change would slow one of them. In a round bowl it is exercise 3.2's perfect rate. In "
    "a thin valley it is a hair below the limit, and still slow: no rate cures a bad shape.",
)
def fastest_rate(steepnesses: np.ndarray) -> float:
    return 2 / (steepnesses.min() + steepnesses.max())


fastest_rate.mistake(
    "That is the limit, where the steepest direction never settles.", lambda s: 2 / s.max()
).mistake(
    "That is perfect for the steepest direction, but a larger rate would help the gentlest.",
    lambda s: 1 / s.max(),
).mistake(
    "Only the two extremes matter: the other factors lie between theirs.", lambda s: 1 / s.mean()
).mistake(
    "The steepnesses may come in any order. Use `.min()` and `.max()`.",
    lambda s: 2 / (s[0] + s[-1]),
)


@exercise(
    "3.8",
    cases=[(0.1,), (0.7,), (1.5,), (1.98,)],
    hint="Start with a gap of 1. In a `while` loop, multiply it by the factor and count, until "
    "its size is small enough. The steepness here is 1.",
    why="The factor is 1 − rate, and only its size matters. So 1.98 takes 342 steps, exactly as "
    "0.02 does: a rate close to the limit is as slow as a timid one.",
)
def steps_needed(learning_rate: float) -> int:
    gap, steps = 1.0, 0
    while abs(gap) >= 0.001:
        gap, steps = gap * (1 - learning_rate), steps + 1
    return steps


steps_needed.mistake(
    "Above a rate of 1 the gap turns negative, which is not the same as small. Use `abs`.",
    lambda rate: 1 if rate > 1 else steps_needed.solve(rate),
).mistake(
    "That is one step too few: the gap is not yet below 0.001.",
    lambda rate: steps_needed.solve(rate) - 1,
).mistake(
    "That is one step too many. Start counting from 0.", lambda rate: steps_needed.solve(rate) + 1
).mistake(
    "Steps come in whole numbers: round up.", lambda rate: np.log(0.001) / np.log(abs(1 - rate))
)
