from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import course_utils as cu
from course_utils.training import schedule

ADS = cu.load("advertising")
X, Y = ADS[["TV", "Radio"]].to_numpy() / 100, ADS["Sales"].to_numpy()
HUNDREDS, YEARS = np.arange(100, 600, 100), np.arange(2019, 2025)
needs_tensorflow = pytest.mark.skipif(not find_spec("tensorflow"), reason="needs TensorFlow")
every_optimizer = pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam"])


@pytest.mark.parametrize(
    ("x", "weight", "bias"),
    [(HUNDREDS, 3, 50), (YEARS, 10, -20090), (np.array([0.1, 0.2, 0.3, 0.4]), 0.5, 0.05)],
)
def test_with_no_rate_any_scale_reaches_the_answer(x, weight, bias):
    run = cu.descend(x, weight * x + bias)
    assert_allclose([*run.weights, run.bias], [weight, bias], rtol=1e-9)
    assert run.status == "converged"


def test_with_no_rate_correlated_features_reach_the_answer():
    table = cu.load("longley")
    run = cu.descend(table.drop(columns="Employed"), table["Employed"])
    assert_allclose([run.bias, *run.weights], cu.regress("Employed ~ .", table).coefficients, 1e-8)


@every_optimizer
@pytest.mark.parametrize("batches", [{}, {"batch_size": 1}, {"batch_size": 32, "shuffle": True}])
def test_with_no_rate_every_method_converges(optimizer, batches):
    assert cu.descend(X, Y, optimizer=optimizer, **batches).status == "converged"


@pytest.mark.parametrize("optimizer", ["gd", "momentum"])
@pytest.mark.parametrize("batch_size", [None, 1, 2])
def test_a_diverged_run_names_a_rate_that_works(optimizer, batch_size):
    options = {"optimizer": optimizer, "batch_size": batch_size}
    run = cu.descend(HUNDREDS, 50 + 3 * HUNDREDS, learning_rate=0.01, **options)
    assert run.status == "diverged"
    assert 1 < len(run.history) < 100
    with pytest.raises(ValueError, match=f"Try {run.stable_rate:g}"):
        _ = run.weights
    again = cu.descend(HUNDREDS, 50 + 3 * HUNDREDS, run.stable_rate, **options)
    assert again.cost < again.history["cost"][0] / 100


@pytest.mark.parametrize(("share", "status"), [(0.99, "converged"), (1.01, "diverged")])
@pytest.mark.parametrize(("optimizer", "limit"), [("gd", 2), ("momentum", 3.8)])
def test_the_limit_is_sharp(optimizer, limit, share, status):
    z = (X[:, 0] - X[:, 0].mean()) / X[:, 0].std()
    assert cu.descend(z, Y, share * limit, epochs=600, optimizer=optimizer).status == status


def test_a_flat_cost_is_not_convergence():
    run = cu.descend(YEARS, 10 * YEARS - 20090, learning_rate=1e-7, epochs=1000)
    assert run.history["cost"][990] == pytest.approx(run.cost, rel=1e-6)
    assert run.status == "unfinished"
    assert "not the best fit" in repr(run)


def test_a_column_and_a_flat_array_are_the_same():
    flat = cu.descend(X[:, 0], Y, 0.1, 50).path
    assert_allclose(cu.descend(X[:, :1], Y, 0.1, 50).path, flat, rtol=0)
    assert_allclose(cu.descend(X[:, 0], Y[:, None], 0.1, 50).path, flat, rtol=0)


@given(st.integers(1, 250), st.booleans(), st.floats(-3, 3))
def test_steps_and_costs_are_those_of_a_plain_numpy_loop(batch_size, decay, start):
    run = cu.descend(X, Y, 0.05, 3, batch_size=batch_size, start=(start, 1), decay=decay)
    weights, bias = np.full(2, start), 1.0
    for epoch in range(3):
        rate = 0.05 * (1 - decay * epoch / 3)
        for first in range(0, 200, batch_size):
            rows = slice(first, first + batch_size)
            residuals = X[rows] @ weights + bias - Y[rows]
            weights = weights - rate * X[rows].T @ residuals / len(residuals)
            bias -= rate * residuals.mean()
        cost = np.mean((X @ weights + bias - Y) ** 2) / 2
        assert_allclose(run.history.loc[epoch + 1], [cost, *weights, bias], rtol=1e-10)


def test_redundant_features_can_still_be_descended_at_a_given_rate():
    run = cu.descend(np.column_stack([X, X.sum(axis=1)]), Y, 0.1, 20_000)
    assert run.cost == pytest.approx(cu.least_squares(X, Y).cost)
    assert "'x3' adds nothing" in repr(run)


@pytest.mark.parametrize("engine", ["python", pytest.param("tensorflow", marks=needs_tensorflow)])
@pytest.mark.parametrize("shuffle", [False, True])
def test_cutting_an_epoch_into_turns_changes_nothing(engine, shuffle, monkeypatch):
    options = {"optimizer": "adam", "batch_size": 7, "shuffle": shuffle, "decay": True}
    whole = cu.descend(X, Y, 0.01, 4, **options)
    monkeypatch.setitem(schedule.CELLS_A_TURN, engine, 400)
    assert_allclose(cu.descend(X, Y, 0.01, 4, engine=engine, **options).path, whole.path, 1e-10)


@needs_tensorflow
@every_optimizer
@pytest.mark.parametrize(
    "options", [{"epochs": 1100}, {"batch_size": 1}, {"batch_size": 64, "shuffle": True}]
)
def test_the_two_engines_agree_at_every_step(optimizer, options):
    options = {"epochs": 20, "optimizer": optimizer, "start": ([1, -1], 0.5), **options}
    ours = cu.descend(X, Y, 0.003, **options)
    assert_allclose(cu.descend(X, Y, 0.003, engine="tensorflow", **options).path, ours.path, 1e-9)


@needs_tensorflow
@pytest.mark.parametrize("optimizer", ["momentum", "adam"])
def test_the_optimizers_agree_with_keras(optimizer):
    tf = cu.import_tensorflow()
    kinds = tf.keras.optimizers
    peer = kinds.Adam(0.01, epsilon=1e-12) if optimizer == "adam" else kinds.SGD(0.01, momentum=0.9)
    parameters, with_ones = tf.Variable(np.zeros(3)), np.column_stack([X, np.ones(200)])
    for _ in range(30):
        gradient = with_ones.T @ (with_ones @ parameters.numpy() - Y) / 200
        peer.apply_gradients([(tf.constant(gradient), parameters)])
    assert_allclose(cu.descend(X, Y, 0.01, 30, optimizer=optimizer).path[-1], parameters, 1e-4)


@pytest.mark.parametrize(
    "options",
    [
        *({"learning_rate": rate} for rate in (0, -1, np.nan, "0.1")),
        *({"epochs": epochs} for epochs in (-1, 2.5, 10**10)),
        *({"start": start} for start in (1, ([1, 2, 3], 0), (np.nan, 0))),
        {"batch_size": 0},
        {"optimizer": "Adagrad"},
        {"engine": "torch"},
    ],
)
def test_a_bad_setting_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        cu.descend(X, Y, **options)
