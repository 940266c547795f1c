"""From a file's path to a fit."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
from sklearn.linear_model import LinearRegression

import course_utils as cu
from benchmarks.race import HEADER, Work, race, simulate, weights_and_errors


def read_bytes(path: Path) -> None:
    with path.open("rb", buffering=0) as file:
        while file.read(2**22):
            pass


def on_file(name: str, path: Path, read: Callable, scan: Callable, sql: str) -> None:
    def by_pandas() -> np.ndarray:
        table = read(path)
        return LinearRegression().fit(table[["x"]], table["y"]).coef_

    slope = pl.cov("x", "y") / pl.var("x")
    peers: dict[str, Work] = {
        "pandas + scikit-learn": by_pandas,
        "polars": lambda: scan(path).select(slope).collect().item(),
        "DuckDB": lambda: duckdb.execute(
            f"select regr_slope(y, x) from {sql}", [str(path)]
        ).fetchall(),
    }
    race(
        name, lambda: weights_and_errors(cu.regress("y ~ x", path)), peers, lambda: read_bytes(path)
    )


def on_csv(name: str, path: Path, table: pl.DataFrame, european: bool = False) -> None:
    sep, decimal = ";," if european else ",."
    table.write_csv(path, separator=sep, decimal_comma=european)
    on_file(
        name,
        path,
        lambda path: pd.read_csv(path, sep=sep, decimal=decimal, usecols=["x", "y"]),
        lambda path: pl.scan_csv(path, separator=sep, decimal_comma=european),
        f"read_csv(?, sep='{sep}', decimal_separator='{decimal}')",
    )


def receipts(n_rows: int, seed: int = 0) -> pl.DataFrame:
    X, y = simulate(n_rows, 1, seed)
    return pl.DataFrame({"x": X[:, 0].round(2), "y": y.round(2)})


if __name__ == "__main__":
    duckdb.execute("set enable_progress_bar = false")
    print(HEADER)
    with tempfile.TemporaryDirectory() as folder:
        csv, parquet = Path(folder, "rows.csv"), Path(folder, "rows.parquet")
        table = receipts(20_000_000)
        on_csv("CSV, 20,000,000 rows", csv, table)
        table.to_pandas().to_parquet(parquet)
        on_file(
            "Parquet, 20,000,000 rows", parquet, pd.read_parquet, pl.scan_parquet, "read_parquet(?)"
        )
        table = receipts(5_000_000, seed=1)
        on_csv("CSV, 5,000,000 rows, decimal commas", csv, table, european=True)
        shops = pl.Series(["North", "South", "East"]).sample(
            len(table), with_replacement=True, seed=0
        )
        wider = table.with_columns(
            shop=shops, **{f"n{j}": pl.col("x").shuffle(j) for j in range(5)}
        )
        on_csv("CSV, 5,000,000 rows, six unused columns", csv, wider)
        on_csv("CSV, 1,000 rows", csv, table[:1000])
