"""The measures against statsmodels, the findings on known tables, and awkward fits."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.outliers_influence import variance_inflation_factor

import course_utils as cu

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def diagnose(formula, rows, **options):
    return cu.diagnose(cu.regress(formula, rows, **options), rows)


def kinds(formula, rows):
    return [finding.kind for finding in diagnose(formula, rows).findings]


def sound(n=200, seed=1):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame({"a": rng.uniform(1, 9, n), "b": rng.uniform(1, 9, n)})
    rows["g"] = rng.choice(["north", "south", "west"], n)
    rows["noise"] = rng.normal(size=n)
    return rows.assign(y=rows.a + rows.b + rows.noise)


@pytest.mark.parametrize(
    "formula", ["tip ~ total_bill * smoker + C(size)", "tip ~ 0 + total_bill", "np.log(tip) ~ day"]
)
def test_measures_match_statsmodels(formula):
    tips = cu.load("tips")
    ours, theirs = diagnose(formula, tips).measures, smf.ols(formula, tips).fit().get_influence()
    assert np.allclose(ours["leverage"], theirs.hat_matrix_diag)
    assert np.allclose(ours["studentized"], -theirs.resid_studentized_external)
    assert np.allclose(ours["cooks_distance"], theirs.cooks_distance[0])


def test_inflation_matches_statsmodels():
    longley = cu.load("longley")
    found = diagnose("Employed ~ .", longley)
    X = longley[found.inflation.index].assign(ones=1.0).to_numpy()
    assert np.allclose(found.inflation, [variance_inflation_factor(X, j) for j in range(6)])
    assert [finding.kind for finding in found.findings] == ["few rows", "collinearity"]
    assert "Armed_Forces" not in found.findings[1].columns


def test_anscombes_quartet_gets_four_different_verdicts():
    sets = [rows.reset_index() for _, rows in cu.load("anscombe").groupby("set")]
    found = [[(f.kind, f.rows) for f in diagnose("y ~ x", rows).findings] for rows in sets]
    assert found == [[], [("bend", ())], [("influential", (2,))], [("influential", (7,))]]


def test_advertising_and_the_weight_quoted_without_market_131():
    ads, formula = cu.load("advertising"), "Sales ~ TV + Radio + Newspaper"
    interaction, bend, row = diagnose(formula, ads).findings
    assert (interaction.columns, bend.columns, row.rows) == (("TV", "Radio"), ("TV",), (131,))
    assert f"to {smf.ols(formula, ads.drop(131)).fit().params['TV']:.3g}." in row.message


@pytest.mark.parametrize(
    ("extra", "term"),
    [
        ("(a - 5) ** 2 / 2", "I(a**2)"),
        ("12 * log(a)", "log(a)"),
        ("a * b / 2", "a:b"),
        ("a * (g == 'west')", "a:g"),
    ],
)
def test_taking_the_advice_clears_the_finding(extra, term):
    rows = sound(500)
    rows["y"] += rows.eval(extra)
    assert term in diagnose("y ~ a + b + g", rows).findings[0].advice
    assert kinds(f"y ~ a + b + g + {term}", rows) == []


def test_a_missing_intercept_is_named():
    (finding,) = diagnose("y ~ 0 + a + b", sound().eval("y = y + 9")).findings
    assert "intercept" in finding.advice


def test_rows_keep_their_labels_when_others_are_blank():
    rows = sound().set_axis(range(2, 202))
    rows.loc[[5, 9], "a"], rows.loc[50, "y"] = np.nan, 99
    complete = rows.dropna()
    for fit in cu.regress("y ~ a + b", rows), cu.least_squares(complete[["a", "b"]], complete.y):
        assert [finding.rows for finding in cu.diagnose(fit, rows).findings] == [(50,)]


@pytest.mark.parametrize("slip", [100, 1e9])
def test_a_slip_in_a_feature_is_named_however_large(slip):
    rows = sound()
    rows.loc[17, "a"] *= slip
    assert (17,) in [f.rows for f in diagnose("y ~ a + b", rows).findings]


def test_many_outliers_do_not_hide_each_other():
    rows = sound(400)
    rows.loc[::16, "y"] += 30
    named = {row for finding in diagnose("y ~ a + b", rows).findings for row in finding.rows}
    assert named == set(range(0, 400, 16))


def test_a_noisy_category_is_named_and_robust_errors_change_the_advice():
    rows = sound().eval("y = y + 3 * noise * (g == 'west')")
    (plain,), (robust,) = (
        diagnose("y ~ a + b + g", rows, errors=errors).findings
        for errors in ("classical", "robust")
    )
    assert (plain.kind, plain.columns) == ("spread", ("g",))
    assert "where g is west." in plain.message
    assert 'errors="robust"' in plain.advice
    assert "already" in robust.advice


def test_a_terms_own_parts_are_not_called_collinear():
    rows = sound().eval("a = a + 2000").assign(g=["first"] * 3 + ["south", "west"] * 98 + ["west"])
    assert kinds("y ~ a * b + I(a**2) + g", rows) == []
    assert kinds("y ~ 0 + g + a + b", rows) == []
    ready = rows[["a", "b"]].assign(square=rows.a**2, product=rows.a * rows.b)
    ready = ready.join(pd.get_dummies(rows.g, drop_first=True))
    assert cu.diagnose(cu.least_squares(ready, rows.y), ready.join(rows.y)).findings == []


def test_a_column_that_repeats_a_category_is_named():
    rows = sound().assign(price=lambda r: (r.g == "west") + np.sin(r.index) / 50)
    (finding,) = diagnose("y ~ a + b + g + price", rows).findings
    assert (finding.kind, finding.columns) == ("collinearity", ("g", "price"))


def test_sorting_is_not_mistaken_for_time():
    by_target = diagnose("y ~ a", sound().sort_values("y"))
    assert "order" not in [finding.kind for finding in by_target.findings]
    assert "sorted by y" in by_target.notes[0]
    assert kinds("y ~ a + b", sound().eval("y = y + (a - 5) ** 2").sort_values("a")) == ["bend"]


def test_an_exact_fit_has_no_findings():
    found = diagnose("y ~ a + b", sound().eval("y = 0.1 * a + b / 3 + 1e6"))
    assert found.findings == []
    assert "nothing to report" in repr(found)
    assert "exact" in repr(found)


@pytest.mark.parametrize("n", range(3, 9))
def test_with_hardly_a_spare_row_that_is_the_only_finding(n):
    assert kinds("y ~ a + b", sound(n)) == ["few rows"]


def test_a_categorys_only_row_gets_a_note_and_no_finding():
    rows = sound()
    rows.loc[8, ["g", "y"]] = "east", 500
    found = diagnose("y ~ a + b + g", rows)
    assert found.findings == []
    assert found.notes[0].startswith("Row 8 could not be checked")


def test_dates_are_columns_like_any_other():
    rows = sound().assign(day=pd.date_range("2024-01-01", periods=200))
    assert kinds("y ~ a + b + day", rows) == []
    rows["y"] += (rows.index - 100) ** 2 / 1000
    assert diagnose("y ~ a + b + day", rows).findings[0].columns == ("day",)


def test_many_rows_need_little_memory_and_forgive_negligible_faults():
    rows = sound(300_000)
    noise = (rows.noise + 0.05 * np.roll(rows.noise, 1)) * (1 + rows.a / 100)
    rows["y"] = rows.a + rows.b + 0.01 * rows.a**2 + 0.005 * rows.a * rows.b + noise
    rows["c"] = rows.a + np.random.default_rng(2).normal(0, 0.5, len(rows))
    rows.loc[5, "y"] += 8
    fit = cu.regress("y ~ a + b + c", rows)
    tracemalloc.start()
    found = cu.diagnose(fit, rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.findings == []
    assert peak < 400 * len(rows)
    assert kinds("y ~ a + b", rows.eval("y = y + a * b / 5")) == ["interaction"]


def test_names_stay_text_in_html():
    rows = sound().eval("y = y + (a - 5) ** 2").rename(columns={"a": "<b>$a$"})
    html = cu.diagnose(cu.least_squares(rows[["<b>$a$", "b"]], rows.y), rows)._repr_html_()
    assert "&lt;b&gt;<span>$</span>a" in html
    assert "<b>" not in html


def test_another_table_is_refused():
    rows = sound()
    fit = cu.regress("y ~ a", rows)
    for other, complaint in [
        (rows.head(50), "200 rows"),
        (sound(seed=2), "fit it again"),
        (rows.drop(columns="a"), "no column 'a'"),
        ("table.csv", "read_table"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            cu.diagnose(fit, other)
