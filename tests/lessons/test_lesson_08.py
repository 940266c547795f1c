import ast

import nbformat
import numpy as np
import pytest
import statsmodels.formula.api as smf
from numpy.polynomial import Legendre
from pytest import approx
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import PredefinedSplit, TimeSeriesSplit, cross_val_predict
from sklearn.preprocessing import scale

import course_utils as cu
from course_utils.exercises.exercise import find
from course_utils.exercises.grading import grade
from course_utils.resources import bundled

ADS, HOUSES = cu.load("advertising"), cu.load("portland")
SALES = ADS["Sales"].to_numpy()


def lessons_functions(*names):
    """Return functions as the notebook defines them, so that its own code is what is tested."""
    cells = nbformat.read(bundled("notebooks") / "08_predicting_new_data.ipynb", 4).cells
    tree = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
    tree.body = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    defined = {"np": np}
    exec(compile(tree, "lesson 08", "exec"), defined)
    return [defined[name] for name in names]


simulate, powers, fit_and_predict, rmse, cross_predict = lessons_functions(
    "simulate", "powers", "fit_and_predict", "rmse", "cross_predict"
)
best_columns, ridge, lasso = lessons_functions("best_columns", "ridge", "lasso")


def leave_one_out_by_leverage(formula, table):
    fit = smf.ols(formula.replace("sqrt", "np.sqrt"), table).fit()
    return np.sqrt(np.mean(fit.get_influence().resid_press ** 2))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("Sales ~ TV + Radio + Newspaper", 1.717),
        ("Sales ~ TV * Radio", 0.963),
        ("Sales ~ sqrt(TV) * Radio", 0.459),
    ],
)
def test_leave_one_out_scores_of_the_three_models(formula, expected):
    terms = cu.regress(formula, ADS).design.features(ADS).to_numpy()
    fits = (cu.least_squares(np.delete(terms, i, 0), np.delete(SALES, i)) for i in range(200))
    by_package = np.array([fit.predict(terms[[i]]).item() for i, fit in enumerate(fits)])
    by_lesson = cross_predict(np.column_stack([np.ones(200), terms]), SALES, np.arange(200))
    assert by_lesson == approx(by_package)
    assert rmse(by_lesson, SALES) == approx(leave_one_out_by_leverage(formula, ADS))
    assert rmse(by_lesson, SALES) == approx(expected, abs=0.0005)


@pytest.mark.parametrize(
    ("degree", "training", "new"), [(1, 2.74, 2.42), (4, 1.26, 1.53), (15, 0.38, 9.27)]
)
def test_the_polynomials_match_a_fit_in_a_better_conditioned_basis(degree, training, new):
    (x, y), (new_x, new_y) = simulate(20, 2), simulate(5000, 99)
    curve = Legendre.fit(x, y, degree)
    ours = fit_and_predict(powers(x, degree), y, powers(new_x, degree))
    assert ours == approx(curve(new_x), abs=1e-6)
    assert (rmse(curve(x), y), rmse(ours, new_y)) == approx((training, new), abs=0.005)


def test_a_stack_of_splits_gives_each_splits_own_fit():
    X = ADS[["TV", "Radio", "Newspaper"]].to_numpy()
    A = np.column_stack([np.ones(200), X])
    shuffles = np.random.default_rng(0).permuted(np.tile(np.arange(200), (5, 1)), axis=1)
    train, test = shuffles[:, :150], shuffles[:, 150:]
    stacked = fit_and_predict(A[train], SALES[train], A[test])
    for ours, fitted, held in zip(stacked, train, test, strict=True):
        assert ours == approx(cu.least_squares(X[fitted], SALES[fitted]).predict(X[held]).values)


def test_folds_by_hand_are_scikit_learns():
    x, y = simulate(20, 2)
    A, folds = powers(x, 3), np.random.default_rng(0).permutation(20) % 4
    theirs = cross_val_predict(LinearRegression(), A[:, 1:], y, cv=PredefinedSplit(folds))
    assert cross_predict(A, y, folds) == approx(theirs)


