"""Install the last commit in each documented way, and run lessons 01 and 05 in Chromium.

Needs Linux, git and Chromium; micromamba for the conda route; root and buildah for the image.
Each route works in a temporary folder of a few gigabytes, which is deleted afterwards.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from uv import find_uv_bin

from course_utils.notebook_files import WIDGET_VIEW
from tests.browser.chromium import chromium
from tests.browser.lab import lesson_names, open_lesson
from tests.launcher.running import DIRECT, RunningCourse, beyond_loopback, wait_for

ROOT = Path(__file__).resolve().parents[1]
UV = find_uv_bin()
QUIETLY = ["--port", "0", "--no-browser"]
STRANGER = 4321  # a uid that the image has never heard of


def run(*command: str | Path, **options: object) -> str:
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
    return result.stdout.strip()


def variables(commands: Path | None = None, **extra: str) -> dict[str, str]:
    """Return the environment without this script's own virtual one, and with `commands` first."""
    path = [folder for folder in os.get_exec_path() if Path(folder).parent != Path(sys.prefix)]
    kept = {k: v for k, v in os.environ.items() if k not in ("VIRTUAL_ENV", "PYTHONPATH")}
    return {**kept, "PATH": os.pathsep.join([str(commands)] * bool(commands) + path), **extra}


def find_python(version: str) -> str:
    return run(UV, "python", "find", "--no-project", "--system", version, cwd="/", env=variables())


def bare_python(scratch: Path, version: str) -> dict[str, str]:
    """Return the variables of a machine that has only this Python and pip."""
    run(find_python(version), "-m", "venv", scratch / "python")
    return variables(scratch / "python" / "bin", UV_PYTHON=version)


def take_lessons(course: RunningCourse, folder: str = "") -> None:
    """Run both lessons, save them, and ask TensorBoard for the run that lesson 05 logged."""
    with chromium() as browser:
        for name in lesson_names("01", "05"):
            with open_lesson(browser, course, folder + name) as lesson:
                lesson.run_all()
                assert not lesson.problems(), lesson.problems()
                lesson.command("docmanager:save")
            saved = json.dumps(course.api(f"contents/{folder}{name}"))
            assert "image/png" in saved and WIDGET_VIEW not in saved
    with course.tensorboard(f"--logdir {folder}logs" if folder else "") as port:
        wait_for(lambda: json.load(DIRECT.open(f"http://127.0.0.1:{port}/data/runs")))
        assert not beyond_loopback(course.listeners())


def from_clone(version: str, scratch: Path, clone: Path) -> None:
    command = ["sh", "-c", f"pip install uv && exec uv run regression-course {' '.join(QUIETLY)}"]
    env = bare_python(scratch, version)
    with RunningCourse(command, scratch / "jupyter", clone, env, seconds=900) as course:
        take_lessons(course)
    assert f"Python {version}." in run(clone / ".venv" / "bin" / "python", "--version")
    assert run("git", "status", "--porcelain", cwd=clone) == ""


def on_old_python(scratch: Path, clone: Path) -> None:
    env = bare_python(scratch, "3.10")
    result = subprocess.run(["pip", "install", clone], env=env, capture_output=True, text=True)
    assert result.returncode and "uv run regression-course" in result.stderr, result.stderr


def from_wheel(scratch: Path, clone: Path) -> None:
    run(UV, "build", "--out-dir", scratch, cwd=clone, env=variables())
    env = bare_python(scratch, "3.13")
    run("pip", "install", *scratch.glob("*.whl"), env=env)
    outside_the_clone(scratch, clone, env)


def from_git_url(scratch: Path, clone: Path) -> None:
    commands = scratch / "bin"
    env = variables(commands, UV_TOOL_DIR=str(scratch / "tools"), UV_TOOL_BIN_DIR=str(commands))
    run(UV, "tool", "install", "--python", "3.12", f"git+{clone.as_uri()}", cwd=scratch, env=env)
    outside_the_clone(scratch, clone, env)


def outside_the_clone(scratch: Path, clone: Path, env: dict[str, str]) -> None:
    clone.rename(scratch / "out of reach")
    command = ["regression-course", "mes leçons", *QUIETLY]
    with RunningCourse(command, scratch / "jupyter", scratch, env) as course:
        take_lessons(course)


