"""next_dollar, against statsmodels and against simulated markets whose truth is known."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from pytest import approx

import course_utils as cu

ADS, TWO = cu.load("advertising"), ["TV", "Radio"]
CURVED = cu.regress("Sales ~ sqrt(TV) * Radio", ADS)


def regions():
    """A is the better channel in the north, and B in the south, where far more is spent on A."""
    rng = np.random.default_rng(0)
    north = np.arange(300) < 100
    table = pd.DataFrame({"A": rng.uniform(0, 20, 300) + 50 * ~north, "B": rng.uniform(0, 20, 300)})
    table["region"], table["heat"] = np.where(north, "north", "south"), rng.uniform(0, 30, 300)
    table["day"] = pd.date_range("2020-01-01", periods=300)[rng.permutation(300)]
    table["y"] = np.where(north, 3, 1) * table["A"] + 2 * table["B"] + rng.normal(0, 1, 300)
    return table


@pytest.mark.parametrize(("errors", "kind"), [("classical", "nonrobust"), ("robust", "HC3")])
def test_gains_and_leads_match_statsmodels(errors, kind):
    fit = cu.regress("Sales ~ sqrt(TV) * Radio", ADS, errors=errors)
    found = cu.next_dollar(fit, ADS, TWO, 10, at={"TV": 90, "Radio": 25}, level=0.9)
    tv = np.array([0, 10 - 90**0.5, 0, 25 * (10 - 90**0.5)])
    radio = np.array([0, 0, 10, 10 * 90**0.5])
    peer = smf.ols("Sales ~ np.sqrt(TV) * Radio", ADS).fit(cov_type=kind, use_t=True)
    test = peer.t_test([radio, tv, radio - tv])
    expected = np.column_stack([test.effect, test.conf_int(alpha=0.1)])
    assert_allclose(np.vstack([found.table, found.leads]), expected)
    assert (found.best, list(found.table.index)) == ("Radio", ["Radio", "TV"])


def test_a_fit_on_plain_columns_works():
    fit = cu.least_squares(ADS[TWO], ADS["Sales"], intercept=False)
    assert_allclose(cu.next_dollar(fit, ADS, TWO).table["gain"][TWO], fit.coefficients)


def test_a_logged_target_gives_percentages():
    fit = cu.regress("log(Sales) ~ log(TV) + Radio", ADS)
    found = cu.next_dollar(fit, ADS, TWO, 10, at={"TV": 50, "Radio": 20})
    weight = fit.summary().loc["log(TV)", ["estimate", "lower", "upper"]]
    assert_allclose(found.table.loc["TV"], 100 * (1.2**weight - 1))
    assert "Gain in Sales (%)" in found.heading


def test_a_category_is_held_fixed_or_averaged_over():
    table = regions()
    fit = cu.regress("y ~ A * region + B", table)
    for region, best in [("north", "A"), ("south", "B")]:
        assert cu.next_dollar(fit, table, ["A", "B"], at={"region": region}).best == best
    slope, change = fit.coefficients[["A", "A:region[T.south]"]]
    everywhere = cu.next_dollar(fit, table, ["A", "B"])
    assert everywhere.table.loc["A", "gain"] == approx(slope + change * 2 / 3)
    with pytest.raises(ValueError, match="nothing like A 60"):  # Only the south spends so much.
        cu.next_dollar(fit, table, ["A", "B"], at={"region": "north", "A": 60, "B": 10})


def test_numbers_and_dates_are_held_as_given_or_at_their_mean():
    table = regions().query("region == 'north'")
    fit = cu.regress("y ~ A * heat + B + day", table)
    slope, change = fit.coefficients[["A", "A:heat"]]
    for at, heat in [({"heat": 20, "day": "2020-06-01"}, 20), (None, table["heat"].mean())]:
        found = cu.next_dollar(fit, table, ["A", "B"], at=at)
        assert found.table.loc["A", "gain"] == approx(slope + change * heat)
        assert "day 2020-0" in found.notes[0]
    with pytest.raises(ValueError, match="'heat' at 45, and it was observed only from"):
        cu.next_dollar(fit, table, ["A", "B"], at={"heat": 45})


def test_a_step_outside_the_observed_spending_gets_no_estimate():
    found = cu.next_dollar(CURVED, ADS, TWO, 10, at=ADS.loc[3])
    assert found.best is None
    assert "more on Radio leaves the observed spending" in found.verdict
    assert found.table["gain"].isna().to_dict() == {"TV": False, "Radio": True}


def test_budgets_that_are_each_in_range_but_were_never_combined_are_refused():
    fit = cu.regress("Sales ~ Radio + Newspaper", ADS)
    for channels in (["Radio", "Newspaper"], "Radio"):
        with pytest.raises(ValueError, match="holds nothing like"):
            cu.next_dollar(fit, ADS, channels, at={"Radio": 8, "Newspaper": 105})


def test_spending_that_is_either_off_or_on_starts_from_an_observed_row():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"A": rng.uniform(90, 110, 100) * (np.arange(100) % 2)})
    table["B"] = rng.uniform(0, 20, 100)
    table["y"] = table["A"] + 2 * table["B"] + rng.normal(size=100)
    fit = cu.regress("y ~ A + B", table)
    found = cu.next_dollar(fit, table, ["A", "B"])
    assert (found.best, "starts from a row" in found.notes[0]) == ("B", True)
    with pytest.raises(ValueError, match="holds nothing like A 50"):
        cu.next_dollar(fit, table, ["A", "B"], at={"A": 50, "B": 10})


@pytest.mark.parametrize(
    ("weights", "rows", "words"),
    [
        ((2, 2), 30, "includes zero"),
        ((-1, -2), 30, "None of them"),
        ((0, -2), 30, "whether more on A gains anything"),
        ((3, 1), 3, "no spare rows"),
    ],
)
def test_no_winner_is_invented_from_an_exact_fit(weights, rows, words):
    table = pd.DataFrame(np.random.default_rng(1).uniform(0, 50, (rows, 2)), columns=["A", "B"])
    table["y"] = 200 + table @ np.array(weights)
    found = cu.next_dollar(cu.regress("y ~ A + B", table), table, ["A", "B"], 0.01)
    assert found.best is None
    assert words in found.verdict


def test_intervals_cover_the_truth_and_equal_channels_seldom_get_a_winner():
    rng, names = np.random.default_rng(0), ["A", "B", "C"]
    table = pd.DataFrame(rng.uniform(1, 50, (80, 3)), columns=names)
    truth, covered, winners = 2 * (26**0.5 - 5), [], 0
    for _ in range(300):
        noise = rng.normal(size=80) * table["A"] / 25
        table["y"] = 2 * np.sqrt(table[names]).sum(axis=1) + noise
        fit = cu.regress("y ~ sqrt(A) + sqrt(B) + sqrt(C)", table, errors="robust")
        found = cu.next_dollar(fit, table, names, at=dict.fromkeys(names, 25))
        covered.append((found.table["lower"] <= truth) & (truth <= found.table["upper"]))
        winners += found.best is not None
    assert np.mean(covered) == approx(0.95, abs=0.02)
    assert winners <= 0.05 * 300


@pytest.mark.parametrize("ask", [cu.next_dollar, cu.split_budget])
def test_a_users_text_stays_text(ask):
    table = ADS.rename(columns={"TV": "<b>$TV$</b>"}).assign(kind=["<i>", "x"] * 100)
    fit = cu.regress("Sales ~ `<b>$TV$</b>` + Radio + kind", table)
    found = ask(fit, table, ["<b>$TV$</b>", "Radio"], 60, at={"kind": "<i>"})
    html = found._repr_html_()
    assert "&lt;b&gt;<span>$</span>TV" in html and "&lt;i&gt;" in html
    assert "<i>" not in html and "$TV" not in html
    assert "<b>$TV$</b>" in repr(found)


@pytest.mark.parametrize("ask", [cu.next_dollar, cu.split_budget])
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"fit": ADS}, "first argument is a fit"),
        ({"fit": cu.regress("sqrt(Sales) ~ TV + Radio", ADS)}, "not a gain in Sales"),
        ({"fit": cu.regress("log(Sales / TV) ~ TV + Radio", ADS)}, "not a gain in"),
        ({"fit": cu.regress("Sales ~ TV + C(Radio > 9)", ADS)}, "'Radio' is a category"),
        ({"data": "ads.csv"}, "DataFrame that was fitted"),
        ({"data": ADS.drop(columns="TV")}, "no column 'TV'"),
        ({"data": ADS * 1000}, "not the table that was fitted"),
        ({"data": pd.concat([ADS, ADS])}, "not the table that was fitted"),
        ({"data": ADS.head(0)}, "no complete rows"),
        ({"channels": []}, "lists the columns"),
        ({"channels": 60}, "lists the columns"),
        ({"channels": ["TV", "TV"]}, "twice"),
        ({"channels": ["TV", "Newspaper"]}, "says nothing about 'Newspaper'"),
        *[({"money": bad}, "positive number") for bad in (0, -5, np.nan, np.inf, "60", None)],
        ({"level": 95}, "between 0 and 1"),
        ({"at": 3}, "one market"),
        ({"at": ADS}, "one market"),
        ({"at": ADS.head(0)}, "no rows"),
        ({"at": {"tv": 5}}, "Did you mean 'TV'"),
        ({"at": {"TV": np.nan}}, "no usable value"),
        ({"at": {"TV": "lots"}}, "should hold numbers"),
        ({"at": {"TV": -5}}, "TV -5"),
    ],
)
def test_bad_input_is_refused_with_the_cause(ask, change, words):
    given = {"fit": CURVED, "data": ADS, "channels": TWO, "money": 60} | change
    first = [given.pop(name) for name in ("fit", "data", "channels", "money")]
    with pytest.raises(ValueError, match=words):
        ask(*first, **given)


def test_z_scores_and_unknown_categories_are_refused():
    z_scores, table = (ADS - ADS.mean()) / ADS.std(), regions()
    with pytest.raises(ValueError, match="negative in row 131"):
        cu.next_dollar(cu.regress("Sales ~ TV + Radio", z_scores), z_scores, TWO)
    with pytest.raises(ValueError, match="choose from 'north', 'south'"):
        cu.next_dollar(cu.regress("y ~ A + region", table), table, "A", at={"region": "east"})


def test_rows_that_the_fit_dropped_are_not_observed_and_a_sample_is_noted():
    table = pd.concat([ADS, pd.DataFrame([{"TV": 150, "Radio": 90}])])
    fit = cu.regress("Sales ~ TV + Radio", table)
    assert cu.next_dollar(fit, table, TWO, 30).table["gain"].isna()["Radio"]
    assert "from 50 rows, of the 200" in cu.next_dollar(fit, table.head(50), TWO).notes[0]


def test_a_chance_gap_among_evenly_spread_rows_is_no_reason_to_refuse():
    rng, names = np.random.default_rng(0), ["A", "B", "D"]
    for _ in range(60):
        table = pd.DataFrame(rng.uniform(0, 50, (150, 4)), columns=[*names, "y"])
        found = cu.next_dollar(
            cu.regress("y ~ .", table), table, names, at=dict.fromkeys(names, 25)
        )
        assert found.table.notna().all(axis=None)
