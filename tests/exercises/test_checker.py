import numpy as np
import pandas as pd
import pytest

import course_utils as cu
from course_utils.exercises.checker import _Reply
from course_utils.exercises.comparison import difference, same


@pytest.fixture
def reply(capsys):
    def ask(action, *arguments):
        action(*arguments)
        return capsys.readouterr().out

    return ask


def test_a_right_answer_written_another_way_passes(reply):
    def by_loop(xs, ys, w, b):
        return sum(abs(actual - w * x - b) for x, actual in zip(xs, ys, strict=True)) / len(xs)

    assert reply(cu.check, "1.2", by_loop).startswith("Exercise 1.2: correct")
    assert "correct" in reply(cu.check, "1.1", pd.Series([-3.0]))


def choose_with_robust_errors(table):
    fit = cu.regress("Sales ~ Search + Posters", table, errors="robust")
    lead = fit.difference("Search", "Posters")
    return "Search" if lead["lower"] > 0 else "Posters" if lead["upper"] < 0 else "can't tell"


def merge_without_centring(first, second):
    n, x, y, products = np.transpose([first, second])
    mean_x, mean_y = n @ x / n.sum(), n @ y / n.sum()
    return n.sum(), mean_x, mean_y, products.sum() + n @ (x * y) - n.sum() * mean_x * mean_y


@pytest.mark.parametrize(
    ("key", "answer", "verdict"),
    [
        ("1.6", (0.055, 12.35), "correct"),
        ("1.6", (0.07, 11.7), "Double the steps"),
        ("3.5", [0.048, 7.03], "correct"),
        ("4.7", merge_without_centring, "loses digits"),
        ("6.6", pd.DataFrame({"lower": [3877.0], "upper": [5926.0]}), "correct"),
        ("7.9", 5.0, "correct"),
        ("9.2", choose_with_robust_errors, "correct"),
    ],
)
def test_fair_variations_pass_and_near_misses_are_explained(reply, key, answer, verdict):
    assert verdict in reply(cu.check, key, answer)


def test_a_long_result_is_told_which_value_is_off():
    assert difference(np.arange(20) % 19, np.arange(20), 1e-6, 0) == "Value 20 is 0, and not 19."


def test_an_error_shows_the_learners_own_line(reply):
    def mean_miss(x, y, weight, bias):
        return np.mean(np.abs(weight * x + bias - y[:1, 0]))

    text = reply(cu.check, "1.2", mean_miss)
    assert "return np.mean(np.abs(weight * x + bias - y[:1, 0]))" in text
    assert "IndexError" in text


def test_a_half_filled_starter_is_not_an_error(reply):
    def mean_miss(x, y, weight, bias):
        residuals = ...
        return np.mean(np.abs(residuals))

    assert "not attempted yet" in reply(cu.check, "1.2", mean_miss)
    assert "not attempted yet" in reply(cu.check, "1.6", (..., ...))


@pytest.mark.parametrize(
    ("answer", "clue"),
    [
        (lambda x, y, w, b: None, "`return` missing"),
        (lambda x, y, w, b: np.abs(w * x[:, None] + b - y), "shape (3, 3)"),
        (lambda x, y, w, b: 2 * np.mean(np.abs(w * x + b - y)), "twice"),
        (lambda x, y, w, b: 3.7, "whatever it is passed"),
        (lambda x, y: 0, "x, y, weight, bias"),
        (1.5, "Pass the function itself"),
    ],
)
def test_an_unforeseen_mistake_still_gets_a_clue(reply, answer, clue):
    assert clue in reply(cu.check, "1.2", answer)


def test_an_answer_cannot_spoil_the_next_check(reply):
    def vandal(x, y, weight, bias):
        x[:] = 0

    reply(cu.check, "1.2", vandal)
    assert "x = [1, 2, 3]" in reply(cu.check, "1.2", lambda x, y, w, b: w)


def test_a_hint_has_no_code_and_a_solution_is_ready_to_paste(reply):
    assert "np.mean" not in reply(cu.hint, "1.2")
    assert "def mean_miss(x, y, weight, bias):\n    residuals" in reply(cu.solution, "1.2")
    assert "\nnew_residual = prediction - 18\n" in reply(cu.solution, "1.1")


@pytest.mark.parametrize(("key", "way_out"), [("1.99", "1.1, 1.2"), (1.2, "quotes"), ("x", "1.2")])
def test_an_unknown_exercise_is_named(key, way_out):
    with pytest.raises(ValueError, match=way_out):
        cu.check(key, 0)


def test_a_learners_text_stays_text():
    assert "<script>" not in _Reply("heading", "<script>", code="<script>")._repr_html_()


def test_containers_do_not_matter_but_shapes_do():
    assert same([1, np.array([2, 3])], (1.0, np.array([2.0, 3.0])), 1e-6, 0)
    assert same(["radio", "TV"], {"TV", "Radio"}, 0, 0)
    assert not same(np.ones((2, 1)), np.ones(2), 1e-6, 0)
    assert difference((1, -2), (1, 2), 1e-6, 0).startswith("Value 2 of 2")
