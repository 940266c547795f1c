"""The clinic's programs are taken from the notebook, edited as a learner would, and graded."""

import re
from unittest.mock import patch

import nbformat
import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import course_utils as cu
from course_utils.exercises import clinic
from course_utils.exercises.exercise import exercises_of, find
from course_utils.exercises.grading import grade
from course_utils.resources import bundled

CELLS = nbformat.read(bundled("notebooks") / "10_debugging_clinic.ipynb", as_version=4).cells
CODE = [cell.source for cell in CELLS if cell.cell_type == "code"]


@pytest.fixture(scope="module")
def lesson():
    """The notebook's names, after Run All."""
    names = {}
    with patch("course_utils.plots.show"), patch("course_utils.check"):
        exec("\n".join(CODE), names)
    return names


def cell_of(key):
    return next(source for source in CODE if f'cu.check("{key}"' in source)


def verdict_after(lesson, key, *edits):
    """Edit a case's program, run its whole cell, figure and all, and grade the result."""
    program, _, rest = cell_of(key).partition("\n\n\n")
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in program
        program = program.replace(old, new)
    names = dict(lesson)
    with patch("course_utils.plots.show"), patch("course_utils.check"), np.errstate(all="ignore"):
        exec(f"{program}\n{rest}", names)
    return grade(find(key), names[find(key).solve.__name__])


def first(line):
    """An edit that puts a line at the top of the function."""
    return "):\n    ", f"):\n    {line}\n    "


def before(anchor, line):
    return anchor, f"{line}\n    {anchor}"


Y = "weight, bias = train("
START = "weight, bias = 0.0, 0.0"
CENTRE = before(START, "years, year = years - years.mean(), year - years.mean()")
Z_YEARS = before(START, "years = (years - years.mean()) / years.std()")
INVERSE = "(np.linalg.inv(A.T @ A) @ A.T @ y)[:-1]"
NEW_ROWS = "scaler.fit_transform(newcomers[sizes])"
FEATURES, TRIP = 'shows.drop(columns="snacks")', 'trips[["km", "minutes"]]'
UNSORTED = ('.sort_values("TV")', "")
BY_NAME = ("plans.to_numpy()", 'plans[["TV", "Radio"]].to_numpy()')

FIXES = [
    ("10.1", *before(Y, "keep = ~np.isnan(x + y); x, y = x[keep], y[keep]")),
    ("10.1", *first('penguins = penguins[["flipper_length_mm", "body_mass_g"]].dropna()')),
    ("10.1", ".to_numpy()", ""),  # pandas skips blanks.
    ("10.2", "train(z,", "train(z[:, 0],"),
    ("10.2", 'days["cones"]', 'days[["cones"]]'),
    ("10.2", *first('return np.polyfit(days["temperature"], days["cones"], 1)')),
    ("10.3", *CENTRE, "1e-7", "0.1"),
    ("10.3", *CENTRE, "1e-7", "0.001"),
    ("10.3", *before(START, "years, year = years - 2019, year - 2019"), "1e-7", "0.01"),
    ("10.3", *before(START, "return np.polyval(np.polyfit(years, members, 1), year)")),
    ("10.4", NEW_ROWS, "(newcomers[sizes].to_numpy() - scaler.mean_) / scaler.scale_"),
    ("10.4", "scaler.fit_transform", ""),
    ("10.5", TRIP, f"{TRIP}.assign(ones=1)"),
    ("10.5", *before("model =", 'return cu.regress("fare ~ km + minutes", trips).predict(trips)')),
    (
        "10.5",
        TRIP,
        f"{TRIP} - {TRIP}.mean()",
        "predict(features)",
        "predict() + trips.fare.mean()",
    ),
    ("10.6", FEATURES, 'shows.drop(columns=["snacks", "seats"])'),
    ("10.6", "return np", "w = np", "[0][:3]", "[0]\n    return w[:3] + w[3]"),
    ("10.7", "miles**2", "miles**2.0"),
    ("10.7", "miles**2", "miles.astype(np.int64) ** 2"),
    ("10.7", *first("miles = miles.astype(np.float32)")),
    ("10.7", *first("miles = miles / 1000")),
    ("10.7", *first("return np.polyval(np.polyfit(miles, prices, 2), miles)")),
    (
        "10.7",
        *first("M = np.c_[miles, miles**2.0]; return LinearRegression().fit(M, prices).predict(M)"),
    ),
    ("10.8", INVERSE, "(np.linalg.pinv(A) @ y)[:-1]"),
    ("10.8", INVERSE, "sm.OLS(y, A).fit().params[:-1]"),
    ("10.8", INVERSE, "cu.least_squares(X, y).coefficients.iloc[1:]"),
    ("10.8", *first("s = X.std(0); X = (X - X.mean(0)) / s"), "[:-1]", "[:-1] / s"),
    ("10.9", "...", "np.allclose(fit_line(np.arange(9), 2 * np.arange(9) + 7), (2, 7), atol=0.01)"),
    ("10.9", "...", "np.round(fit_line([1, 2, 3], [8, 11, 14]), 2).tolist() == [3, 5]"),
    ("10.10", *first("times = times - times.mean()")),
    ("10.10", *first("return np.polyfit(times / 86_400_000, heights, 1)[0]")),
    ("10.11", *UNSORTED, *BY_NAME),
    ("10.11", *first('history = history.sort_values("TV")'), *UNSORTED, *BY_NAME),
]

