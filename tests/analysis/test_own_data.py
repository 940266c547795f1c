import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import course_utils as cu

ADS, PENGUINS = cu.load("advertising"), cu.load("penguins")
BOUNDS = ["estimate", "lower", "upper"]


def test_a_plain_columns_change_is_its_coefficient_times_a_round_step():
    formula = "body_mass_g ~ flipper_length_mm + species"
    told = cu.explain(cu.regress(formula, PENGUINS, errors="robust"), PENGUINS)
    theirs = smf.ols(formula, PENGUINS).fit(cov_type="HC3", use_t=True)
    expected = np.column_stack([theirs.params, theirs.conf_int()])[[3, 1, 2]] * [[10], [1], [1]]
    assert_allclose(told.table[BOUNDS], expected)
    assert told.sentences[1].startswith("species Chinstrap in place of Adelie goes with")
    assert "lower by 207" in told.sentences[1]


def test_a_bent_or_interacting_column_says_where_it_was_measured():
    told = cu.explain(cu.regress("Sales ~ sqrt(TV) * Radio", ADS), ADS)
    theirs = smf.ols("Sales ~ np.sqrt(TV) * Radio", ADS).fit()
    before, after = theirs.predict(pd.DataFrame({"TV": [149.7, 159.7], "Radio": 22.5}))
    assert told.sentences[0].startswith("TV up by 10 from 149.7, where Radio is 22.5, goes with")
    assert told.table["estimate"].iloc[0] == pytest.approx(after - before)


def test_a_logged_target_is_told_in_percent_and_predicted_in_its_own_units():
    table = pd.DataFrame({"x": [0, 1, 2, 3, 4], "y": 100 * 1.5 ** np.arange(5)})
    fit = cu.regress("log(y) ~ x", table)
    assert cu.explain(fit, table).sentences == ["x up by 1 goes with y higher by 50% (50% to 50%)."]
    assert_allclose(cu.what_if(fit, table, {"x": 3})["estimate"], [225, 337.5])


def test_an_interval_across_zero_claims_no_direction():
    told = cu.explain(cu.regress("Sales ~ .", ADS), ADS)
    assert ["can't tell" in sentence for sentence in told.sentences] == [False, False, True]


def test_dates_step_in_days():
    table = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=9, freq="7D")})
    table["y"] = 100 + 7 * table.index
    told = cu.explain(cu.regress("y ~ day", table), table)
    assert told.sentences == ["day up by 7 days goes with y higher by 7 (7 to 7)."]


def test_what_if_gives_the_prediction_interval_and_flags_both_ways_of_leaving_the_data():
    houses = cu.load("portland")
    cases = [{"size": 2000}, {"size": 500}, {"size": 4400, "bedrooms": 1}]
    found = cu.what_if(cu.regress("price ~ .", houses), houses, cases)
    new = pd.DataFrame({"size": [1888, 2000, 500, 4400], "bedrooms": [3, 3, 3, 1]})
    theirs = smf.ols("price ~ size + bedrooms", houses).fit().get_prediction(new)
    assert_allclose(found[["lower", "upper"]], theirs.conf_int(obs=True))
    assert found["warning"].tolist() == [
        *("", "", "size was only seen from 852 to 4478."),
        "The data has little or nothing like this combination.",
    ]


@pytest.mark.parametrize(
    ("cases", "cause"),
    [({"tv": 1}, "It predicts from 'TV'"), ({"TV": [1, 2]}, "one value"), ({"TV": "a"}, "numbers")],
)
def test_a_bad_case_is_refused(cases, cause):
    with pytest.raises(ValueError, match=cause):
        cu.what_if(cu.regress("Sales ~ TV", ADS), ADS, cases)


def test_leaving_each_row_out_equals_really_refitting():
    few = ADS.head(15)
    test = cu.held_out(cu.regress("Sales ~ TV * Radio", few), few)
    refits = [smf.ols("Sales ~ TV * Radio", few.drop(i)).fit().predict(few)[i] for i in few.index]
    assert_allclose(test.rows["the fit"], refits)
    assert_allclose(
        test.rows["guessing the mean"], [few["Sales"].drop(i).mean() for i in few.index]
    )


def test_dates_hold_out_the_latest_rows_wherever_they_sit():
    table = ADS.assign(day=np.repeat(pd.date_range("2024-01-01", periods=50), 4))
    shuffled = table.sample(frac=1, random_state=0)
    fit = cu.regress("Sales ~ TV", shuffled)
    rows = cu.held_out(fit, shuffled).rows.sort_index()
    assert_allclose(rows["the fit"], smf.ols("Sales ~ TV", table[:160]).fit().predict(table[160:]))
    assert_allclose(rows["repeating the last known value"], table["Sales"][156:160].mean())
    assert len(cu.held_out(fit, shuffled, time=False).rows) == 200


def test_a_useless_fit_is_called_useless():
    table = ADS.assign(junk=np.random.default_rng(0).normal(size=200))
    assert "no help" in cu.held_out(cu.regress("Sales ~ junk", table), table).verdict


def test_a_fit_on_arrays_works_too():
    fit = cu.least_squares(ADS[["TV", "Radio"]], ADS["Sales"])
    twin = cu.regress("Sales ~ TV + Radio", ADS)
    for tool in (cu.explain, cu.held_out, cu.what_if):
        assert repr(tool(fit, ADS)) == repr(tool(twin, ADS))


@pytest.mark.parametrize("tool", [cu.explain, cu.held_out, cu.what_if])
def test_another_table_is_refused(tool):
    with pytest.raises(ValueError, match="table that was fitted"):
        tool(cu.regress("Sales ~ TV", ADS), ADS.head(50))
