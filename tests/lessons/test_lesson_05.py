"""Lesson 05's figures, from the functions that its cells define."""

import ast

import nbformat
import numpy as np
import pytest
from pytest import approx

import course_utils as cu
from course_utils.exercises.exercise import exercises_of
from course_utils.exercises.grading import grade
from course_utils.resources import bundled

try:
    tf = cu.import_tensorflow()
except ModuleNotFoundError as missing:
    pytest.skip(str(missing), allow_module_level=True)

ADS = cu.load("advertising")
RADIO, SALES = ADS["Radio"].to_numpy(), ADS["Sales"].to_numpy()
HOUSES = cu.load("portland")
SIZE, PRICE = ((HOUSES - HOUSES.mean()) / HOUSES.std(ddof=0))[["size", "price"]].to_numpy().T
both_engines = pytest.mark.parametrize("engine", ["python", "tensorflow"])


@pytest.fixture(scope="module")
def lesson():
    """The notebook's imports and functions, with none of its runs."""
    names = {"tf": tf, "keras": tf.keras}
    for cell in nbformat.read(bundled("notebooks") / "05_tensorflow.ipynb", as_version=4).cells:
        for node in ast.parse(cell.source).body if cell.cell_type == "code" else []:
            if isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom):
                exec(ast.unparse(node), names)
    kind, policy = tf.keras.config.floatx(), tf.keras.config.dtype_policy()
    tf.keras.config.set_floatx("float64")
    tf.keras.config.set_dtype_policy("float64")
    yield names
    tf.keras.config.set_floatx(kind)
    tf.keras.config.set_dtype_policy(policy)


def test_the_tape_and_the_formula_take_the_same_steps(lesson):
    by_tape = lesson["train_tensorflow"](RADIO, SALES, 0.002, 50)
    assert by_tape == approx(lesson["train_numpy"](RADIO, SALES, 0.002, 50), abs=1e-12)
    assert by_tape == approx(cu.descend(RADIO, SALES, 0.002, 50).path, abs=1e-12)


@both_engines
def test_normalized_housing_row_by_row(engine):
    run = cu.descend(SIZE, PRICE, 0.1 / 47, epochs=200, batch_size=1, engine=engine)
    assert (f"{run.weights[0]:.3f}", run.status) == ("0.850", "unfinished")


def test_keras_finds_the_radio_line_in_ten_thousand_steps(lesson):
    model = lesson["new_model"](1)
    weights, bias = lesson["fit_with_adam"](model, RADIO[:, None], SALES, 10_000)
    assert f"{weights[0]:.6f} {bias:.5f}" == "0.202496 9.31164"
    assert model.optimizer.iterations.numpy() == 10_000


def test_keras_fits_three_channels_from_lesson_twos_start(lesson):
    X, model = ADS[["TV", "Radio", "Newspaper"]].to_numpy(), lesson["new_model"](3, 1.14629)
    weights, bias = lesson["fit_with_adam"](model, X, SALES, 3001)
    assert [*weights, bias] == approx([0.045765, 0.188530, -0.001037, 2.938889], abs=5e-5)
    assert f"{np.mean((X @ weights + bias - SALES) ** 2) / 2:.5f}" == "1.39206"
    assert model.optimizer.iterations.numpy() == 3001


def test_a_repeated_dataset_takes_the_steps_of_ordinary_epochs(lesson):
    model = lesson["new_model"](1)
    model.compile(tf.keras.optimizers.Adam(0.01), loss="mse")
    model.fit(RADIO[:, None], SALES, epochs=7, batch_size=200, verbose=0)
    weights, bias = lesson["fit_with_adam"](lesson["new_model"](1), RADIO[:, None], SALES, 7)
    assert [weights[0], bias] == approx([part.item() for part in model.get_weights()], rel=1e-9)


@both_engines
def test_the_replay_matches_to_its_digits(lesson, engine):
    x, y, start = lesson["old_tutorial"]()
    log = cu.descend(x, y, 0.01 / 50, 1000, batch_size=1, start=start, engine=engine).history
    assert "{:.5f} {:.6f} {:.5f}".format(*log.loc[50]) == "5.88681 0.995124 1.23811"
    assert "{:.5f} {:.6f} {:.6f}".format(*log.loc[1000]) == "5.31103 1.019921 0.025617"


def test_the_replay_is_not_the_optimum(lesson):
    x, y, _ = lesson["old_tutorial"]()
    best = np.polyfit(x, y, 1)
    found = lesson["cost"](x, y, *best), *best
    assert "{:.5f} {:.6f} {:.6f}".format(*found) == "4.81482 0.987802 -0.037946"


def test_logging_again_replaces_only_the_lessons_own_file(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lesson["log_run"]("run", [9.0, 8.0, 7.0])
    theirs = tmp_path / "logs/run/events.out.tfevents.1.laptop.v2"
    theirs.write_text("a learner's own log")
    lesson["log_run"]("run", [2.0, 1.0])

    (ours,) = set(theirs.parent.iterdir()) - {theirs}
    records = tf.data.TFRecordDataset(str(ours)).as_numpy_iterator()
    events = map(tf.compat.v1.Event.FromString, records)
    logged = [(e.step, v.tag, tf.make_ndarray(v.tensor)) for e in events for v in e.summary.value]
    assert logged == [(0, "cost", 2), (1, "cost", 1)]
    assert theirs.read_text() == "a learner's own log"


def test_the_counted_steps_are_those_that_the_loop_takes(lesson):
    path = lesson["train_in_batches"](np.zeros(1000), np.zeros(1000), 0.1, 15, 32)
    assert grade(exercises_of(5)["5.4"], len(path) - 1).status == "correct"


def test_the_exact_tip_weights_pass():
    exact = cu.regress("tip ~ total_bill + size", cu.load("tips")).coefficients
    assert grade(exercises_of(5)["5.5"], exact[["total_bill", "size"]]).status == "correct"
