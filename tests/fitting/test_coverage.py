"""Intervals hold the truth as often as they claim to, in seeded simulations.

`pytest -s -n0` prints each share. One passes within 3.5 of its own standard errors of the claim,
which is 1.7 points at 95%, so a 90% interval sold as 95% fails by a wide margin.

Classical intervals are exact under even, normal noise. Robust ones become right only as the rows
grow, and the growing noise here is a hard case: a few far-out rows carry most of it.
"""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import course_utils as cu

RERUNS = 2000
TRUTH = pd.Series({"Intercept": 3.0, "x": 0.5, "z": -0.2})
NEW = pd.DataFrame({"x": [9.0], "z": [4.0]})  # Far out, where the line's own error counts.
ABOUT_THE_LINE = ["Intercept", "x", "z", "difference", "mean"]
NOISE = {"even": lambda x: np.full_like(x, 2.0), "growing": lambda x: 0.1 + x**2 / 20}


def true_mean(table):
    return TRUTH["Intercept"] + TRUTH["x"] * table["x"] + TRUTH["z"] * table["z"]


def features(rng, rows):
    x = rng.exponential(2.5, rows).clip(max=10)
    # Correlated columns, so that a difference's error has to use the covariance.
    return pd.DataFrame({"x": x, "z": 0.6 * x + rng.normal(0, 1, rows)})


def with_target(rng, table, noise):
    return table.assign(y=true_mean(table) + rng.normal(0, NOISE[noise](table["x"].to_numpy())))


@cache
def coverage(rows, noise, errors, level=0.95):
    """Return the share of reruns in which each kind of interval held what it is meant to hold."""
    rng = np.random.default_rng(0)
    table = features(rng, rows)
    mean, spread = true_mean(NEW).item(), NOISE[noise](NEW["x"].to_numpy()).item()
    centre, deviation = true_mean(table).to_numpy(), NOISE[noise](table["x"].to_numpy())
    held = []
    for _ in range(RERUNS):
        table["y"] = rng.normal(centre, deviation)
        fit = cu.regress("y ~ x + z", table, errors=errors)
        intervals = [
            fit.summary(level),
            fit.difference("x", "z", level),
            fit.interval(NEW, "mean", level),
            fit.interval(NEW, "prediction", level),
        ]
        lower, upper = (np.hstack([i[end] for i in intervals]) for end in ("lower", "upper"))
        truths = np.array([*TRUTH, TRUTH["x"] - TRUTH["z"], mean, rng.normal(mean, spread)])
        held.append((lower <= truths) & (truths <= upper))
    shares = pd.Series(np.mean(held, axis=0), index=[*ABOUT_THE_LINE, "prediction"])
    print(f"\n{rows} rows, {noise} noise, {errors}, {level:.0%}: {shares.round(3).to_dict()}")
    return shares


def as_claimed(level):
    return pytest.approx(level, abs=3.5 * np.sqrt(level * (1 - level) / RERUNS))


@pytest.mark.parametrize("kind", [*ABOUT_THE_LINE, "prediction"])
@pytest.mark.parametrize(("rows", "level"), [(6, 0.95), (200, 0.95), (30, 0.8)])
def test_classical_intervals_cover_under_even_noise(rows, level, kind):
    assert coverage(rows, "even", "classical", level)[kind] == as_claimed(level)


@pytest.mark.parametrize("kind", [*ABOUT_THE_LINE, "prediction"])
def test_robust_intervals_cover_when_they_were_not_needed(kind):
    assert coverage(200, "even", "robust")[kind] == as_claimed(0.95)


@pytest.mark.parametrize("kind", ABOUT_THE_LINE)
def test_robust_intervals_cover_when_the_noise_grows(kind):
    assert coverage(2000, "growing", "robust")[kind] == as_claimed(0.95)


@pytest.mark.parametrize("kind", ABOUT_THE_LINE)
def test_robust_intervals_come_close_on_a_small_table(kind):
    # On these 200 rows, HC3 itself covers between 94.0% and 96.2%, however many reruns are made.
    assert 0.925 < coverage(200, "growing", "robust")[kind] < 0.975


@pytest.mark.parametrize("kind", ["x", "difference", "mean"])
def test_classical_intervals_fall_short_when_the_noise_grows(kind):
    assert coverage(200, "growing", "classical")[kind] < 0.925


def test_robust_errors_do_not_mend_a_prediction_interval_where_the_noise_is_large():
    # The band adds one residual deviation to every row, so it is too narrow at the noisy end.
    assert coverage(200, "growing", "robust")["prediction"] < 0.9


def test_a_robust_prediction_interval_covers_on_average_over_new_rows():
    rng = np.random.default_rng(0)
    held = []
    for _ in range(300):
        old, new = (with_target(rng, features(rng, 200), "growing") for _ in range(2))
        band = cu.regress("y ~ x + z", old, errors="robust").interval(new)
        held.append(new["y"].between(band["lower"], band["upper"]).mean())
    print(f"\ngrowing noise, robust, prediction over all new rows: {np.mean(held):.3f}")
    assert np.mean(held) == as_claimed(0.95)
