import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import course_utils as cu

ADS = cu.load("advertising")
X, Y = ADS[["TV", "Radio", "Newspaper"]], ADS["Sales"]
REGIONS = pd.get_dummies(pd.Series(np.resize(["east", "north", "west"], 200), index=ADS.index))


@pytest.mark.parametrize("intercept", [True, False])
def test_agrees_with_statsmodels(intercept):
    fit = cu.least_squares(X, Y, intercept=intercept)
    peer = sm.OLS(Y, sm.add_constant(X) if intercept else X).fit()
    columns = [peer.params, peer.bse, peer.tvalues, peer.pvalues, peer.conf_int()]
    assert_allclose(fit.summary(), np.column_stack(columns), rtol=1e-9)
    assert_allclose(fit.covariance, peer.cov_params(), rtol=1e-9)
    assert_allclose(
        [fit.r_squared, fit.residual_sd, fit.f_statistic, fit.f_p_value],
        [peer.rsquared, peer.scale**0.5, peer.fvalue, peer.f_pvalue],
        rtol=1e-9,
    )
    assert_allclose(fit.residuals(ADS), -peer.resid, atol=1e-12)
    theirs = peer.get_prediction().summary_frame(alpha=0.1)
    assert_allclose(fit.interval(X, level=0.9), theirs[["mean", "obs_ci_lower", "obs_ci_upper"]])
    assert_allclose(fit.interval(X, "mean", 0.9)["lower"], theirs["mean_ci_lower"])
    gap = peer.t_test("Radio - TV")
    assert_allclose(fit.difference("Radio", "TV")[["lower", "upper"]], gap.conf_int()[0])


@pytest.mark.parametrize("fitter", [cu.least_squares, cu.descend])
@pytest.mark.parametrize(
    ("features", "target", "cause"),
    [
        (X.assign(total=X["TV"] + X["Radio"]), Y, "'total' is redundant.* from 'TV', 'Radio', so"),
        (X.assign(total=X["TV"] + X["Radio"]).astype("f4"), Y, "'total' is redundant"),
        (REGIONS, Y, "'west' is redundant.*'east', 'north'"),
        (X.assign(fee=0.1), Y, "'fee' never varies"),
        ([0.3, 0.1 + 0.2, 0.3], [1, 2, 4], "never varies"),
        (X[:3], Y[:3], "at least 4 rows"),
        (X[:0], Y[:0], "no rows"),
        (X.replace(44.5, np.inf), Y, "'TV' is inf in row 2"),
        (X, Y.mask(Y.index == 7), "'Sales' has a blank .* row 7"),
        ([1, None, 3], [1, 2, 3], "blank .* row 1"),
        (pd.Series([1, None, 3], dtype="Int64"), [1, 2, 3], "blank"),
        (np.ma.masked_equal([1, 2, 3], 2), [1, 2, 3], "blank"),
        (X, Y[1:], "200 rows but y has 199"),
        (X, Y[::-1], "different row labels"),
        (X, X, "y has 3 columns"),
        (["1", "2", "3"], [1, 2, 3], "other than numbers"),
        (pd.date_range("2024", periods=3), [1, 2, 3], "dates"),
        ([1e200, 2e200, 4e200], [1, 2, 3], "too large"),
        ([1e-160, 2e-160, 4e-160], [1, 2, 3], "too small"),
        (np.zeros((2, 5000)), [1, 2], "limit is 1,000"),
    ],
)
def test_a_question_with_no_single_answer_is_refused(fitter, features, target, cause):
    with pytest.raises(ValueError, match=cause):
        fitter(features, target)


def test_faults_are_found_in_large_tables_too():
    table = np.random.default_rng(0).normal(50, 9, size=(600_000, 3))
    with pytest.raises(ValueError, match="'x4' is redundant"):
        cu.least_squares(np.column_stack([table, table.sum(axis=1)]), table[::-1, 0])
    table[599_990, 1] = np.nan
    with pytest.raises(ValueError, match=r"'x2' has a blank .* row 599990"):
        cu.least_squares(table[:, :2], table[:, 2])


def test_nearly_redundant_columns_are_fitted():
    noise = np.random.default_rng(0).normal(0, 1e-6, 200)
    fit = cu.least_squares(X.assign(total=X["TV"] + X["Radio"] + noise), Y)
    assert fit.std_errors["total"] > 1e4


@pytest.mark.parametrize("x", [[0.1, 0.2, 0.3, 0.7], [0.1, 0.7]])
def test_no_p_value_is_invented_without_noise(x):
    fit = cu.least_squares(x, [0.3 * value + 0.7 for value in x])
    assert_allclose(fit.coefficients, [0.7, 0.3])
    assert fit.summary()[["t", "p"]].isna().all(axis=None)
    assert np.isnan(fit.f_p_value)
    assert "no p-values" in repr(fit) or "no error can be" in repr(fit)


def test_a_constant_target_has_a_flat_line():
    assert cu.least_squares([1, 2, 4], [5, 5, 5]).coefficients.tolist() == [5, 0]


def test_new_rows_are_matched_by_name():
    table = pd.DataFrame({"tv": [1, 2, 3, 4], "radio": [1, 0, 5, 2]})
    fit = cu.least_squares(table, 10 + 2 * table["tv"] + 5 * table["radio"])
    assert_allclose(fit.predict(pd.DataFrame({"radio": [1, 2], "tv": [10, 20]})), [35, 60])
    for one in ({"radio": 1, "tv": 10}, pd.Series({"radio": 1, "tv": 10}), [10, 1], [[10, 1]]):
        assert_allclose(pickle.loads(pickle.dumps(fit)).predict(one), [35])
    with pytest.raises(ValueError, match="no column 'tv'. Did you mean 'TV'"):
        fit.predict({"TV": 1, "radio": 2})
    with pytest.raises(ValueError, match="shape"):
        fit.predict([1, 2, 3])


def test_one_feature_takes_a_number_a_list_or_its_column():
    fit = cu.least_squares(ADS["Radio"], Y)
    assert_allclose(fit.predict(30), fit.predict([30, 40])[:1])
    assert fit.predict(ADS["Radio"]).equals(fit.predict(ADS))


def test_names_stay_text_on_the_page():
    page = cu.least_squares(X.rename(columns={"TV": "<b>$a$</b>"}), Y)._repr_html_()
    assert "<b>" not in page
    assert "$a$" not in page


@pytest.mark.parametrize("dtype", ["f8", "f4", "i4", "i2"])
def test_a_large_array_is_not_copied_whole(dtype):
    table = np.random.default_rng(0).integers(0, 999, (4_000_000, 4)).astype(dtype)
    cu.least_squares(table[:500_000, :3], table[:500_000, 3])
    tracemalloc.start()
    cu.least_squares(table[:, :3], table[:, 3])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < table.nbytes / 4


def test_a_small_fit_loads_nothing_heavy():
    program = (
        "import sys, course_utils as cu; cu.regress('Employed ~ .', cu.load('longley'));"
        "print({'numba', 'tensorflow', 'dask', 'matplotlib', 'ipywidgets'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
