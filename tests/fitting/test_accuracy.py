"""The solver against exact fractions, which have no rounding at all."""

from functools import reduce

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import course_utils as cu
from course_utils.fitting.solve import solve
from course_utils.fitting.summarise import summarise
from course_utils.fitting.summary import Summary
from tests.fitting.exact import exact_fit


@st.composite
def problems(draw):
    """Whole numbers, so that shifting and doubling them is exact. Some columns nearly repeat."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, p = draw(st.integers(8, 40)), draw(st.integers(1, 4))
    shared = rng.integers(-50, 50, (n, 1)) * draw(st.sampled_from([0, 1, 10**3, 10**7]))
    X = (shared + rng.integers(-50, 50, (n, p))).astype(float)
    return X, X @ rng.integers(1, 9, p) + rng.integers(-20, 20, n), rng


@given(problems(), st.booleans())
def test_agrees_with_fractions(problem, intercept):
    X, y, _ = problem
    fit, (coefficients, errors) = cu.least_squares(X, y, intercept), exact_fit(X, y, intercept)
    assert (np.abs(fit.coefficients - coefficients) <= 1e-10 * errors + 1e-12).all()
    assert_allclose(fit.std_errors, errors, rtol=1e-8)


@given(problems(), st.integers(1, 12))
def test_row_order_and_chunking_change_nothing(problem, n_chunks):
    X, y, rng = problem
    chunks = np.array_split(rng.permutation(len(y)), n_chunks)
    merged = reduce(Summary.merge, (summarise([*X[rows].T, y[rows]]) for rows in chunks))
    assert_allclose(solve(merged).weights, exact_fit(X, y)[0][1:], rtol=1e-10, atol=1e-11)


@given(problems(), st.sampled_from([0, 1e3, 1e9, 1e13]), st.integers(-200, 200))
def test_shifts_and_scales_change_only_the_units(problem, shift, power):
    X, y, _ = problem
    scales = 2.0 ** np.round(power * np.linspace(-1, 1, X.shape[1]))
    fit = cu.least_squares((X + shift) * scales, y - shift)
    assert_allclose(fit.coefficients[1:] * scales, exact_fit(X, y)[0][1:], rtol=1e-10, atol=1e-11)


def polynomial():
    rng = np.random.default_rng(0)
    x = rng.uniform(-9, -3, 80)
    return x[:, None] ** np.arange(1, 11), np.sin(x) + rng.normal(0, 0.01, 80)


def nearly_exact():
    rng = np.random.default_rng(1)
    X = rng.normal(100, 30, (80, 3))
    return X, X @ [3, -2, 7] + 40 + rng.normal(0, 1e-3, 80)


def longley():
    table = cu.load("longley").to_numpy()
    return table[:, :-1], table[:, -1]


@pytest.mark.parametrize("repeats", [1, 20_000])
@pytest.mark.parametrize("problem", [polynomial, nearly_exact, longley])
def test_a_hard_problem_is_as_right_when_it_is_large(problem, repeats):
    X, y = problem()
    fit = cu.least_squares(np.tile(X, (repeats, 1)), np.tile(y, repeats))
    coefficients, errors = exact_fit(X, y, counts=np.full(len(y), repeats))
    assert_allclose(fit.coefficients, coefficients, rtol=1e-10 if problem is polynomial else 1e-13)
    assert_allclose(fit.std_errors, errors, rtol=1e-7 if problem is polynomial else 1e-10)


@pytest.mark.parametrize("position", [0, 777_777, 2_000_000])
def test_a_few_enormous_rows_may_sit_anywhere(position):
    rng = np.random.default_rng(2)
    usual = rng.normal(size=(50, 3))
    awkward = 1e9 * np.outer([1, -2, 3], [1, 1, 2]) + rng.normal(size=(3, 3))
    table = np.insert(np.tile(usual, (40_000, 1)), position, awkward, axis=0)
    both = np.vstack([usual, awkward])
    coefficients, _ = exact_fit(both[:, :2], both[:, 2], counts=[40_000] * 50 + [1] * 3)
    assert_allclose(cu.least_squares(table[:, :2], table[:, 2]).coefficients, coefficients, 1e-11)


LAYOUTS = {
    "by row": np.ascontiguousarray,
    "by column": np.asfortranarray,
    "every other row": lambda X: np.repeat(X, 2, axis=0)[::2],
    "backwards": lambda X: X[::-1].copy()[::-1],
    **{name: lambda X, name=name: X.astype(name) for name in ("f4", "i8", "i4", "u1", ">f8")},
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("width", [1, 6])
def test_every_layout_of_a_large_array_gives_one_answer(layout, width):
    rng = np.random.default_rng(3)
    X, y = rng.integers(0, 200, (37, width)).astype(float), rng.normal(size=37)
    fit = cu.least_squares(LAYOUTS[layout](np.tile(X, (15_001, 1))), np.tile(y, 15_001))
    assert_allclose(fit.coefficients, exact_fit(X, y)[0], rtol=1e-10)


@pytest.mark.parametrize(
    ("X", "y", "expected"),
    [
        (
            np.column_stack([np.array([12, 30, 21, 45, 8, 38]) * 1e6, [0, 1, 1, 0, 1, 0]]),
            [2200, 4500, 3600, 5500, 2300, 4800],
            [1000, 0.0001, 500],
        ),
        (
            1.7e12 + 86_400_000 * np.arange(6),
            np.arange(100, 160, 10),
            [100 - 1.7e12 / 8_640_000, 1 / 8_640_000],
        ),
    ],
)
def test_columns_of_very_different_sizes(X, y, expected):
    assert_allclose(cu.least_squares(X, y).coefficients, expected, rtol=1e-14)
