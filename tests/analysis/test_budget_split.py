"""split_budget, against brute force and against simulated markets whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.spatial import ConvexHull
from scipy.spatial.distance import cdist

import course_utils as cu

ADS, TWO = cu.load("advertising"), ["TV", "Radio"]


def markets(names, rows=300, seed=0):
    spend = np.random.default_rng(seed).uniform(1, 50, (rows, len(names)))
    return pd.DataFrame(spend, columns=list(names))


def allowed(plans, spend):
    """The rule in docs/budget.md, worked out another way: by the hull's faces and all distances."""
    faces, scale = ConvexHull(spend).equations, spend.std(axis=0)
    plans = plans[(plans @ faces[:, :-1].T + faces[:, -1] <= 1e-6).all(axis=1)]
    gaps = np.sort(cdist(spend / scale, spend / scale), axis=1)[:, 1]
    reach = max(0.5, 1.5 * np.quantile(gaps, 0.95))
    return plans[cdist(plans / scale, spend / scale).min(axis=1) <= reach]


def assert_matches_brute_force(fit, table, names, total):
    steps = np.linspace(0, total, {2: 5001, 3: 301}[len(names)])
    grid = np.stack(np.meshgrid(*[steps] * (len(names) - 1)), axis=-1).reshape(-1, len(names) - 1)
    spend = table[names].to_numpy()
    plans = allowed(np.column_stack([grid, total - grid.sum(axis=1)]), spend)
    scores = fit.predict(pd.DataFrame(plans, columns=names))
    found = cu.split_budget(fit, table, names, total)
    assert found.spend.sum() == approx(total)
    assert len(allowed(found.spend.to_numpy()[None], spend)) == 1
    assert found.predicted["estimate"] == approx(fit.predict(found.spend).item())
    assert found.predicted["estimate"] >= scores.max() - 1e-4 * np.ptp(scores)
    return found


@pytest.mark.parametrize(("total", "at_edge"), [(30, False), (60, False), (150, True), (320, True)])
def test_advertising_matches_brute_force(total, at_edge):
    fit = cu.regress("Sales ~ sqrt(TV) * Radio", ADS)
    assert assert_matches_brute_force(fit, ADS, TWO, total).at_edge == at_edge


@pytest.mark.parametrize(
    "terms",
    [
        "TV + Radio + Newspaper",
        "sqrt(TV) * Radio + log(Newspaper)",
        "poly(TV, 3) * sqrt(Radio) + center(Newspaper)",
        "minimum(TV, 60) + TV + I(Radio > 20) + Newspaper - 1",
    ],
)
def test_three_channels_match_brute_force(terms):
    assert_matches_brute_force(cu.regress(f"Sales ~ {terms}", ADS), ADS, [*TWO, "Newspaper"], 130)


@pytest.mark.parametrize("names", ["AB", "ABC"])
@pytest.mark.parametrize("seed", range(10))
def test_the_highest_of_many_peaks_is_found(names, seed):
    rng, table = np.random.default_rng(seed), markets(names, seed=seed)
    waves = {name: rng.uniform(0.4, 1.2) for name in names}  # Each has three to nine crests.
    table["y"] = rng.normal(0, 0.1, 300) + sum(np.sin(table[n] * w) for n, w in waves.items())
    terms = " + ".join(f"sin({name} * {wave}) + {name}" for name, wave in waves.items())
    assert_matches_brute_force(cu.regress(f"y ~ {terms}", table), table, [*names], 24 * len(names))


def test_six_channels_match_the_closed_form():
    table, weights = markets("ABCDEF", rows=600), np.array([3, 3.5, 4, 4.5, 5, 5.5])
    table["y"] = np.sqrt(table) @ weights
    fit = cu.regress("y ~ " + " + ".join(f"sqrt({name})" for name in "ABCDEF"), table)
    found = cu.split_budget(fit, table, list("ABCDEF"), 140)
    assert found.spend.to_numpy() == approx(140 * weights**2 / (weights**2).sum(), abs=0.01)


def test_a_long_table_reaches_its_true_edge():
    table = markets("AB", rows=50_000)
    table["y"] = table["A"] + 2 * table["B"]
    found = cu.split_budget(cu.regress("y ~ A + B", table), table, ["A", "B"], 70)
    assert found.spend["B"] == approx(table["B"].max(), abs=0.01)


def test_channels_that_moved_together_are_not_pulled_apart():
    table = markets("A").assign(B=lambda t: t["A"] + np.random.default_rng(1).uniform(0, 4, 300))
    table["y"] = table["A"] + 3 * table["B"]
    found = assert_matches_brute_force(cu.regress("y ~ A + B", table), table, ["A", "B"], 52)
    assert found.at_edge
    assert found.spend["B"] - found.spend["A"] <= 4


