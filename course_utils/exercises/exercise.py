"""How an exercise is written down: its solution, its hint, and the mistakes that people make."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import Any

Answer = Callable[..., Any]
_EXERCISES: dict[str, "Exercise"] = {}


@dataclass
class Exercise:
    """One exercise. With `cases`, the answer is a function to call on each; without, a value."""

    key: str
    solve: Answer
    hint: str
    why: str
    cases: Sequence[tuple[Any, ...]] | None
    rtol: float
    atol: float
    otherwise: str
    mistakes: list[tuple[str, Answer]] = field(default_factory=list)
    bug: tuple[str, Answer] | None = None

    def mistake(self, message: str, wrong: Answer) -> "Exercise":
        """Name a likely mistake. `wrong` takes the solution's arguments, and makes that mistake."""
        self.mistakes.append((message, wrong))
        return self

    def starts_with_bug(self, symptom: str, buggy: Answer) -> "Exercise":
        """Mark a find-the-bug exercise. `buggy` does what the notebook's starter does."""
        self.bug = (symptom, buggy)
        return self

    def solution_code(self) -> str:
        """Return the solution as a learner would type it: no annotations, ready to paste."""
        lines = textwrap.dedent(inspect.getsource(self.solve)).splitlines()
        function = ast.parse("\n".join(lines)).body[0]
        assert isinstance(function, ast.FunctionDef)
        first = function.body[0].lineno - 1
        while lines[first - 1].lstrip().startswith("#"):
            first -= 1
        if self.cases is not None:
            arguments = ", ".join(inspect.signature(self.solve).parameters)
            return "\n".join([f"def {function.name}({arguments}):", *lines[first:]])
        last = function.body[-1].lineno - 1
        lines[last] = lines[last].replace("return ", f"{function.name} = ", 1)
        return textwrap.dedent("\n".join(lines[first:]))


def exercise(
    key: str,
    *,
    hint: str,
    why: str,
    cases: Sequence[tuple[Any, ...]] | None = None,
    rtol: float = 1e-6,
    atol: float = 1e-9,
    otherwise: str = "",
) -> Callable[[Answer], Exercise]:
    """Register the function below as the solution. Name it as the notebook names the answer.

    `otherwise` is advice for a wrong answer that matches no known mistake.
    """

    def register(solve: Answer) -> Exercise:
        _EXERCISES[key] = Exercise(key, solve, hint, why, cases, rtol, atol, otherwise)
        return _EXERCISES[key]

    return register


def exercises_of(lesson: int) -> dict[str, Exercise]:
    """Return a lesson's exercises by key, such as "1.2"."""
    module = f"course_utils.exercises.lesson_{lesson:02}"
    if find_spec(module):
        import_module(module)
    return {key: found for key, found in _EXERCISES.items() if key.startswith(f"{lesson}.")}


def find(key: str) -> Exercise:
    if not isinstance(key, str):  # As a number, 10.10 would be 10.1.
        raise ValueError(f'Put the exercise\'s number in quotes, like "{key}".')
    lesson = key.partition(".")[0]
    known = exercises_of(int(lesson)) if lesson.isdecimal() else {}
    if key not in known:
        choices = f"This lesson has {', '.join(known)}." if known else 'A number looks like "1.2".'
        raise ValueError(f"There is no exercise {key!r}. {choices}")
    return known[key]
