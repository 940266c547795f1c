"""Least squares on rows that are already in memory. Each peer gets the layout that it likes."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import polars_ds
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.stats import linregress
from sklearn.linear_model import LinearRegression

import course_utils as cu
from benchmarks.race import HEADER, Work, race, simulate, weights_and_errors
from course_utils.fitting.summarise import CORES

SHAPES = [(100_000_000, 1), (10_000_000, 10), (1_000_000, 100), (200, 3)]
BETWEEN = [(1_000_000, 1), (10_000, 5), (300_000, 3), (2_000_000, 30), (50_000, 400)]
SLOW_PEERS_LIMIT = 30_000_000  # statsmodels copies the table several times over.


def read_once(*arrays: np.ndarray) -> Work:
    parts = [part for a in arrays for part in np.array_split(a.ravel(order="K"), CORES)]
    pool = ThreadPoolExecutor(CORES)
    run = pool.map if sum(a.size for a in arrays) > 1_000_000 else map
    return lambda: list(run(np.max, parts))


def with_errors(fit: Any) -> np.ndarray:
    assert fit.bse.size
    return np.asarray(fit.params)[1:]


def peers_for(X: np.ndarray, y: np.ndarray) -> dict[str, Work]:
    names = [f"x{j}" for j in range(X.shape[1])]
    table = pl.DataFrame(dict(zip(names, X.T, strict=True)) | {"y": y})
    # With its default tolerance, polars-ds gives no answer for 100 columns.
    solved = polars_ds.lin_reg(*names, target="y", add_bias=True, singular_x_tol=0)
    peers: dict[str, Work] = {
        "polars-ds": lambda: table.select(solved).item().to_numpy()[:-1],
        "scikit-learn": lambda: LinearRegression().fit(X, y).coef_,
    }
    if X.size <= SLOW_PEERS_LIMIT:
        peers["statsmodels"] = lambda: with_errors(sm.OLS(y, sm.add_constant(X)).fit())
    if len(names) == 1:
        database = duckdb.connect()
        database.register("rows", table.to_arrow())
        peers["DuckDB"] = lambda: database.sql("select regr_slope(y, x0) from rows").fetchall()
        peers["polars"] = lambda: table.select(pl.cov("x0", "y") / pl.var("x0")).item()
        peers["linregress"] = lambda: linregress(X[:, 0], y).slope
    return peers


def on_arrays(name: str, X: np.ndarray, y: np.ndarray, atol: float = 1e-7) -> None:
    title = f"{len(X):,} × {X.shape[1]}{name}"
    ours = lambda: weights_and_errors(cu.least_squares(X, y))  # noqa: E731
    race(title, ours, peers_for(X, y), read_once(X, y), atol)


def on_layouts() -> None:
    X, y = simulate(3_000_000, 7, seed=1)
    on_arrays(", by columns", np.asfortranarray(X), y)
    on_arrays(", float32", X.astype("float32"), y.astype("float32"), atol=0.01)
    on_arrays(", int32", X.astype("int32"), y)
    on_arrays(", no noise", X, X @ np.arange(7.0))
    alike = X.copy()
    alike[:, 1] = X[:, 0] + X[:, 1] / 1000
    on_arrays(", two columns nearly alike", alike, y, atol=1e-4)
    table = pd.DataFrame(X).add_prefix("x").assign(y=y)
    features, floor = table.drop(columns="y"), read_once(X, y)
    for name, fit in {
        "DataFrame": lambda: cu.least_squares(features, table["y"]),
        "formula": lambda: cu.regress("y ~ .", table),
    }.items():
        ours = lambda fit=fit: weights_and_errors(fit())  # noqa: E731
        race(f"3,000,000 × 7, {name}", ours, peers_for(X, y), floor)


def on_formula(name: str, formula: str, table: pd.DataFrame, robust: bool = False) -> None:
    def theirs() -> np.ndarray:
        fit = smf.ols(formula, table).fit(cov_type="HC3" if robust else "nonrobust")
        return np.sort(with_errors(fit))

    errors = "robust" if robust else "classical"
    ours = lambda: np.sort(weights_and_errors(cu.regress(formula, table, errors)))  # noqa: E731
    race(f"{len(table):,} rows, {name}", ours, {"statsmodels": theirs})


def on_formulas() -> None:
    for n_rows in (200, 1_000_000):
        X, y = simulate(n_rows, 3, seed=2)
        table = pd.DataFrame(X, columns=["a", "b", "c"]).assign(y=y)
        table["g"] = np.random.default_rng(2).choice(list("stuvwxyz"), n_rows)
        on_formula("`y ~ a + b + c`", "y ~ a + b + c", table)
        on_formula("`y ~ np.sqrt(a) * b`", "y ~ np.sqrt(a) * b", table)
        on_formula("`y ~ a + g`, 8 categories", "y ~ a + g", table)
        on_formula("robust errors", "y ~ a + b + c", table, robust=True)


if __name__ == "__main__":
    print(HEADER)
    for shape in SHAPES + BETWEEN:
        on_arrays("", *simulate(*shape))
    on_layouts()
    on_formulas()