NON_FIXES = [
    ("still there", "10.1", "learning_rate, steps", "1e-9, steps"),
    ("not a zero", "10.1", *before(Y, "x, y = np.nan_to_num(x), np.nan_to_num(y)")),
    ("`subset`", "10.1", *first("penguins = penguins.dropna()")),
    ("by itself", "10.1", ".to_numpy()", ".dropna().to_numpy()"),
    ("both columns", "10.1", *first('penguins = penguins.dropna(subset="flipper_length_mm")')),
    ("invents", "10.1", *first("penguins = penguins.fillna(penguins.mean(numeric_only=True))")),
    ("still there", "10.2", "steps=500", "steps=2000"),
    ("still there", "10.2", "train(z,", "train(z.ravel(),", 'days["cones"]', 'days[["cones"]]'),
    ("explodes", "10.2", "train(z,", 'train(days["temperature"].to_numpy(),'),
    ("first row", "10.2", "train(z,", "train(z[0],"),
    ("Convert", "10.2", "train(z,", "train(z.ravel(),", *before("mean,", "return weight, bias")),
    ("still there", "10.3", "1e-6", "0"),
    ("explodes", "10.3", "1e-7", "0.01"),
    ("choose a rate", "10.3", *CENTRE),
    ("old ruler", "10.3", *Z_YEARS, "1e-7", "0.1"),
    ("still there", "10.4", NEW_ROWS, "StandardScaler().fit_transform(newcomers[sizes])"),
    ("millimetres", "10.4", NEW_ROWS, "newcomers[sizes].to_numpy()"),
    ("still tilt", "10.5", "predict(features)", "predict(features) + model.resid.mean()"),
    ("mean fare", "10.5", TRIP, f"{TRIP} - {TRIP}.mean()"),
    ("minus sign", "10.6", "[:3]", "[:3].clip(0)"),
    ("another question", "10.6", FEATURES, 'shows.drop(columns=["snacks", "children"])'),
    ("still there", "10.7", "miles**2", "(miles**2).astype(float)"),
    ("Why were they negative", "10.7", "miles**2", "abs(miles**2)"),
    ("unsigned", "10.7", *first("miles = miles.astype(np.uint32)")),
    ("straight line", "10.7", "miles**2, ", ""),
    ("Steadier", "10.8", INVERSE, "np.linalg.solve(A.T @ A, A.T @ y)[:-1]"),
    ("steady now", "10.8", "linalg.inv", "linalg.pinv"),
    ("steady now", "10.8", INVERSE, "LinearRegression().fit(X, y).coef_"),
    ("Sorting", "10.8", *first("rows = X[:, 5].argsort(); X, y = X[rows], y[rows]")),
    ("no bias", "10.9", "...", "np.allclose(fit_line(bills, 0.1 * bills), (0.1, 0), atol=0.01)"),
    ("a hair", "10.9", "...", "np.allclose(fit_line(bills, 0.2 * bills + 3), (0.2, 3))"),
    ("twice", "10.10", *first("times = times / 86_400_000")),
    ("look worse", "10.11", *UNSORTED),
    ("training rows", "10.11", *BY_NAME),
    ("Pick by name", "10.11", *UNSORTED, "plans.to_numpy()", "plans.to_numpy()[:, ::-1]"),
]


@pytest.mark.parametrize("key", exercises_of(10))
def test_an_untouched_program_is_not_attempted(lesson, key):
    assert verdict_after(lesson, key).status == "not attempted yet"


@pytest.mark.parametrize("fix", FIXES, ids=lambda fix: fix[0])
def test_a_real_fix_passes_however_it_is_written(lesson, fix):
    verdict = verdict_after(lesson, *fix)
    assert verdict.status == "correct", verdict.message


@pytest.mark.parametrize("case", NON_FIXES, ids=lambda case: f"{case[1]} {case[0]}")
def test_a_non_fix_is_told_why(lesson, case):
    verdict = verdict_after(lesson, *case[1:])
    assert verdict.status != "correct"
    assert case[0] in verdict.message


