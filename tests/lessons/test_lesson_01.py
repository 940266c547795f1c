import numpy as np
import pytest
from pytest import approx

import course_utils as cu

ADS = cu.load("advertising")
RADIO, SALES = ADS["Radio"], ADS["Sales"]


def test_forty_small_steps_look_finished_and_are_not():
    run = cu.descend(RADIO, SALES, learning_rate=0.0001, epochs=40)
    mse = 2 * run.history["cost"][[1, 11, 21, 31, 40]]
    assert mse.tolist() == approx([197.25, 74.66, 49.48, 44.31, 43.28], abs=0.005)
    assert run.status == "unfinished"


@pytest.mark.parametrize(("line", "mse"), [((0, np.mean(SALES)), 27.09), ((0.55, 0.32), 45.40)])
def test_the_baseline_beats_a_plausible_line(line, mse):
    assert 2 * cu.descend(RADIO, SALES, 0.0001, epochs=0, start=line).cost == approx(mse, abs=0.005)


def test_thirty_thousand_steps_arrive():
    run = cu.descend(RADIO, SALES, learning_rate=0.002, epochs=30_000)
    assert f"{run.weights[0]:.6f} {run.bias:.5f} {run.cost:.4f}" == "0.202496 9.31164 9.0462"
    assert run.status == "converged"
