"""Every solution passes, no starter does, and each known mistake gets its own message."""

import re

import nbformat
import pytest

from course_utils.exercises.exercise import exercises_of
from course_utils.exercises.grading import grade
from course_utils.resources import bundled

PATHS = sorted(bundled("notebooks").glob("*.ipynb"))
EXERCISES = {key: e for path in PATHS for key, e in exercises_of(int(path.name[:2])).items()}
every_exercise = pytest.mark.parametrize("key", EXERCISES)


def code_cells(path):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


def cells_up_to(key):
    cells = code_cells(next(p for p in PATHS if int(p.name[:2]) == int(key.split(".")[0])))
    return cells[: 1 + next(i for i, c in enumerate(cells) if f'cu.check("{key}"' in c.source)]


def as_answer(exercise, function):
    return function() if exercise.cases is None else function


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.name[:2])
def test_the_lesson_asks_each_exercise_in_order(path):
    code = "\n".join(cell.source for cell in code_cells(path))
    asked = list(dict.fromkeys(re.findall(r'cu\.check\("([\d.]+)", (\w+)\)', code)))
    registered = exercises_of(int(path.name[:2]))
    assert asked == [(key, exercise.solve.__name__) for key, exercise in registered.items()]


@every_exercise
def test_the_solution_as_shown_passes_and_uses_only_names_that_the_lesson_has(key):
    exercise = EXERCISES[key]
    before = "\n".join(cell.source for cell in cells_up_to(key))
    names = {n: v for n, v in exercise.solve.__globals__.items() if re.search(rf"\b{n}\b", before)}
    exec(exercise.solution_code(), names)
    assert grade(exercise, names[exercise.solve.__name__]).status == "correct"


@every_exercise
def test_the_starter_is_met_calmly(key):
    # nbval holds these stored outputs to what the starter really gives.
    replies = [o.get("data", {}).get("text/plain", "") for o in cells_up_to(key)[-1].outputs]
    assert replies[-1].startswith(f"Exercise {key}: not attempted yet")


@every_exercise
def test_each_known_mistake_gets_its_own_message(key):
    exercise = EXERCISES[key]
    assert exercise.mistakes
    for message, wrong in exercise.mistakes:
        verdict = grade(exercise, as_answer(exercise, wrong))
        assert (verdict.status, verdict.message) == ("not yet", message)


@pytest.mark.parametrize("key", [key for key, e in EXERCISES.items() if e.cases is not None])
def test_a_memorised_result_fails(key):
    exercise = EXERCISES[key]
    for case in exercise.cases:
        memorised = exercise.solve(*case)
        assert grade(exercise, lambda *_, result=memorised: result).status == "not yet"
