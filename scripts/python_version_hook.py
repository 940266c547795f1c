"""A build hook: pip refuses an unsupported Python, and this adds what to do about it."""

import platform
import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PythonVersionHook(BuildHookInterface):
    # The annotation is quoted because this file has to run on old versions of Python.
    def initialize(self, version: str, build_data: "dict[str, Any]") -> None:
        running, project = platform.python_version(), self.metadata.core
        if not project.python_constraint.contains(running, prereleases=True):
            sys.exit(
                f"The course needs Python {project.requires_python}, and this is {running}.\n"
                "uv fetches a suitable Python by itself. In a clone of the course, run:\n"
                "    pip install uv && uv run regression-course"
            )
