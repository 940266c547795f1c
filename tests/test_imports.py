"""Imports point one way, so that any part can be read knowing only the parts below it."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import course_utils

PACKAGE = Path(course_utils.__file__).parent
SMALL_HELPERS = {"datasets", "notebook_files", "resources", "text", "timing"}
FITS = {"regression", "fitting", "tables"}
MAY_IMPORT = {
    **{name: set() for name in SMALL_HELPERS | {"fitting", "tables", "launcher"}},
    "training": {"fitting"},
    "regression": FITS,
    "analysis": FITS,
    "plots": {"analysis", "training", *FITS},
    "report": {"plots", "analysis", "training", *FITS},
    "exercises": {"plots", "analysis", "training", *FITS},
}
MAY_DRAW = {"plots", "report", "exercises"}
FILES = sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"})


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "A relative import would slip past this check."
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.relative_to(PACKAGE).as_posix())
def test_imports_point_one_way(path):
    part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
    modules = list(imported_by(path))
    ours = {name[1] if name[1:] else "cu" for name in modules if name[0] == "course_utils"}
    # An exercise's solution is written as a learner would write it, with `cu`.
    allowed = MAY_IMPORT[part] | SMALL_HELPERS | {part} | ({"cu"} if part == "exercises" else set())
    assert ours <= allowed
    assert part in MAY_DRAW or not {"matplotlib", "seaborn"} & {name[0] for name in modules}


def test_a_small_fit_loads_no_heavy_library():
    code = "import sys, course_utils as cu; cu.regress('tip ~ day', cu.load('tips'))"
    command = [sys.executable, "-c", f"{code}; print(*sys.modules)"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"numba", "tensorflow", "dask", "ipywidgets", "matplotlib"} & set(loaded)


@pytest.mark.parametrize("name", course_utils.__all__)
def test_each_public_name_has_an_example(name):
    assert ">>>" in getattr(course_utils, name).__doc__
