import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import r2_score

import course_utils as cu
from course_utils.exercises.exercise import find
from course_utils.exercises.grading import grade

ADS = cu.load("advertising")
X, SALES = ADS[["TV", "Radio", "Newspaper"]], ADS["Sales"]
FIT = cu.regress("Sales ~ TV + Radio + Newspaper", ADS)
ADAM = {"learning_rate": 0.01, "optimizer": "adam", "start": (0, 1.14629)}


def test_the_three_channel_fit():
    assert FIT.coefficients.tolist() == approx([2.938889, 0.045765, 0.188530, -0.001037], abs=5e-7)
    assert f"{FIT.cost:.5f} {FIT.r_squared:.3f} {FIT.rmse:.3f}" == "1.39206 0.897 1.669"


def test_newspaper_alone_borrows_its_weight_from_the_other_budgets():
    alone = cu.regress("Sales ~ Newspaper", ADS).coefficients["Newspaper"]
    comes_along = np.polyfit(ADS["Newspaper"], X, 1)[0]
    assert alone == approx(0.055, abs=0.0005)
    assert alone == approx(comes_along @ FIT.coefficients[X.columns])
    assert ADS["Newspaper"].corr(ADS["Radio"]) == approx(0.35, abs=0.005)


@pytest.mark.parametrize(("rate", "status"), [(6.6e-5, "unfinished"), (6.7e-5, "diverged")])
def test_descent_crawls_below_its_limit_and_explodes_above_it(rate, status):
    assert cu.descend(X, SALES, rate, epochs=30_000).status == status


def test_adam_arrives_in_three_thousand_steps():
    costs = cu.descend(X, SALES, epochs=3001, **ADAM).costs
    assert costs[[1, 1001]] == approx([68.728, 1.404], abs=0.0005)
    assert costs[[2001, 3001]] == approx([1.39207, 1.39206], abs=0.000005)


def test_adam_jumps_out_again_unless_its_rate_falls():
    assert cu.descend(X, SALES, epochs=10_000, **ADAM).costs[3001:].max() > 1.45
    assert cu.descend(X, SALES, epochs=10_000, decay=True, **ADAM).costs[3001:].max() < 1.3921


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        ("2.1", (10, 8.9)),
        ("2.2", lambda X, y, w, b: np.abs(X @ w.reshape(-1, 1) + b - y.reshape(-1, 1)).max()),
        ("2.3", 10 * (189 - 46)),
        ("2.4", [0.71, 0.19]),
        ("2.5", r2_score([10, 14, 18], [14, 18, 22])),
        ("2.7", (-25, 1)),
        ("2.8", lambda A, y, counts: np.linalg.lstsq(A.repeat(counts, 0), y.repeat(counts))[0]),
        ("2.9", -1.81),
        ("2.10", (0.51, 2.99)),
    ],
)
def test_an_answer_reached_another_way_passes(key, answer):
    assert grade(find(key), answer).status == "correct"