def from_conda(scratch: Path, clone: Path) -> None:
    prefix = scratch / "conda"
    create = ["micromamba", "create", "--yes", "--prefix", prefix, "--file", "environment.yml"]
    run(*create, cwd=clone, env=variables())
    env = variables(prefix / "bin", CONDA_PREFIX=str(prefix))
    with RunningCourse(["regression-course", *QUIETLY], scratch / "jupyter", clone, env) as course:
        assert course.api("contents/00_start_here.ipynb")
    # With no terminal of its own, Jupyter would give its terminals a login shell, and lose PATH.
    as_typed = "--ServerApp.terminado_settings={'shell_command': ['bash']}"
    plain = ["jupyter", "lab", "--allow-root", as_typed, *QUIETLY]
    with RunningCourse(plain, scratch / "jupyter", clone, env) as course:
        take_lessons(course, "notebooks/")


@contextmanager
def built_container(clone: Path) -> Iterator[str]:
    base = ["--build-arg", f"BASE_IMAGE={name}"] if (name := os.getenv("BASE_IMAGE")) else []
    image = f"regression-course-check-{os.getpid()}"
    run("buildah", "build", "--format", "docker", "--tag", image, *base, clone)
    container = run("buildah", "from", image)
    try:
        yield container
    finally:
        run("buildah", "rm", container)
        run("buildah", "rmi", image)


def from_image(scratch: Path, clone: Path) -> None:
    volume, jupyter = clone / "my work", scratch / "jupyter"
    volume.mkdir()
    (volume / "private.txt").touch()
    with built_container(clone) as container:
        config = json.loads(run("buildah", "inspect", container))["Docker"]["config"]
        start = [*config["Entrypoint"], *config["Cmd"]]

        def inside(*options: str) -> list[str]:
            # The container shares this machine's network, so it is told to stay on loopback.
            network = ["--network", "host", "--env", "LISTEN_ON=127.0.0.1"]
            return ["buildah", "run", *network, *options, container, "--"]

        assert run(*inside(), "id", "-u") != "0"
        assert run(*inside(), "find", "/opt/course", "-name", "private.txt") == ""
        (volume / "private.txt").unlink()
        with RunningCourse([*inside(), *start], jupyter) as course:
            assert "deleted with this container" in course.output
            stop_container(course)
        # Leave the home folder as a new container would find it.
        run(*inside(), "find", "/home/learner", "-mindepth", "1", "-delete")

        user = ["--user", f"{STRANGER}:{STRANGER}"]
        mounted = [*user, "--volume", f"{volume}:/course"]
        refused = subprocess.run([*inside(*mounted), *start], capture_output=True, text=True)
        assert refused.returncode and "--user" in refused.stderr, refused.stderr

        health_check = [*inside(*user), *config["Healthcheck"]["Test"][1:]]
        os.chown(volume, STRANGER, STRANGER)
        settings = f"{jupyter}/jupyter_server_config.json:/etc/jupyter/jupyter_server_config.json"
        with RunningCourse([*inside(*mounted, "--volume", settings), *start], jupyter) as course:
            assert "deleted with this container" not in course.output
            run(*health_check)
            take_lessons(course)
            stop_container(course)
        assert {file.stat().st_uid for file in volume.glob("*.ipynb")} == {STRANGER}
        assert subprocess.run(health_check, capture_output=True).returncode
        run(*inside("--user", "0"), "rm", "-r", "/etc/jupyter")  # The mount left an empty file.
        print("   ", run(*inside(*user), "pytest", "--nbval", "-q").splitlines()[-1])


def stop_container(course: RunningCourse) -> None:
    """Signal the container's first process, as `docker stop` does, and allow the same time."""
    next(process for process in course.processes() if process.name() == "tini").terminate()
    assert course.process.wait(timeout=10) == 0


ROUTES: dict[str, Callable[[Path, Path], None]] = {
    **{f"clone-{version}": partial(from_clone, version) for version in ("3.11", "3.12", "3.13")},
    "old-python": on_old_python,
    "wheel": from_wheel,
    "git-url": from_git_url,
    "conda": from_conda,
    "image": from_image,
}


def passes(route: str) -> bool:
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        scratch, clone = Path(folder), Path(folder, "clone")
        run("git", "clone", ROOT, clone)
        try:
            ROUTES[route](scratch, clone)
        except Exception:
            traceback.print_exc()
            print(f"{route}: FAILED", flush=True)
            return False
    print(f"{route}: passed in {time.monotonic() - started:.0f} s", flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("routes", nargs="*", help=f"any of {', '.join(ROUTES)} (default: all)")
    routes = parser.parse_args().routes or list(ROUTES)
    if unknown := set(routes) - set(ROUTES):
        parser.error(f"there is no route called {', '.join(unknown)}")
    results = [passes(route) for route in routes]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
