"""How often the budget helpers' intervals hold a known truth, and how often they cry wolf.

Run: python benchmarks/budget.py [tables]
"""

import sys

import numpy as np
import pandas as pd

import course_utils as cu


def holds(bounds: pd.Series | pd.DataFrame, truth: float | np.ndarray) -> float:
    return np.mean((bounds["lower"] <= truth) & (truth <= bounds["upper"]))


def trial(rng: np.random.Generator, names: list[str]) -> dict[str, float]:
    """Simulate 150 markets with diminishing returns, and 150 in which every channel is equal."""
    weights, total = np.linspace(2, 2.6, len(names)), 25 * len(names)
    table = pd.DataFrame(rng.uniform(1, 50, (150, len(names))), columns=names)
    table["y"] = np.sqrt(table[names]) @ weights + rng.normal(0, 2, 150)
    table["equal"] = table[names].sum(axis=1) + rng.normal(0, 5, 150)
    curved = cu.regress("y ~ " + " + ".join(f"sqrt({name})" for name in names), table)
    equal = cu.regress("equal ~ " + " + ".join(names), table)

    gains = cu.next_dollar(curved, table, names, at=dict.fromkeys(names, 25)).table.loc[names]
    split = cu.split_budget(curved, table, names, total)
    best, usual = np.sqrt(split.table[["best", "usual"]].T) @ weights
    return {
        "next_dollar: a gain covered": holds(gains, weights * (26**0.5 - 5)),
        "next_dollar: false winner": cu.next_dollar(equal, table, names).best is not None,
        "split: prediction covered": holds(split.predicted, best),
        "split: gain covered": holds(split.gain, best - usual),
        "split: optimum covered": holds(split.table, total * weights**2 / sum(weights**2)) == 1,
        "split: falsely clear": cu.split_budget(equal, table, names, total).clear,
    }


if __name__ == "__main__":
    rng, tables = np.random.default_rng(0), int(sys.argv[1]) if sys.argv[1:] else 100
    shares = {
        f"{k} channels": pd.DataFrame([trial(rng, list("ABCDE"[:k])) for _ in range(tables)]).mean()
        for k in (2, 3, 5)
    }
    print((100 * pd.DataFrame(shares)).round(1).to_string())
