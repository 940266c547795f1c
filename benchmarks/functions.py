"""Every public function, on a small table and a large one."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import course_utils as cu
from benchmarks.race import Work, seconds, simulate
from course_utils.timing import duration

SIZES = (200, 1_000_000)


def calls(n_rows: int, folder: Path) -> dict[str, Work]:
    X, y = simulate(n_rows, 3)
    table = pd.DataFrame(X, columns=["a", "b", "c"]).assign(y=y).round(2)
    table["g"] = np.random.default_rng(1).choice(["north", "south", "west"], n_rows)
    table.to_csv(folder / "rows.csv", index=False)
    formula = "y ~ sqrt(a) * b + c + g"
    fit = cu.regress(formula, table)
    return {
        "least_squares": lambda: cu.least_squares(X, y),
        "regress": lambda: cu.regress(formula, table),
        "regress, robust": lambda: cu.regress(formula, table, errors="robust"),
        "descend, no rate given": lambda: cu.descend(X, y),
        "Fit.summary": fit.summary,
        "Fit.difference": lambda: fit.difference("b", "c"),
        "Fit.predict": lambda: fit.predict(table),
        "Fit.interval": lambda: fit.interval(table),
        "Fit.residuals": lambda: fit.residuals(table),
        "read_table": lambda: cu.read_table(folder / "rows.csv"),
        "diagnose": lambda: cu.diagnose(fit, table),
        "explain": lambda: cu.explain(fit, table),
        "held_out": lambda: cu.held_out(fit, table),
        "what_if": lambda: cu.what_if(fit, table),
        "next_dollar": lambda: cu.next_dollar(fit, table, ["a", "b"]),
        "split_budget": lambda: cu.split_budget(fit, table, ["a", "b"], 100),
        "export_report": lambda: cu.export_report(fit, table, folder / "report.html"),
    }


if __name__ == "__main__":
    times: dict[str, list[str]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            for name, work in calls(size, Path(folder)).items():
                times.setdefault(name, []).append(duration(seconds(work)))
    print(f"| Function | {' | '.join(f'{size:,} rows' for size in SIZES)} |\n|---|--:|--:|")
    for name, row in times.items():
        print(f"| {name} | {' | '.join(row)} |")
