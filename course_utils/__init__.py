"""The helpers of the linear regression course. Lessons use `import course_utils as cu`."""

from importlib import import_module
from typing import Any

# Each name is imported when it is first used, so nobody waits for a library that they don't need.
_HOMES = {
    "load": "datasets",
    "least_squares": "fitting.estimate",
    "Fit": "fitting.fit",
    "regress": "regression.regress",
    "read_table": "tables.read",
    "diagnose": "analysis.diagnose",
    "next_dollar": "analysis.budget.ranking",
    "split_budget": "analysis.budget.split",
    "explain": "analysis.effects",
    "held_out": "analysis.held_out",
    "what_if": "analysis.what_if",
    "export_report": "report",
    "descend": "training.descend",
    "Run": "training.run",
    "import_tensorflow": "training.tensorflow_import",
    "check": "exercises.checker",
    "hint": "exercises.checker",
    "solution": "exercises.checker",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"course_utils has no {name!r}. It has: {', '.join(_HOMES)}.")
    globals()[name] = getattr(import_module(f"course_utils.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
