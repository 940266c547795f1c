"""Lesson 09's figures and claims, through the public API and against independent answers."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from pytest import approx

import course_utils as cu

ADS, TWO = cu.load("advertising"), ["TV", "Radio"]
CURVED = cu.regress("Sales ~ sqrt(TV) * Radio", ADS, errors="robust")
_, ROOT, RADIO, BOTH = smf.ols("Sales ~ np.sqrt(TV) * Radio", ADS).fit().params


def test_standardized_weights_pick_tv_and_returns_pick_radio():
    formula = "Sales ~ TV + Radio + Newspaper"
    assert cu.regress(formula, (ADS - ADS.mean()) / ADS.std()).coefficients.idxmax() == "TV"
    found = cu.next_dollar(cu.regress(formula, ADS), ADS, [*TWO, "Newspaper"])
    peer = smf.ols(formula, ADS).fit().t_test("Radio - TV").conf_int()[0]
    assert found.best == "Radio"
    assert found.leads.loc["TV", ["lower", "upper"]].tolist() == approx(peer)
    assert peer.round(3).tolist() == [0.125, 0.160]


def test_four_of_the_twenty_small_companies_cannot_tell():
    fits = [cu.regress("Sales ~ .", ADS.loc[first : first + 9]) for first in range(1, 201, 10)]
    unclear = pd.DataFrame([fit.difference("Radio", "TV") for fit in fits]).query("lower < 0")
    assert (len(unclear), (unclear["upper"] > 0.2).sum()) == (4, 3)


def test_tv_gets_the_next_dollar_in_30_markets():
    tv, radio = (CURVED.predict(ADS.assign(**{name: ADS[name] + 1})) for name in TWO)
    root = np.sqrt(ADS["TV"])
    by_calculus = (ROOT + BOTH * ADS["Radio"]) / (2 * root) > RADIO + BOTH * root
    assert (tv > radio).sum() == by_calculus.sum() == 30
    assert round(CURVED.coefficients["Radio"], 3) == -0.050


def test_the_markets_that_the_lesson_invites_the_reader_to_try():
    assert cu.next_dollar(CURVED, ADS, TWO, at=ADS.loc[3]).best == "TV"
    assert "includes zero" in cu.next_dollar(CURVED, ADS, TWO, at=ADS.loc[2]).verdict
    edges = [cu.split_budget(CURVED, ADS, TWO, total).at_edge for total in (100, 110, 300)]
    assert edges == [False, True, True]


def test_the_best_split_of_60_has_equal_marginal_returns():
    tv, radio = cu.split_budget(CURVED, ADS, TWO, 60).spend
    assert (ROOT + BOTH * radio) / (2 * tv**0.5) == approx(RADIO + BOTH * tv**0.5, rel=1e-4)


def test_the_season_story_does_not_depend_on_the_lessons_seed():
    month = pd.date_range("2021-01-04", periods=156, freq="7D").month
    summer, verdicts = np.cos(2 * np.pi * (month.to_numpy() - 7) / 12), []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        weather, tv = rng.normal(size=156), rng.uniform(10, 70, 156)
        seasonal = 30 + 14 * summer + rng.uniform(-10, 10, 156)
        keen, more = seasonal + 5 * weather, "+ C(month)"
        plans = [(seasonal, ""), (seasonal, more), (keen, more), (rng.permutation(keen), more)]
        for radio, extra in plans:
            sold = 0.15 * tv + 0.05 * radio + 6 * summer + 1.5 * weather + rng.normal(0, 0.5, 156)
            weeks = pd.DataFrame({"month": month, "TV": tv, "Radio": radio, "Sales": sold})
            lead = cu.regress(f"Sales ~ TV + Radio {extra}", weeks).difference("Radio", "TV")
            verdicts.append(lead["lower"] <= -0.1 <= lead["upper"])
    naive, by_month, by_keen, by_chance = np.reshape(verdicts, (20, 4)).sum(axis=0)
    assert naive == by_keen == 0
    assert min(by_month, by_chance) >= 17
