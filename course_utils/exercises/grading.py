"""Decide whether an answer is untouched, right or wrong, and what to tell its author."""

import ast
import inspect
import textwrap
import traceback
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from course_utils.exercises.comparison import brief, difference, same
from course_utils.exercises.exercise import Answer, Exercise


@dataclass(frozen=True)
class Verdict:
    status: Literal["correct", "not yet", "not attempted yet"]
    message: str = ""


UNTOUCHED = Verdict("not attempted yet", "Replace each `...` with your answer, and run the cell.")


@np.errstate(all="ignore")
def grade(exercise: Exercise, answer: Any) -> Verdict:
    """Judge an answer. A function is called on every case, so a memorised number fails."""
    if _has_blank(answer):
        return UNTOUCHED
    if exercise.cases is None:
        if inspect.isfunction(answer):
            return Verdict("not yet", "This exercise asks for a value, and that is a function.")
        return _judge(exercise, [answer])
    names = list(inspect.signature(exercise.solve).parameters)
    if not callable(answer):
        name = exercise.solve.__name__
        return Verdict("not yet", f"Pass the function itself: `{name}`, with no brackets after it.")
    results = []
    for case in exercise.cases:
        try:
            results.append(answer(*deepcopy(case)))
        except Exception as error:
            return _crash(answer, error, names, case)
    # A blank that is left in a function makes it fail, or comes back in the result.
    if any(map(_has_blank, results)):
        return UNTOUCHED
    verdict = _judge(exercise, results)
    return UNTOUCHED if verdict.status != "correct" and _text_has_blank(answer) else verdict


def _judge(exercise: Exercise, results: list[Any]) -> Verdict:
    cases, tolerance = exercise.cases or [()], (exercise.rtol, exercise.atol)

    def behaves_like(other: Answer) -> bool:
        pairs = zip(results, cases, strict=True)
        return all(same(got, other(*deepcopy(case)), *tolerance) for got, case in pairs)

    if behaves_like(exercise.solve):
        return Verdict("correct", exercise.why)
    if exercise.bug and behaves_like(exercise.bug[1]):
        return Verdict("not attempted yet", f"The bug is still there. {exercise.bug[0]}")
    for message, wrong in exercise.mistakes:
        if behaves_like(wrong):
            return Verdict("not yet", message)

    expected = [exercise.solve(*deepcopy(case)) for case in cases]
    i = next(i for i, got in enumerate(results) if not same(got, expected[i], *tolerance))
    clue = f"{difference(results[i], expected[i], *tolerance)} {exercise.otherwise}".strip()
    if exercise.cases is None:
        clue = clue.replace(" Is a `return` missing?", "")
        return Verdict("not yet", f"You gave {brief(results[0])}. {clue}".strip())
    if not clue and all(same(got, results[0], 0, 0) for got in results):
        clue = "It gives the same result whatever it is passed: use the function's own arguments."
    given = _inputs(list(inspect.signature(exercise.solve).parameters), cases[i])
    example = f"With {given}, yours gives {brief(results[i])}, and it should give"
    return Verdict("not yet", f"{clue} {example} {brief(expected[i])}.".strip())


def _crash(answer: Answer, error: Exception, names: list[str], case: tuple[Any, ...]) -> Verdict:
    code = getattr(getattr(answer, "python_function", answer), "__code__", None)
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if code and frame.filename == code.co_filename]
    if "ellipsis" in str(error).lower() or _text_has_blank(answer):
        return UNTOUCHED
    if not frames:
        return Verdict(
            "not yet", f"Keep the function's arguments as they were: {', '.join(names)}."
        )
    line = f"\n\n    {own[-1].line}\n\n" if own and own[-1].line else " "
    return Verdict(
        "not yet",
        f"Your code stopped with an error:{line}{type(error).__name__}: {error}\n\n"
        f"It was called with {_inputs(names, case)}.",
    )


def _inputs(names: list[str], case: tuple[Any, ...]) -> str:
    return ", ".join(f"{name} = {brief(value)}" for name, value in zip(names, case, strict=True))


def _has_blank(value: Any) -> bool:
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = value.ravel().tolist()
    if isinstance(value, dict):
        value = list(value.values())
    return any(map(_has_blank, value)) if isinstance(value, tuple | list | set) else value is ...


def _text_has_blank(function: Answer) -> bool:
    """Say whether a function's text still holds a `...` that stands for missing code."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, TypeError, SyntaxError):
        return False
    slices = [node.slice for node in ast.walk(tree) if isinstance(node, ast.Subscript)]
    in_slices = {inner for outer in slices for inner in ast.walk(outer)}  # x[..., 0] is NumPy
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return any(node.value is ... and node not in in_slices for node in constants)
