"""How often each check finds a planted fault, and how often it cries wolf, on simulated tables."""

import argparse
import time
import tracemalloc
from collections.abc import Callable

import numpy as np
import pandas as pd

import course_utils as cu

Rng = np.random.Generator
# A scenario returns a formula, a table, and the rows or columns that a finding has to name.
Case = tuple[str, pd.DataFrame, set]
Scenario = Callable[[Rng, int], Case]

SHAPES = {
    "normal": lambda rng, size: rng.normal(size=size),
    "uniform": lambda rng, size: rng.uniform(0, 12**0.5, size),
    "skewed": lambda rng, size: rng.lognormal(size=size),
    "0/1": lambda rng, size: rng.permuted(np.indices(size)[0] % 3 == 0, axis=0) * 1.0,
    "correlated 0.7": lambda rng, size: (
        0.3**0.5 * rng.normal(size=size) + 0.7**0.5 * rng.normal(size=(size[0], 1))
    ),
    "sorted": lambda rng, size: (x := rng.normal(size=size))[np.argsort(x[:, 0])],
}


def table(rng: Rng, n: int, p: int = 3, shape: str = "normal") -> pd.DataFrame:
    """Return a sound table: y is the sum of x1 to xp, plus normal noise of deviation 1."""
    rows = pd.DataFrame(SHAPES[shape](rng, (n, p)), columns=[f"x{j + 1}" for j in range(p)])
    if np.linalg.matrix_rank(rows - rows.mean()) < p:  # A few 0s and 1s can repeat each other.
        return table(rng, n, p, shape)
    return rows.assign(y=rows.sum(axis=1) + rng.normal(size=n))


def sound(p: int, shape: str) -> Scenario:
    return lambda rng, n: ("y ~ .", table(rng, n, p, shape), set())


def with_noise(draw: Callable[[Rng, int], np.ndarray]) -> Scenario:
    def scenario(rng: Rng, n: int) -> Case:
        rows = table(rng, n)
        return "y ~ .", rows.assign(y=rows.x1 + rows.x2 + rows.x3 + draw(rng, n)), set()

    return scenario


def polynomial_and_product(rng: Rng, n: int) -> Case:
    rows = table(rng, n, 2, "uniform") + 10
    return "y ~ x1 * x2 + I(x1**2)", rows.assign(y=rows.y + rows.x1 * (rows.x1 + rows.x2)), set()


def category(rng: Rng, n: int) -> Case:
    rows, codes = table(rng, n, 1), rng.permutation(n) % 4
    return "y ~ x1 + g", rows.assign(g=np.array(list("abcd"))[codes], y=rows.y + codes), set()


def no_intercept(rng: Rng, n: int) -> Case:
    return "y ~ 0 + x1 + x2", table(rng, n, 2, "uniform"), set()


def added(extra: Callable[[pd.DataFrame], pd.Series], *names: str) -> Scenario:
    def scenario(rng: Rng, n: int) -> Case:
        rows = table(rng, n)
        return "y ~ .", rows.assign(y=rows.y + extra(rows)), set(names)

    return scenario


def fan(rng: Rng, n: int) -> Case:
    rows = table(rng, n, shape="uniform")
    noise = (1 + 4 * rows.x1 / 12**0.5) * rng.normal(size=n)
    return "y ~ .", rows.assign(y=rows.x1 + rows.x2 + rows.x3 + noise), {"x1"}


def outliers(count: int, size: float) -> Scenario:
    def scenario(rng: Rng, n: int) -> Case:
        rows, chosen = table(rng, n), rng.choice(n, count, replace=False)
        rows.loc[chosen, "y"] += size
        return "y ~ .", rows, set(chosen)

    return scenario


def misplaced_row(rng: Rng, n: int) -> Case:
    rows = table(rng, n)
    rows.loc[7, "x1"] += 10
    return "y ~ .", rows, {7}


def near_copy(rng: Rng, n: int) -> Case:
    rows = table(rng, n)
    return "y ~ .", rows.assign(x4=rows.x1 + 0.15 * rng.normal(size=n)), {"x1", "x4"}


def drifting(rng: Rng, n: int) -> np.ndarray:
    return np.convolve(rng.normal(size=n + 29), 0.6 ** np.arange(30), mode="valid")


