import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from pytest import approx
from scipy import stats

import course_utils as cu
from course_utils.exercises.exercise import find
from course_utils.exercises.grading import grade

ADS, PENGUINS = cu.load("advertising"), cu.load("penguins")
FULL = "Sales ~ TV + Radio + Newspaper"
PLAN = pd.DataFrame({"TV": [100], "Radio": [20]})


@pytest.mark.parametrize(
    ("formula", "table"),
    [("Sales ~ Radio", ADS), (FULL, ADS), ("price ~ size + bedrooms", cu.load("portland"))],
)
def test_summaries_agree_with_statsmodels(formula, table):
    ours, theirs = cu.regress(formula, table), smf.ols(formula, table).fit()
    assert_allclose(ours.summary(), theirs.summary2().tables[1], rtol=1e-8)
    assert_allclose([ours.f_statistic, ours.f_p_value], [theirs.fvalue, theirs.f_pvalue], 1e-8)


def test_how_much_could_be_hiding():
    radio = cu.regress("Sales ~ Radio", ADS).summary().loc["Radio", ["lower", "upper"]]
    newspaper = cu.regress(FULL, ADS).summary().loc["Newspaper", ["lower", "upper"]]
    assert (1000 * radio).round().tolist() == [162, 243]
    assert (1000 * newspaper).round().tolist() == [-13, 11]


@pytest.mark.parametrize(
    ("kind", "prefix", "ends"),
    [("mean", "mean", [10.985, 11.528]), ("prediction", "obs", [7.930, 14.583])],
)
def test_the_two_intervals_for_a_plan(kind, prefix, ends):
    ours = cu.regress("Sales ~ TV + Radio", ADS).interval(PLAN, kind)[["lower", "upper"]]
    theirs = smf.ols("Sales ~ TV + Radio", ADS).fit().get_prediction(PLAN).summary_frame()
    assert_allclose(ours, theirs[[f"{prefix}_ci_lower", f"{prefix}_ci_upper"]])
    assert ours.iloc[0].tolist() == approx(ends, abs=0.0005)


def test_the_markets_outside_the_band_are_all_below_it_on_the_right():
    band = cu.regress("Sales ~ Radio", ADS).interval(ADS)
    assert (ADS["Sales"] < band["upper"]).all()
    assert (ADS["Radio"][ADS["Sales"] < band["lower"]] > 25).tolist() == [True] * 10


def test_ten_markets_find_radio_about_two_times_in_three():
    shift = 0.2 / (4 / (ADS["Radio"][:10].std(ddof=0) * np.sqrt(10)))
    assert stats.nct.sf(stats.t.ppf(0.975, 8), 8, shift) == approx(2 / 3, abs=0.03)


def bias_error_by_formula():
    x = ADS["Radio"].to_numpy()[:25]
    return 6 * np.sqrt(np.mean(x**2) / (25 * x.var()))


def penguin_range():
    model = smf.ols("body_mass_g ~ flipper_length_mm", PENGUINS).fit()
    bird = pd.DataFrame({"flipper_length_mm": [215]})
    return model.get_prediction(bird).conf_int(obs=True, alpha=0.01)[0]


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        ("6.1", round(bias_error_by_formula(), 1)),
        ("6.2", 450),
        ("6.3", lambda w, error, spare, level: stats.t.interval(level, spare, w, error)),
        ("6.4", lambda w, error, spare, claim: stats.f.sf(((w - claim) / error) ** 2, 1, spare)),
        ("6.5", ["Leaflets", "posters"]),
        ("6.6", penguin_range().round()),
        ("6.7", lambda values, picks: pd.DataFrame(values[picks]).median(axis=1).std()),
        ("6.8", lambda r2, n, k: (n - k - 1) / k / (1 / r2 - 1)),
    ],
)
def test_an_answer_reached_another_way_passes(key, answer):
    assert grade(find(key), answer).status == "correct"


def test_the_f_exercise_gives_the_fits_own_f():
    fit = cu.regress(FULL, ADS)
    assert find("6.8").solve(fit.r_squared, 200, 3) == approx(fit.f_statistic)
