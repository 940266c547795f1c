"""`check`, `hint` and `solution`: what a learner calls, and how the reply looks."""

import re
from html import escape
from typing import Any

from IPython.display import display

from course_utils.exercises.exercise import find
from course_utils.exercises.grading import grade
from course_utils.text import without_maths

_COLORS = {"correct": "#009E73", "not yet": "#D55E00", "not attempted yet": "#999999"}


class _Reply:
    """A note with a coloured edge in a notebook, and plain text anywhere else."""

    def __init__(self, heading: str, text: str, color: str = "#0072B2", code: str = "") -> None:
        self.heading, self.text, self.color, self.code = heading, text, color, code

    def __repr__(self) -> str:
        return "\n".join(part for part in (self.heading, self.code, self.text) if part)

    def _repr_html_(self) -> str:
        text = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(self.text))
        code = f'<pre style="margin: 0.5em 0">{escape(self.code)}</pre>' if self.code else ""
        return without_maths(
            f'<div style="padding: 0.3em 0.8em; border-left: 4px solid {self.color}">'
            f"<b>{escape(self.heading)}</b>{code}"
            f'<div style="white-space: pre-wrap">{text}</div></div>'
        )


def check(key: str, answer: Any) -> None:
    """Say whether `answer`, a value or a function, solves an exercise, and if not, why not.

    >>> check("1.1", ...)
    Exercise 1.1: not attempted yet
    Replace each `...` with your answer, and run the cell.
    """
    verdict = grade(find(key), answer)
    text = verdict.message
    if verdict.status == "not yet":
        text += f'\nFor a nudge, run `cu.hint("{key}")`.'
    display(_Reply(f"Exercise {key}: {verdict.status}", text, _COLORS[verdict.status]))


def hint(key: str) -> None:
    """Show the idea behind an exercise, such as "1.2", without its answer.

    >>> hint("0.1")  # doctest: +ELLIPSIS
    Hint for exercise 0.1
    Each cup adds the same amount, ...
    """
    text = f'{find(key).hint}\nStill stuck? Run `cu.solution("{key}")`.'
    display(_Reply(f"Hint for exercise {key}", text))


def solution(key: str) -> None:
    """Show a solution to an exercise, such as "1.2", and why it works.

    >>> solution("0.1")  # doctest: +ELLIPSIS
    Solution to exercise 0.1
    bill = 3 * 5 + 2
    ...
    """
    exercise = find(key)
    display(_Reply(f"Solution to exercise {key}", exercise.why, code=exercise.solution_code()))
