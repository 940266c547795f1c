"""Lesson 08's exercises: overfitting, cross-validation, leaks, time order and penalties."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

import course_utils as cu
from course_utils.exercises.exercise import Answer, exercise


# The lesson's own functions and tables, for the solutions below to use.
def simulate(n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    tv = np.linspace(0, 300, n)
    return tv, 20 - 16 * np.exp(-tv / 70) + np.random.default_rng(seed).normal(0, 1.5, n)


def powers(x: np.ndarray, degree: int, top: float = 300) -> np.ndarray:
    return np.vander(2 * x / top - 1, degree + 1, increasing=True)


def fit_and_predict(A_train: np.ndarray, y_train: np.ndarray, A_new: np.ndarray) -> np.ndarray:
    return A_new @ (np.linalg.pinv(A_train) @ y_train)


def rmse(predictions: np.ndarray, y: np.ndarray) -> float:
    return np.sqrt(np.mean((predictions - y) ** 2))


def cross_predict(A: np.ndarray, y: np.ndarray, folds: np.ndarray) -> np.ndarray:
    predictions = np.zeros(len(y))
    for fold in np.unique(folds):
        held = folds == fold
        predictions[held] = fit_and_predict(A[~held], y[~held], A[held])
    return predictions


many_tv, many_sales = simulate(300, seed=1)
new_tv, new_sales = simulate(5000, seed=99)
size, bedrooms, price = cu.load("portland")[["size", "bedrooms", "price"]].to_numpy(float).T


@exercise(
    "8.1",
    rtol=0,
    atol=0.006,
    hint="Both predictions come from a fit to the 300 markets. Only the rows that you predict, and "
    "the sales that you compare them with, change.",
    why="With 300 markets, degree 15 misses new ones by about the noise, 1.5, where with 20 it "
    "missed by 9.27. Sixteen coefficients can't chase 300 dots. The training error has risen, "
    "and that is good news: how much flexibility you can afford depends on how many rows you have.",
)
def errors_with_more_rows() -> tuple[float, float]:
    A = powers(many_tv, 15)
    fitted = fit_and_predict(A, many_sales, A)
    predicted = fit_and_predict(A, many_sales, powers(new_tv, 15))
    return rmse(fitted, many_sales), rmse(predicted, new_sales)


def _each_fitted_to_itself() -> tuple[float, ...]:
    tables = (powers(many_tv, 15), many_sales), (powers(new_tv, 15), new_sales)
    return tuple(rmse(fit_and_predict(A, y, A), y) for A, y in tables)


errors_with_more_rows.mistake(
    "Those are the scores from 20 markets. Fit to `many_tv` and `many_sales`.", lambda: (0.38, 9.27)
).mistake(
    "The two are swapped: give the training RMSE first.",
    lambda: errors_with_more_rows.solve()[::-1],
).mistake(
    "Your second fit was trained on the new markets. Train on the 300, and only predict the rest.",
    _each_fitted_to_itself,
)


@exercise(
    "8.2",
    rtol=0,
    atol=0.006,
    hint="Each market is predicted by the mean of the two markets in the other fold. Square the "
    "four residuals, average them, and take the root.",
    why="The markets that sold 2 and 10 are predicted by 8, and the other two by 6. The residuals "
    "are 6, −2, 2 and −6, and their mean square is 20. That is worse than the training RMSE, "
    "4.12, because no market had a say in its own prediction.",
)
def paper_rmse() -> float:
    residuals = np.array([8 - 2, 8 - 10, 6 - 4, 6 - 12])
    return np.sqrt(np.mean(residuals**2))


paper_rmse.mistake(
    "That is the training RMSE, from the mean of all four. Leave each fold out of its own mean.",
    lambda: 17**0.5,
).mistake(
    "Either you averaged the misses without squaring them, or each fold used its own mean. "
    "Predict each fold by the other's mean, and square the misses.",
    lambda: 4,
).mistake("That is the MSE. Take its square root.", lambda: 20).mistake(
    "Check the folds: 2 and 10 are together, and so are 4 and 12.", lambda: 65**0.5
)


@exercise(
    "8.3",
    rtol=0.001,
    hint="Build a matrix for each candidate, with a column of ones. To leave one out, give every "
    "house a fold number of its own.",
    why="Size alone wins, at about $67,100 against $68,200 and $68,700. On the training houses it "
    "comes last, as the model with fewer columns must. The gaps are small for 47 houses, so call "
    "it a near tie, which also goes to the simplest model.",
)
def house_scores() -> list[float]:
    candidates = [[size], [size, bedrooms], [size, size**2]]
    tables = [np.column_stack([np.ones(47), *columns]) for columns in candidates]
    return [rmse(cross_predict(A, price, folds=np.arange(47)), price) for A in tables]


def _house_scores(score: Callable[[np.ndarray], float], bias: bool = True) -> list[float]:
    candidates = [[size], [size, bedrooms], [size, size**2]]
    return [score(np.column_stack([np.ones(47)] * bias + columns)) for columns in candidates]


def _left_out(A: np.ndarray) -> np.ndarray:
    return cross_predict(A, price, np.arange(47))


house_scores.mistake(
    "Those are training errors. Predict each house from a fit to the other 46.",
    lambda: _house_scores(lambda A: rmse(fit_and_predict(A, price, A), price)),
).mistake(
    "Your models have no bias. Give each matrix a column of ones.",
    lambda: _house_scores(lambda A: rmse(_left_out(A), price), bias=False),
).mistake(
    "You averaged 47 RMSEs of one house each, which gives the mean miss. Average the squares of "
    "all the misses first, and take the root last.",
    lambda: _house_scores(lambda A: np.mean(np.abs(_left_out(A) - price))),
)


@exercise(
    "8.4",
    cases=[
        (np.array([0, 0, 1, 1]), np.array([4.0, 6, 10, 16]), np.array([0, 1, 0, 1])),
        (np.arange(7) % 2, np.array([3.0, 9, 5, 14, 10, 11, 4]), np.arange(7) % 3),
        (np.arange(9) // 3, np.array([2.0, 7, 3, 12, 9, 20, 5, 6, 1]), np.arange(9) % 2),
    ],
    hint="Which markets go into the mean that predicts a held-out market? Is it one of them?",
    why="A region's mean is learned from the data, and it included the held-out markets' own "
    "sales. The folds did nothing, so the score was a training error. The same leak hides in any "
    "column that was made from the target before the split, such as a customer's average order.",
)
def region_rmse(regions: np.ndarray, y: np.ndarray, folds: np.ndarray) -> float:
    predictions = np.zeros(len(y))
    for fold in np.unique(folds):
        held = folds == fold
        for region in np.unique(regions):
            here = regions == region
            predictions[here & held] = y[here & ~held].mean()
    return rmse(predictions, y)


def _averaging(pick: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Answer:
    def score(regions: np.ndarray, y: np.ndarray, folds: np.ndarray) -> float:
        rows = zip(regions, folds, strict=True)
        return rmse(np.array([y[pick(regions == r, folds == f)].mean() for r, f in rows]), y)

    return score


region_rmse.starts_with_bug(
    "The score is the same whatever the folds.", _averaging(lambda here, held: here)
).mistake(
    "Now the mean comes from the held-out markets alone. It should come from the others.",
    _averaging(lambda here, held: here & held),
).mistake(
    "The leak has gone, but so has the region. Average the training markets of this region only.",
    _averaging(lambda here, held: ~held),
)


@exercise(
    "8.5",
    hint="Picture your desk on the morning of 1 March. Which of March's six numbers could you "
    "write down? Answer with a list of names in quotes.",
    why="Commission and deliveries follow from the month's sales, and the share of the year is "
    "worked out from them. They predict the past beautifully, and are blank on the day. The plan, "
    "last year's sales and the calendar are all known ahead. No score could have told you this.",
)
def leaking_columns() -> set[str]:
    return {"commission", "deliveries", "share_of_year"}


leaking_columns.mistake(
    "Those two leak, and so does one more. What do you need to know to work out a share?",
    lambda: {"commission", "deliveries"},
).mistake(
    "Those two leak, and so does one more. When does a shop need restocking?",
    lambda: {"commission", "share_of_year"},
).mistake(
    "Last year's sales are old news by 1 March, so that column is fair.",
    lambda: {"commission", "deliveries", "share_of_year", "last_year"},
).mistake(
    "Those are the ones that you can keep. List the others.",
    lambda: {"planned_tv", "last_year", "holidays"},
)

SERIES = np.array([3.0, 5, 4, 8, 7, 12, 10, 11, 17, 15])


@exercise(
    "8.6",
    cases=[
        (powers(np.arange(6), 0), SERIES[:6], [2, 4], 2),
        (powers(np.arange(10), 1, top=9), SERIES, [3, 5, 6], 3),
        (powers(np.arange(10), 2, top=9), SERIES[::-1], [5, 8], 1),
    ],
    hint="`A[:cutoff]` is the past, and `A[cutoff : cutoff + horizon]` is what comes next. A "
    "round's predictions go on one list, and its actual values on the other. Score them once.",
    why="Every prediction comes from earlier rows only, and looks no further ahead than the real "
    'forecast will. Try it on `trends["line"]` and `weekly`, with cutoffs of 52, 65, 78 and 91 '
    "and a horizon of 13, and compare with scikit-learn below.",
)
def rolling_rmse(A: np.ndarray, y: np.ndarray, cutoffs: Sequence[int], horizon: int) -> float:
    predictions, actual = [], []
    for cutoff in cutoffs:
        end = cutoff + horizon
        predictions.append(fit_and_predict(A[:cutoff], y[:cutoff], A[cutoff:end]))
        actual.append(y[cutoff:end])
    return rmse(np.hstack(predictions), np.hstack(actual))


def _rolling(
    slip: str, A: np.ndarray, y: np.ndarray, cutoffs: Sequence[int], horizon: int
) -> float:
    rows, misses = np.arange(len(y)), []
    for cutoff in cutoffs[-1:] if slip == "last only" else cutoffs:
        test = (rows >= cutoff) & ((rows < cutoff + horizon) | (slip == "to the end"))
        train = ~test if slip == "sees the future" else rows < cutoff
        misses.append(fit_and_predict(A[train], y[train], A[test]) - y[test])
    if slip == "mean of roots":
        return float(np.mean([np.sqrt(np.mean(part**2)) for part in misses]))
    return np.sqrt(np.mean(np.hstack(misses) ** 2))


rolling_rmse.mistake(
    "Your fits also see the rows after the held-out ones. Train only on those before the cutoff.",
    partial(_rolling, "sees the future"),
).mistake(
    "You predict to the end of the table. Stop `horizon` rows after each cutoff.",
    partial(_rolling, "to the end"),
).mistake(
    "That is the mean of one RMSE a cutoff. Gather all the predictions, and score them once.",
    partial(_rolling, "mean of roots"),
).mistake(
    "Only the last cutoff counts in your score. Keep the predictions from every round.",
    partial(_rolling, "last only"),
)


@exercise(
    "8.7",
    cases=[
        (np.array([-1.0, 1.0]), np.array([2.0, 8.0]), 0.5),
        (np.array([-1.5, -0.5, 0, 0.5, 1.5]), np.array([9.0, 7, 8, 3, 1]), 2.0),
    ],
    hint="The slope is the mean of (w × z + b − y) × z, plus penalty × w. Multiply out the "
    "bracket: the mean of z is 0 and the mean of z² is 1, so little is left.",
    why="The slope is w − mean(z × y) + penalty × w. With no penalty the weight is mean(z × y), "
    "and ridge divides that by 1 + penalty. A penalty of 1 halves it, but however large the "
    "penalty, the weight never reaches zero.",
)
def ridge_weight(z: np.ndarray, y: np.ndarray, penalty: float) -> float:
    return np.mean(z * y) / (1 + penalty)


ridge_weight.mistake(
    "That is the least-squares weight. Add penalty × w to the slope before you solve.",
    lambda z, y, penalty: np.mean(z * y),
).mistake(
    "That treats the penalty as scikit-learn's `alpha`. Our slope takes means, and not sums.",
    lambda z, y, penalty: z @ y / (len(y) + penalty),
).mistake(
    "The charge has a ½, which cancels the 2 from the square: its slope is penalty × w.",
    lambda z, y, penalty: np.mean(z * y) / (1 + 2 * penalty),
)


@exercise(
    "8.8",
    cases=[(3.0, 0.5), (-2.0, 0.5), (0.4, 1.0), (-0.2, 0.3), (1.5, 0.0)],
    hint="For a positive weight, the whole slope is w − plain_weight + penalty. Set it to zero. "
    "What happens when that answer isn't positive?",
    why="The lasso takes the penalty off the weight's size, and stops at zero. Ridge divides and "
    "the lasso subtracts, which is why only the lasso drops columns, and why even the weights "
    "that it keeps are too small.",
)
def lasso_weight(plain_weight: float, penalty: float) -> float:
    return np.sign(plain_weight) * max(abs(plain_weight) - penalty, 0)


lasso_weight.mistake(
    "A negative weight is pulled up towards zero, and no weight is pulled past it.",
    lambda weight, penalty: weight - penalty,
).mistake(
    "A small weight overshoots and changes its sign. The pull stops at zero.",
    lambda weight, penalty: weight - np.sign(weight) * penalty,
).mistake(
    "That is right for positive weights. A negative one shrinks too, and keeps its sign.",
    lambda weight, penalty: max(weight - penalty, 0),
).mistake(
    "That is ridge's answer. The lasso's pull doesn't grow with the weight.",
    lambda weight, penalty: weight / (1 + penalty),
)
