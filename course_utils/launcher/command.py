"""The command's options, and what it tells the learner."""

import argparse
import os
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from course_utils.launcher import server
from course_utils.launcher.folder import CourseFolder
from course_utils.resources import bundled

NO_TENSORFLOW = (
    "TensorFlow is not installed, and lesson 05 needs it. Every other lesson runs without it.\n"
    "On an Intel Mac or Windows on Arm, take lesson 05 in the course's Docker image.\n"
    "Elsewhere, install the course again. Both are described in docs/install.md."
)


def main(arguments: list[str] | None = None) -> None:
    """Run the command with these arguments, or else with those on the command line."""
    options = _parser().parse_args(arguments)
    try:
        folder = CourseFolder(options.folder, originals=bundled("notebooks"))
        if options.fresh:
            _refresh(folder, options.fresh)
            return
        port = server.choose_port(options.host, options.port)
        _fill(folder)
    except ValueError as problem:
        sys.exit(f"regression-course: {problem}")

    if options.port is None and port != server.USUAL_PORT:
        print(f"Port {server.USUAL_PORT} is busy, so the course is on port {port}.")
    if find_spec("tensorflow") is None:
        print(NO_TENSORFLOW)
    server.serve(folder.path, folder.first_lesson, options.host, port, not options.no_browser)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="regression-course",
        description="Copy the lessons that FOLDER lacks, and open JupyterLab there. "
        "No file of yours is ever overwritten.",
    )
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("." if CourseFolder.is_at(Path()) else "my-course"),
        metavar="FOLDER",
        help="where your work is kept (default: ./my-course, or the course folder you are in)",
    )
    parser.add_argument(
        "--port",
        type=int,
        metavar="N",
        help=f"JupyterLab's port (default: {server.USUAL_PORT}, or the next that is free)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument(
        "--fresh",
        metavar="LESSON",
        help="make a fresh copy of one lesson, such as 03, keep yours beside it, and exit",
    )
    parser.add_argument(
        "--host",
        default="localhost",
        metavar="ADDRESS",
        help="where to listen (default: localhost, which no other computer can reach)",
    )
    return parser


def _fill(folder: CourseFolder) -> None:
    copied = folder.copy_missing()
    print(f"Your work is kept in {folder.path}")
    if copied:
        print(f"Copied {', '.join(copied)}")
    for name in folder.outdated():
        command = _as_typed(["regression-course", str(folder.path), "--fresh", name])
        print(f"{name} has a newer version. To get it, and keep yours beside it:\n    {command}")


def _refresh(folder: CourseFolder, lesson: str) -> None:
    fresh, kept = folder.fresh_copy(lesson)
    print(f"{fresh} is a fresh copy.")
    if kept:
        print(f"Your own version is beside it, as {kept.name}")
        print("If the lesson is open in JupyterLab, choose File > Reload Notebook from Disk.")


def _as_typed(words: list[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
