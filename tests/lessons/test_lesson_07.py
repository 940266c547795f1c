"""The figures that lesson 07 rests on, through the public API and against statsmodels."""

import numpy as np
import pytest
import statsmodels.formula.api as smf

import course_utils as cu
from course_utils.exercises.lesson_07 import true_error


def test_anscombes_four_sets_share_a_line():
    for _, rows in cu.load("anscombe").groupby("set"):
        fit = cu.regress("y ~ x", rows)
        assert [*fit.coefficients.round(2), round(fit.r_squared, 2)] == [3, 0.5, 0.67]


@pytest.mark.parametrize(
    ("terms", "r_squared"),
    [("TV + Radio", 0.897), ("TV * Radio", 0.968), ("np.sqrt(TV) * Radio", 0.993)],
)
def test_each_shape_fits_better_and_market_131_has_the_most_influence(terms, r_squared):
    ads = cu.load("advertising")
    fit, theirs = cu.regress(f"Sales ~ {terms}", ads), smf.ols(f"Sales ~ {terms}", ads).fit()
    assert round(fit.r_squared, 3) == r_squared
    assert np.allclose(fit.coefficients, theirs.params)
    distances = cu.diagnose(fit, ads).measures["cooks_distance"]
    assert distances.idxmax() == 131
    assert np.allclose(distances, theirs.get_influence().cooks_distance[0])


def test_twice_the_bill_goes_with_60_percent_more_tip():
    fit = cu.regress("log(tip) ~ log(total_bill)", cu.load("tips"))
    small, large = np.exp(fit.predict({"total_bill": [15, 30]}))
    assert large / small == pytest.approx(1.60, abs=0.005)


def test_a_categorys_weights_are_steps_from_the_baselines_mean():
    penguins = cu.load("penguins").dropna()
    adelie, chinstrap, gentoo = penguins.groupby("species")["body_mass_g"].mean()
    fit = cu.regress("body_mass_g ~ species", penguins)
    assert np.allclose(fit.coefficients, [adelie, chinstrap - adelie, gentoo - adelie])


def test_the_penguins_slope_flips_with_species():
    penguins, formula = cu.load("penguins").dropna(), "bill_depth_mm ~ bill_length_mm"
    assert cu.regress(formula, penguins).summary().loc["bill_length_mm", "upper"] < 0
    assert cu.regress(f"{formula} + species", penguins).summary().loc["bill_length_mm", "lower"] > 0


def test_the_tips_robust_error_is_statsmodels_hc3():
    tips = cu.load("tips")
    ours = cu.regress("tip ~ total_bill", tips, errors="robust").std_errors
    assert np.allclose(ours, smf.ols("tip ~ total_bill", tips).fit(cov_type="HC3").bse)
    assert round(ours["total_bill"], 4) == 0.0121


def test_the_true_error_of_exercise_8_is_the_simulated_wobble():
    bill = cu.load("tips")["total_bill"].to_numpy()
    noise = np.random.default_rng(0).normal(0, 0.05 * bill, (10_000, len(bill)))
    wobble = np.polyfit(bill, noise.T, 1)[0].std()
    assert true_error.solve(bill, 0.05 * bill) == pytest.approx(wobble, rel=0.03)
