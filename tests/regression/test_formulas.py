import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy import log, sqrt  # noqa: F401  (statsmodels looks for these among our variables)
from numpy.testing import assert_allclose

import course_utils as cu

ADS, PENGUINS = cu.load("advertising"), cu.load("penguins")


@pytest.mark.parametrize(("errors", "kind"), [("classical", "nonrobust"), ("robust", "HC3")])
@pytest.mark.parametrize(
    ("formula", "table"),
    [
        ("Sales ~ TV + Radio + Newspaper", ADS),
        ("Sales ~ sqrt(TV) * Radio", ADS),
        ("log(Sales) ~ np.log(TV) + I(Radio ** 2) - 1", ADS),
        ("Sales ~ (TV + Radio + Newspaper) ** 2", ADS),
        ("Sales ~ center(TV) * center(Radio)", ADS),
        ("body_mass_g ~ species * flipper_length_mm + sex + C(year)", PENGUINS),
        ("body_mass_g ~ 0 + species + bill_depth_mm", PENGUINS.dropna()),
    ],
)
def test_agrees_with_statsmodels(formula, table, errors, kind):
    fit = cu.regress(formula, table, errors=errors)
    peer = smf.ols(formula, table).fit(cov_type=kind, use_t=True)
    columns = np.column_stack([peer.params, peer.bse, peer.tvalues, peer.pvalues, peer.conf_int()])
    assert_allclose(fit.summary().loc[peer.params.index], columns, rtol=1e-7)
    assert_allclose(fit.residuals(table), -peer.resid, atol=1e-8)
    assert fit.n_rows == peer.nobs
    if "0 +" in formula:  # With no intercept term, R² is measured from zero, as R measures it.
        assert_allclose(fit.r_squared, 1 - peer.ssr / peer.uncentered_tss)
    else:
        assert_allclose([fit.r_squared, fit.f_statistic], [peer.rsquared, peer.fvalue])
    rows = table.dropna().iloc[[5, 150]]
    assert_allclose(pickle.loads(pickle.dumps(fit)).predict(rows), peer.fittedvalues[rows.index])


def test_small_integers_are_squared_without_overflow():
    x = np.arange(20_000, 80_000, 10_000, dtype="int32")
    table = pd.DataFrame({"x": x, "y": 100 + 3.0 * x - 2e-5 * x.astype(float) ** 2})
    assert_allclose(cu.regress("y ~ x + I(x**2)", table).coefficients, [100, 3, -2e-5], rtol=1e-10)
    assert_allclose(cu.regress("y ~ x + x:z", table.assign(z=x)).coefficients, [100, 3, -2e-5])


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("Sales ~ TV**2", r"I\(TV\*\*2\)"),
        ("Sales ~ Radio + TV^2", r"I\(TV\*\*2\)"),
        ("Sales ~ (TV)**3", r"I\(TV\*\*3\)"),
        ("Sales ~ I(TV^2)", "not a power"),
        ("Sales ~ TV / Radio", r"I\(TV / Radio\)"),
        ("Sales ~ radio", "Did you mean 'Radio'"),
        ("Sales ~ log(Radoi)", "Did you mean 'Radio'"),
        ("Sales ~ . - Newspapr", "Did you mean 'Newspaper'"),
        ("Sales ~ ADS", "no column 'ADS'"),
        ("Sales ~ I(TV - TV.mean())", "can't use TV.mean"),
        ("Sales ~ print(1)", "can't use print"),
        ("Sales ~ log(Radio)", "row 128, where Radio is 0"),
        ("Sales ~ TV +", "Can't read"),
        ("Sales ~ TV Radio", "backticks"),
        ("TV + Radio", "needs a target"),
        ("Sales + TV ~ Radio", "one target"),
        ("Sales ~ Sales + TV", "both sides"),
        ("Sales ~ 2:TV", r"I\("),
        ("Sales ~ C(TV)", "different values, like an id"),
        ("Sales ~ TV + Radio + I(TV + Radio)", "redundant"),
    ],
)
def test_a_formula_that_would_mislead_is_refused(formula, cause):
    radio = ADS["Radio"]  # noqa: F841  (a formula must not find this)
    with pytest.raises(ValueError, match=cause):
        cu.regress(formula, ADS)