def test_a_gap_inside_the_hull_is_avoided():
    table = markets("AB", rows=900).query("A < 8 or B < 8")  # One channel or the other, never both.
    table = table.assign(y=np.sqrt(table["A"]) + 1.1 * np.sqrt(table["B"]))
    fit = cu.regress("y ~ sqrt(A) + sqrt(B)", table)
    found = assert_matches_brute_force(fit, table, ["A", "B"], 50)
    assert found.spend["A"] < 16  # The fit's own peak has 22.6.
    assert found.at_edge and "never seen at this total" in repr(found)


def test_a_category_has_its_own_best_split_and_the_average_lies_between():
    table = markets("AB", rows=600).assign(kind=["x", "y"] * 300, shop=[1, 2, 3] * 200)
    table["y"] = np.where(table["kind"] == "x", 1, 2) * np.sqrt(table["A"]) + np.sqrt(table["B"])
    table["y"] += table["shop"] ** 2
    fit = cu.regress("y ~ sqrt(A) * kind + sqrt(B) + C(shop)", table)
    for at, weight in [({"kind": "x"}, 1), ({"kind": "y"}, 2), (None, 1.5)]:
        found = cu.split_budget(fit, table, ["A", "B"], 50, at=at)
        assert found.spend["A"] == approx(50 * weight**2 / (weight**2 + 1), abs=0.01)
        assert found.predicted["estimate"] == approx((50 * (weight**2 + 1)) ** 0.5 + 14 / 3)


def test_a_logged_target_comes_back_in_its_own_units():
    fit = cu.regress("log(Sales) ~ log(TV) + Radio", ADS)
    found = cu.split_budget(fit, ADS, TWO, 60, at={"TV": 100, "Radio": 20})
    best, usual = np.exp(fit.predict(found.table[["best", "usual"]].T))
    assert found.table["usual"].tolist() == approx([50, 10])
    assert found.predicted["estimate"] == approx(best)
    assert found.gain["estimate"] == approx(100 * (best / usual - 1))


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_the_unit_of_money_changes_nothing(unit):
    table = ADS * unit
    found = cu.split_budget(cu.regress("Sales ~ sqrt(TV) * Radio", table), table, TWO, 60 * unit)
    assert (found.spend / unit).tolist() == approx([36.13, 23.87], abs=0.01)


def test_a_total_that_was_never_spent_and_a_lone_channel_are_refused():
    fit = cu.regress("Sales ~ TV + Radio", ADS)
    with pytest.raises(ValueError, match="totals run from 10.7 to 332.7"):
        cu.split_budget(fit, ADS, TWO, 60_000)
    with pytest.raises(ValueError, match="at least two channels"):
        cu.split_budget(fit, ADS, "TV", 60)


def test_the_largest_total_has_one_split():
    found = cu.split_budget(cu.regress("Sales ~ TV + Radio", ADS), ADS, TWO, 332.7)
    assert found.spend.tolist() == approx([296.4, 36.3])
    assert not found.clear


def test_intervals_cover_the_truth_although_the_split_was_picked_from_the_data():
    rng, table, weights = np.random.default_rng(0), markets("AB", rows=80), np.array([2, 3])
    truth, covered = np.sqrt(table) @ weights, []
    for _ in range(200):
        table["y"] = truth + rng.normal(0, 2, 80)
        found = cu.split_budget(cu.regress("y ~ sqrt(A) + sqrt(B)", table), table, ["A", "B"], 50)
        best, usual = np.sqrt(found.table[["best", "usual"]].T) @ weights
        pairs = [(found.predicted, best), (found.gain, best - usual)]
        pairs.append((found.table.loc["A"], 50 * 4 / 13))
        covered.append([bounds["lower"] <= value <= bounds["upper"] for bounds, value in pairs])
        assert found.table.loc["A", "upper"] - found.table.loc["A", "lower"] < 25
    assert (np.mean(covered, axis=0) >= 0.95).all()


def test_equal_channels_seldom_get_a_clear_split():
    rng, table, clear = np.random.default_rng(0), markets("AB", rows=80), 0
    for _ in range(200):
        table["y"] = table["A"] + table["B"] + rng.normal(0, 5, 80)
        found = cu.split_budget(cu.regress("y ~ A + B", table), table, ["A", "B"], 50)
        clear += found.clear
        assert found.verdict.startswith("Can't tell") != found.clear
    assert clear / 200 == approx(0.05, abs=0.03)