SOUND: dict[str, Scenario] = {
    "1 normal feature": sound(1, "normal"),
    **{f"3 {shape} features": sound(3, shape) for shape in SHAPES},
    "10 normal features": sound(10, "normal"),
    "a square and an interaction": polynomial_and_product,
    "a category of 4": category,
    "no intercept": no_intercept,
}
NOT_NORMAL: dict[str, Scenario] = {
    "uniform noise": with_noise(lambda rng, n: rng.uniform(-2, 2, n)),
    "heavy-tailed noise (t, 5)": with_noise(lambda rng, n: rng.standard_t(5, n)),
    "skewed noise (gamma, 4)": with_noise(lambda rng, n: rng.gamma(4, 0.5, n)),
}
ROWS = ("outlier", "influential")
FAULTS: dict[str, tuple[Scenario, tuple[str, ...]]] = {
    "bend: 0.5 x1²": (added(lambda rows: 0.5 * rows.x1**2, "x1"), ("bend",)),
    "interaction: 0.7 x1 x2": (
        added(lambda rows: 0.7 * rows.x1 * rows.x2, "x1", "x2"),
        ("interaction",),
    ),
    "noise grows fivefold along x1": (fan, ("spread",)),
    "one y off by 7": (outliers(1, 7), ROWS),
    "three y off by 10": (outliers(3, 10), ROWS),
    "one x1 off by 10": (misplaced_row, ("influential",)),
    "near copy of x1 (VIF 45)": (near_copy, ("collinearity",)),
    "noise carries over (0.6)": (with_noise(drifting), ("order",)),
}


def run(scenario: Scenario, n: int, repeats: int) -> list[tuple[list, set]]:
    """Return each simulated table's findings, less "few rows", which only counts the rows."""
    rng, results = np.random.default_rng(n), []
    for _ in range(repeats):
        formula, rows, culprits = scenario(rng, n)
        findings = cu.diagnose(cu.regress(formula, rows), rows).findings
        results.append(([f for f in findings if f.kind != "few rows"], culprits))
    return results


def alarm_rate(results: list[tuple[list, set]], other_than: tuple[str, ...] = ()) -> float:
    return float(np.mean([any(f.kind not in other_than for f in found) for found, _ in results]))


def hit_rate(results: list[tuple[list, set]], kinds: tuple[str, ...]) -> float:
    """The share of tables with a finding of the right kind that names every culprit."""
    hits = []
    for found, culprits in results:
        right = [f for f in found if f.kind in kinds]
        hits.append(bool(right) and culprits <= {x for f in right for x in (*f.rows, *f.columns)})
    return float(np.mean(hits))


def print_table(heading: str, columns: list[str], rows: dict[str, list[str]]) -> None:
    print(f"\n| {heading} | {' | '.join(columns)} |\n|---|{'---:|' * len(columns)}")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


def print_rates(sizes: list[int], repeats: int) -> None:
    columns = [f"{n:,} rows" for n in sizes]
    scenarios = SOUND | NOT_NORMAL
    runs = {name: [run(s, n, repeats) for n in sizes] for name, s in scenarios.items()}
    cells = {name: [f"{alarm_rate(r):.1%}" for r in row] for name, row in runs.items()}
    print_table("Any finding on", columns, cells)

    pooled = [[found for name in SOUND for found, _ in runs[name][i]] for i in range(len(sizes))]
    cells = {
        kind: [f"{np.mean([any(f.kind == kind for f in fs) for fs in p]):.1%}" for p in pooled]
        for kind in ("bend", "interaction", *ROWS, "spread", "order", "collinearity")
    }
    cells["any"] = [f"{np.mean([bool(found) for found in p]):.1%}" for p in pooled]
    print_table("False alarms, by kind", columns, cells)

    cells = {}
    for name, (scenario, kinds) in FAULTS.items():
        results = [run(scenario, n, repeats) for n in sizes]
        cells[name] = [f"{hit_rate(r, kinds):.0%} ({alarm_rate(r, kinds):.0%})" for r in results]
    print_table("Found and named (another kind too)", columns, cells)


def print_costs() -> None:
    cells = {}
    for n in (10_000, 1_000_000, 4_000_000):
        rows = table(np.random.default_rng(0), n, 5)
        fit = cu.regress("y ~ .", rows)
        tracemalloc.start()
        start = time.perf_counter()
        count = len(cu.diagnose(fit, rows).findings)
        seconds, peak = time.perf_counter() - start, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        cells[f"{n:,}"] = [f"{seconds:.2f}", f"{peak / 1e6:,.0f}", str(count)]
    print_table("Rows of 5 features", ["Seconds", "Peak MB", "Findings"], cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=200)
    parser.add_argument("--sizes", type=int, nargs="+", default=[12, 50, 200, 2_000])
    parser.add_argument("--costs", action="store_true", help="measure time and memory instead")
    options = parser.parse_args()
    if options.costs:
        print_costs()
    else:
        print_rates(options.sizes, options.repeats)


if __name__ == "__main__":
    main()