def test_blanks_are_left_out_and_named():
    table = ADS.assign(unused=np.nan)
    table.loc[3, "TV"] = table.loc[9, "Sales"] = np.nan
    fit = cu.regress("Sales ~ TV", table)
    assert_allclose(fit.coefficients, cu.regress("Sales ~ TV", ADS.drop([3, 9])).coefficients)
    assert "Left out 2 rows with a blank: 3, 9." in repr(fit)
    assert fit.predict(table).isna().tolist() == table["TV"].isna().tolist()
    with pytest.raises(ValueError, match="no rows with a value"):
        cu.regress("Sales ~ unused", table)
    with pytest.raises(ValueError, match="'TV' is inf in row 2"):
        cu.regress("Sales ~ TV", table.replace(44.5, np.inf))


@pytest.mark.parametrize("dtype", [object, "str", "string", "string[pyarrow]", "category"])
def test_text_of_any_type_is_a_category(dtype):
    fit = cu.regress("body_mass_g ~ species", PENGUINS.astype({"species": dtype}))
    means = PENGUINS.groupby("species")["body_mass_g"].mean()
    assert_allclose(fit.predict({"species": means.index}), means)
    with pytest.raises(ValueError, match=r"'Emperor'.* never saw.*'Adelie', 'Chinstrap', 'Gentoo'"):
        fit.predict({"species": "Emperor"})


def test_a_baseline_can_be_chosen_and_unused_levels_are_ignored():
    order = pd.CategoricalDtype(["Emperor", "Gentoo", "Adelie", "Chinstrap"])
    by_order = cu.regress("body_mass_g ~ species", PENGUINS.astype({"species": order}))
    by_name = cu.regress("body_mass_g ~ C(species, Treatment('Gentoo'))", PENGUINS)
    assert_allclose(by_order.coefficients, by_name.coefficients)
    assert by_order.coefficients["Intercept"] == pytest.approx(5076.016, abs=0.001)


def test_an_unseen_code_is_refused():
    with pytest.raises(ValueError, match="2010.* never saw"):
        cu.regress("body_mass_g ~ C(year)", PENGUINS).predict({"year": 2010})


def test_an_id_is_refused():
    with pytest.raises(ValueError, match="'name' has 200 different values"):
        cu.regress("Sales ~ .", ADS.assign(name=[f"town {i}x" for i in range(200)]))


def test_a_dot_skips_row_numbers_and_keeps_odd_headers_as_text():
    table = ADS.reset_index().rename(columns={"TV": "print(1)", "Radio": "a b"})
    fit = cu.regress("Sales ~ .", table)
    assert list(fit.coefficients.index) == ["Intercept", "print(1)", "a b", "Newspaper"]
    assert "'Market', which only numbers the rows" in repr(fit)
    assert "Market" in cu.regress("Sales ~ .", table[["Market", "Sales"]]).coefficients
    assert "Market" in cu.regress("Sales ~ . + Market", table).coefficients


@pytest.mark.parametrize("unit", ["s", "ns"])
def test_a_date_is_counted_in_days(unit):
    mondays = pd.date_range("2024-01-01", periods=6, freq="7D", unit=unit)
    fit = cu.regress("y ~ day", pd.DataFrame({"day": mondays, "y": range(100, 136, 7)}))
    assert fit.coefficients["day"] == pytest.approx(1)
    assert "counted in days" in repr(fit)
    assert fit.predict({"day": "2024-03-01"}).item() == pytest.approx(160)


def test_a_row_that_only_fits_itself_leaves_the_other_robust_errors_alone():
    fit = cu.regress("Sales ~ TV + first", ADS.assign(first=ADS.index == 1), errors="robust")
    rest = smf.ols("Sales ~ TV", ADS.drop(1)).fit(cov_type="HC3")
    assert_allclose(fit.std_errors[:2], rest.bse)
    line_error = rest.get_prediction(ADS.loc[[1]]).se_mean[0]
    assert fit.std_errors["first"] == pytest.approx(np.hypot(line_error, rest.scale**0.5))
    assert fit.notes[-1].endswith("as noisy as the average row: 1.")
