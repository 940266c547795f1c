import ast

import nbformat
import numpy as np
import pandas as pd
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import linregress

import course_utils as cu
from course_utils.exercises.exercise import find
from course_utils.exercises.grading import grade
from course_utils.resources import bundled

TIPS = cu.load("tips")
BILLS, PAID = TIPS["total_bill"].to_numpy(), TIPS["tip"].to_numpy()
EXACT_BILLS = np.random.default_rng(0).integers(100, size=1000)


@pytest.fixture(scope="module")
def lesson():
    """The notebook's own functions and cluster settings, without running the rest of it."""
    notebook = nbformat.read(bundled("notebooks") / "04_tips_at_scale.ipynb", as_version=4)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    names = {"np": np, "pd": pd, "tqdm": lambda items, unit: items}
    for node in ast.parse(code).body:
        if isinstance(node, ast.FunctionDef) or ast.unparse(node).startswith("settings ="):
            exec(ast.unparse(node), names)
    return names


def test_exact_tips_give_back_the_rule():
    line = linregress(EXACT_BILLS, 0.1 * EXACT_BILLS)
    assert list(line) == approx([0.1, 0, 1, 0, 0], abs=1e-8)
    assert line.slope * 70 + line.intercept == approx(7)


@pytest.mark.parametrize("name", ["descend_by_numpy", "descend_by_loop"])
def test_a_thousand_steps_come_close(lesson, name):
    weight, bias = lesson[name](EXACT_BILLS, 0.1 * EXACT_BILLS, 0.0002, 1000)
    assert f"{weight:.5f} {bias:.4f}" == "0.09998 0.0014"


def test_the_real_tips(lesson):
    fit = cu.regress("tip ~ total_bill", TIPS)
    weight, bias = lesson["best_line"](lesson["summarise"](BILLS, PAID))
    assert fit.coefficients.tolist() == approx([bias, weight])
    assert f"{fit.n_rows} {bias:.4f} {weight:.4f} {fit.r_squared:.3f}" == "244 0.9203 0.1050 0.457"


def test_tips_from_another_draw_predict_about_500():
    rng = np.random.default_rng(1)
    line = linregress(rng.integers(10_000, size=1000), 0.1 * rng.integers(10_000, size=1000))
    assert line.slope * 700 + line.intercept == approx(500, abs=10)


@given(cut=st.integers(0, len(BILLS)))
def test_any_cut_merges_to_the_whole_tables_line(lesson, cut):
    parts = [lesson["summarise"](BILLS[rows], PAID[rows]) for rows in np.s_[:cut, cut:]]
    assert lesson["best_line"](lesson["merge"](*parts)) == approx(linregress(BILLS, PAID)[:2])


def test_a_hundred_million_rows_give_back_the_rule(lesson):
    fit = cu.regress("tip ~ bill", lesson["receipts"](100))
    assert fit.n_rows == 100_000_000
    assert (abs(fit.coefficients - [1, 0.1]) < 3 * fit.std_errors).all()


def test_an_offset_ruins_plain_sums_alone(lesson):
    right = approx(linregress(BILLS, PAID).slope, rel=1e-6)
    assert lesson["plain_weight"](BILLS + 1e9, PAID) != approx(0.105, rel=0.1)
    assert lesson["centred_weight"](BILLS + 1e9, PAID) == right
    assert cu.least_squares(BILLS + 1e9, PAID).coefficients.iloc[1] == right


def test_the_merge_exercises_give_what_the_whole_table_would():
    def report(x, y):
        return np.array([len(x), x.mean(), y.mean(), np.mean(x * x), np.mean(x * y)])

    def centred(x, y):
        return len(x), x.mean(), y.mean(), len(x) * np.cov(x, y, ddof=0)[0, 1]

    for key, describe in [("4.5", report), ("4.7", centred)]:
        merged = find(key).solve(describe(BILLS[:50], PAID[:50]), describe(BILLS[50:], PAID[50:]))
        assert merged == approx(describe(BILLS, PAID))


def test_the_gradient_from_sums_is_lesson_ones(lesson):
    residuals = 0.3 * BILLS - 2 - PAID
    slopes = find("4.4").solve(lesson["summarise"](BILLS, PAID), 0.3, -2)
    assert slopes == approx((np.mean(residuals * BILLS), np.mean(residuals)))


@pytest.mark.parametrize(("key", "name"), [("4.5", "merge"), ("4.7", "merge_spread")])
def test_copying_a_visible_merge_does_not_pass(lesson, key, name):
    assert grade(find(key), lesson[name]).status == "not yet"


def test_the_cluster_listens_on_loopback_alone_and_closes(lesson, tmp_path):
    import dask.dataframe as dd
    from dask.distributed import Client, LocalCluster

    def listening():
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        sockets = [socket for process in family for socket in process.net_connections()]
        return {socket.laddr for socket in sockets if socket.status == psutil.CONN_LISTEN}

    lesson["save_receipts"](tmp_path, 2)
    before = listening()
    with LocalCluster(**lesson["settings"]) as cluster, Client(cluster):
        fit = cu.regress("tip ~ bill", dd.read_parquet(tmp_path))
        opened = listening() - before
    assert {address.ip for address in opened} == {"127.0.0.1"}
    assert not opened & listening()
    whole = pd.read_parquet(tmp_path)
    assert fit.coefficients["bill"] == approx(linregress(whole["bill"], whole["tip"]).slope)