def test_the_folded_tests_show_what_their_diagnoses_say(lesson, capsys):
    prose = "\n".join(cell.source for cell in CELLS if "<details>" in cell.source)
    evidence = [
        ["2 blank"],
        ["shape (60, 1)", "shape (60, 60)"],
        ["slope for a weight -0.99", "-2.009e+04"],
        [" g\n"],
        ["slope for the bias -0.", "Intercept"],
        ["[ 5.  2. -3.]", "seats"],
        ["int32   from -2,"],
        ["Year_squared    1.000"],
        ["rank 1"],
    ]
    for code, clues in zip(re.findall(r"```python\n(.*?)```", prose, re.S), evidence, strict=True):
        exec(code, dict(lesson))
        shown = capsys.readouterr().out
        assert all(clue in shown for clue in clues), shown


def test_the_blanks_are_the_fault_and_a_bare_dropna_loses_nine_more(lesson):
    penguins = cu.load("penguins")
    assert np.isnan(lesson["mass_line"](penguins, 0)).all()
    assert (len(penguins), len(lesson["measured"]), len(penguins.dropna())) == (344, 342, 333)
    assert find("10.1").solve(penguins, 0.1)[0] == approx(50, abs=0.5)


def test_broadcasting_fits_the_mean(lesson):
    assert lesson["cone_line"](lesson["days"]) == approx((0, lesson["days"]["cones"].mean()))


def test_the_plateau_is_not_the_optimum(lesson):
    years, members = lesson["years"], lesson["members"]
    assert lesson["forecast"](years, members, 1, []) == approx(0.062, abs=0.0005)
    assert cu.descend(years, members, 1e-7, epochs=1000).status == "unfinished"
    assert find("10.3").solve(years, members, 2027, []) == approx(-20_090 + 10 * 2027, abs=0.05)


def test_a_refitted_scaler_makes_every_colony_average(lesson):
    training, colony = lesson["training"], lesson["colony"]
    predicted = lesson["predict_mass"](training, colony)
    assert predicted.mean() == approx(training["body_mass_g"].mean())
    assert (predicted < colony["body_mass_g"]).all()
    assert len({lesson["predict_mass"](training, colony.head(n))[0] for n in (1, 2, 40)}) == 3


def test_without_a_bias_r_squared_is_measured_from_zero(lesson):
    trips = lesson["trips"]
    squares = ((lesson["fitted_fares"](trips) - trips["fare"]) ** 2).sum()
    reported = sm.OLS(trips["fare"], trips[["km", "minutes"]]).fit().rsquared
    assert reported == approx(1 - squares / (trips["fare"] ** 2).sum())


@pytest.mark.parametrize(
    ("formula", "table", "truth"),
    [
        ("cones ~ temperature", clinic.ice_creams, [-100, 12]),
        ("fare ~ km + minutes", clinic.taxi_trips, [5, 1.5, 0.3]),
        ("snacks ~ adults + students + children", clinic.screenings, [0, 7, 4, 2]),
        ("price ~ miles + I(miles**2)", clinic.used_cars, [26_000, -0.48, 3e-6]),
    ],
)
def test_each_simulated_table_follows_its_stated_rule(formula, table, truth):
    fit = cu.regress(formula, table())
    assert (np.abs(fit.coefficients - truth) < 3 * fit.std_errors).all()


def test_the_fitted_price_jumps_where_the_square_overflows(lesson):
    miles = lesson["miles"]
    jump = np.abs(np.diff(lesson["fitted_prices"](miles, lesson["prices"]))).argmax()
    assert miles[jump] < 46_341 <= miles[jump + 1]
    assert 46_340**2 <= np.iinfo(np.int32).max < 46_341**2


def test_the_verdicts_on_longley_are_far_from_their_thresholds(lesson):
    plain, squared = (lesson["errors"][name] for name in lesson["tables"])
    assert plain[["lstsq", "LinearRegression"]].max() < 2e-10
    assert plain[["inv", "solve"]].min() > 5e-9
    assert squared["lstsq"] < 1e-7 and squared.drop("lstsq").min() > 1e-5
    assert np.ptp(np.array(lesson["runs"]) / lesson["runs"][0], axis=0).max() > 0.01


def test_a_scaler_rescues_scikit_learn_on_longley(lesson):
    economy, employed = lesson["economy"], lesson["employed"]
    model = make_pipeline(StandardScaler(), LinearRegression()).fit(economy, employed)
    exact = cu.least_squares(economy, employed).coefficients.to_numpy()[1:]
    assert model[1].coef_ / model[0].scale_ == approx(exact, rel=1e-6)
