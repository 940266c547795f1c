"""Correct digits in the worst weight, on hard problems, against the answer in exact fractions."""

import warnings

import numpy as np
import polars as pl
import polars_ds
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

import course_utils as cu
from tests.fitting.exact import exact_fit


def by_polars_ds(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    table = pl.DataFrame(X)
    solved = polars_ds.lin_reg(*table.columns, target="y", add_bias=True, singular_x_tol=0)
    return table.with_columns(y=y).select(solved).item().to_numpy()[:-1]


SOLVERS = {
    "Ours": lambda X, y: cu.least_squares(X, y).coefficients.to_numpy()[1:],
    "scikit-learn": lambda X, y: LinearRegression().fit(X, y).coef_,
    "statsmodels": lambda X, y: sm.OLS(y, sm.add_constant(X)).fit().params[1:],
    "statsmodels, QR": lambda X, y: sm.OLS(y, sm.add_constant(X)).fit(method="qr").params[1:],
    "NumPy lstsq": lambda X, y: np.linalg.lstsq(sm.add_constant(X), y)[0][1:],
    "polars-ds": by_polars_ds,
}


def problems() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    rng, longley = np.random.default_rng(0), cu.load("longley")
    x, noise = rng.uniform(3, 9, 80), rng.normal(size=80)
    millions = np.column_stack([rng.uniform(8e6, 5e7, 80), rng.integers(2, size=80)])
    return {
        "Longley": (longley.drop(columns="Employed").to_numpy(), longley["Employed"].to_numpy()),
        "Powers of x up to 10": (x[:, None] ** np.arange(1, 11), np.sin(x) + noise / 100),
        "Times in milliseconds": (1.7e12 + 86_400_000 * x[:, None], 10 * x + noise),
        "Millions beside a 0/1 column": (millions, millions @ [1e-4, 500] + noise),
    }


def correct_digits(found: np.ndarray, exact: np.ndarray) -> float:
    return float(np.clip(-np.log10(np.abs(found / exact - 1).max() + 1e-300), 0, 15))


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # Some peers warn, and the digits say whether they should.
    print(f"| Problem | {' | '.join(SOLVERS)} |\n|---{'|--:' * len(SOLVERS)}|")
    for name, (X, y) in problems().items():
        exact = exact_fit(X, y)[0][1:]
        digits = (f"{correct_digits(solve(X, y), exact):.1f}" for solve in SOLVERS.values())
        print(f"| {name} | {' | '.join(digits)} |")