@pytest.mark.parametrize("seed", range(5))
def test_the_leak_is_no_accident_of_the_seed(seed):
    junk, y = np.random.default_rng(seed).normal(size=(50, 2000)), SALES[:50]
    folds, honest = np.random.default_rng(0).permutation(50) % 5, np.zeros(50)

    def chosen_from(rows):
        return np.column_stack([np.ones(50), junk[:, best_columns(junk[rows], y[rows])]])

    for fold in range(5):
        honest[folds == fold] = cross_predict(chosen_from(folds != fold), y, folds)[folds == fold]
    leaky = cross_predict(chosen_from(folds >= 0), y, folds)
    assert rmse(leaky, y) < rmse(cross_predict(np.ones((50, 1)), y, folds), y) < rmse(honest, y)


def test_shuffling_usually_picks_the_worse_forecaster():
    rng, weeks = np.random.default_rng(0), np.arange(1, 105)
    line, curve = powers(weeks, 1, top=104), powers(weeks, 6, top=104)
    folds, misled = rng.permutation(104) % 8, []
    for y in np.cumsum(rng.normal(0, 0.6, (100, 104)), axis=1) + rng.normal(0, 0.5, (100, 104)):
        shuffled = [rmse(cross_predict(A, y, folds), y) for A in (line, curve)]
        latest = [rmse(fit_and_predict(A[:91], y[:91], A[91:]), y[91:]) for A in (line, curve)]
        misled.append(shuffled[1] < shuffled[0] and latest[1] > latest[0])
    assert np.mean(misled) > 0.7


def test_the_rolling_exercise_is_time_series_split():
    weeks, y = np.arange(104), np.cumsum(np.random.default_rng(0).normal(size=104))
    rounds = TimeSeriesSplit(n_splits=4, test_size=13).split(weeks)
    forecasts = [np.polyval(np.polyfit(past, y[past], 1), ahead) for past, ahead in rounds]
    ours = find("8.6").solve(powers(weeks, 1, top=104), y, [52, 65, 78, 91], 13)
    assert ours == approx(rmse(np.hstack(forecasts), y[52:]))


@pytest.mark.parametrize("penalty", [0.03, 10])
def test_ridge_by_descent_is_scikit_learns_with_alpha_times_n(penalty):
    x, y = simulate(20, 2)
    Z = scale(powers(x, 15)[:, 1:])
    theirs = Ridge(alpha=penalty * 20).fit(Z, y)
    weights, bias = ridge(Z, y, penalty)
    assert [*weights, bias] == approx([*theirs.coef_, theirs.intercept_])


@pytest.mark.parametrize("penalty", [0.1, 0.6])
def test_lasso_by_descent_is_scikit_learns_zeros_included(penalty):
    junk = np.random.default_rng(2).normal(size=(50, 20))
    Z = scale(np.column_stack([ADS[["TV", "Radio", "Newspaper"]][:50], junk]))
    ours = lasso(Z, SALES[:50], penalty)[0]
    theirs = Lasso(alpha=penalty, tol=1e-12).fit(Z, SALES[:50]).coef_
    assert ours == approx(theirs, abs=1e-6)
    assert (ours == 0).tolist() == (theirs == 0).tolist()


def lasso_on_two_rows(plain_weight, penalty):
    z = np.array([[-1.0], [1.0]])
    return lasso(z, plain_weight * z[:, 0], penalty)[0][0]


HOUSE_FORMULAS = ["price ~ size", "price ~ size + bedrooms", "price ~ size + I(size**2)"]


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        ("8.1", [1.37, 1.52]),
        ("8.2", 4.47),
        ("8.3", (67_100, 68_200, 68_700)),
        ("8.3", [leave_one_out_by_leverage(formula, HOUSES) for formula in HOUSE_FORMULAS]),
        ("8.5", ["share_of_year", "Deliveries", "commission"]),
        ("8.7", lambda z, y, penalty: Ridge(alpha=penalty * len(y)).fit(z[:, None], y).coef_),
        ("8.8", lasso_on_two_rows),
    ],
)
def test_an_answer_reached_another_way_passes(key, answer):
    assert grade(find(key), answer).status == "correct"
