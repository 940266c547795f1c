import numpy as np
import pytest
from pytest import approx

import course_utils as cu
from course_utils.exercises.exercise import find
from course_utils.exercises.grading import grade
from course_utils.exercises.lesson_03 import z_score

HOUSES, ADS = cu.load("portland"), cu.load("advertising")
SIZE, PRICE = HOUSES[["size", "price"]].to_numpy(dtype=float).T
Z_SIZE, Z_PRICE = z_score(SIZE), z_score(PRICE)
BUDGETS = ADS[["TV", "Radio", "Newspaper"]].to_numpy()


def eigenvalues(features):
    with_ones = np.column_stack([features, np.ones(len(features))])
    return np.linalg.eigvalsh(with_ones.T @ with_ones / len(features))


def test_raw_sizes_explode_by_the_predicted_factor():
    run = cu.descend(SIZE, PRICE, 0.1)
    gaps = run.path[:, 0] - np.mean(SIZE * PRICE) / np.mean(SIZE**2)
    assert run.status == "diverged"
    assert gaps[1:] / gaps[:-1] == approx(1 - 0.1 * np.mean(SIZE**2), rel=1e-5)


def test_under_the_raw_limit_descent_is_stable_but_crawls():
    assert f"{2 / np.mean(SIZE**2):.2e}" == "4.33e-07"
    run = cu.descend(SIZE, PRICE, 4e-7, 100_000)
    assert (run.status, round(run.bias)) == ("unfinished", 380)
    assert cu.descend(SIZE, PRICE, 4.4e-7).cost > run.costs[0]


def test_normalized_the_limit_is_two():
    assert cu.descend(Z_SIZE, Z_PRICE, 0.99 * 2).status == "converged"
    assert cu.descend(Z_SIZE, Z_PRICE, 1.01 * 2).cost > 1e6


def test_z_scores_cure_the_advertising_crawl():
    assert cu.descend(BUDGETS, ADS["Sales"], 6e-5, 30_000).status == "unfinished"
    assert cu.descend(z_score(BUDGETS), ADS["Sales"], 0.5, 20).cost == approx(1.39206, abs=5e-6)


def test_the_normalized_weight_is_the_correlation():
    (weight,) = cu.descend(Z_SIZE, Z_PRICE, 0.1, 200).weights
    assert weight == approx(np.corrcoef(SIZE, PRICE)[0, 1])
    assert weight == approx(0.85499, abs=5e-6)


@pytest.mark.parametrize(
    ("columns", "bias", "weights"),
    [(["size"], 71_270, [134.53]), (["size", "bedrooms"], 89_598, [139.21, -8738.02])],
)
def test_back_in_dollars(columns, bias, weights):
    X = HOUSES[columns].to_numpy(dtype=float)
    found = cu.descend(z_score(X), Z_PRICE, 0.5, 100).weights * PRICE.std() / X.std(axis=0)
    assert found == approx(weights, abs=0.005)
    assert round(PRICE.mean() - X.mean(axis=0) @ found) == bias


def test_the_three_mistakes():
    six = np.isin(SIZE, [1600, 1494, 1236, 1100, 3137, 2238])
    weight = np.corrcoef(SIZE, PRICE)[0, 1]
    own_ruler = weight * z_score(SIZE[six]) - z_score(PRICE[six])
    training_ruler = (weight * Z_SIZE - Z_PRICE)[six]
    assert six.sum() == 6
    assert own_ruler @ own_ruler / (2 * 47) == approx(0.008, abs=5e-4)
    assert training_ruler @ training_ruler / (2 * 6) == approx(0.079, abs=5e-4)


def test_the_general_limit_and_the_condition_number():
    low, high = eigenvalues(SIZE)
    assert f"{2 / high:.2e} {high / low:.1e}" == "4.33e-07 3.5e+07"
    assert eigenvalues(Z_SIZE) == approx([1, 1])
    assert f"{2 / eigenvalues(BUDGETS).max():.1e}" == "6.6e-05"


def test_the_sweep():
    rates = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]
    statuses = [cu.descend(Z_SIZE, Z_PRICE, rate, 3000).status for rate in rates]
    assert statuses == ["unfinished", *["converged"] * 6, "diverged"]


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        ("3.1", -1),
        ("3.2", lambda x: len(x) / (x @ x)),
        ("3.3", -1.67),
        ("3.4", lambda X: np.array([(c - min(c)) / (max(c) - min(c)) for c in X.T]).T),
        ("3.5", np.polyfit(ADS["TV"], ADS["Sales"], 1)),
        ("3.5", (0.0475, 7.03)),
        ("3.6", lambda new, x, y, w: y.mean() + w * y.std() / x.std() * (new - x.mean())),
        ("3.7", lambda values: 1 / np.mean([min(values), max(values)])),
        ("3.8", lambda rate: np.ceil(-3 / np.log10(abs(1 - rate)))),
    ],
)
def test_a_right_answer_written_another_way_passes(key, answer):
    assert grade(find(key), answer).status == "correct"
