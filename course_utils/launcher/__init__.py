"""The regression-course command: give the learner their own lessons, and open them."""

from course_utils.launcher.command import main

__all__ = ["main"]
