import shutil
import subprocess
import tarfile
import tomllib
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

from course_utils.launcher.folder import SOURCE_FOLDERS, CourseFolder

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def travelling_files(tmp_path):
    return {file.name for file in CourseFolder(tmp_path, ROOT / "notebooks").originals}


@pytest.fixture
def used_clone(tmp_path):
    """A copy of the source, with a learner's folder and what running the lessons leaves behind."""
    clone = tmp_path / "clone"
    for name in ("course_utils", "data", "notebooks", "scripts"):
        shutil.copytree(ROOT / name, clone / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, clone)
    for name in ("work", "work/data", "notebooks/logs", "notebooks/.ipynb_checkpoints"):
        (clone / name).mkdir(exist_ok=True)
        (clone / name / "01_private.ipynb").touch()
    return clone


def test_a_wheel_built_from_the_sdist_holds_lessons_and_data_and_no_work(used_clone, tmp_path):
    [sdist] = SdistBuilder(str(used_clone)).build(directory=str(tmp_path))
    with tarfile.open(sdist) as archive:
        assert not [name for name in archive.getnames() if "private" in name]
    shutil.unpack_archive(sdist, tmp_path / "unpacked")
    for source in (used_clone, *(tmp_path / "unpacked").iterdir()):
        [wheel] = WheelBuilder(str(source)).build(directory=str(tmp_path), versions=["standard"])
        with zipfile.ZipFile(wheel) as archive:
            names = set(archive.namelist())
        assert {f"course_utils/notebooks/{name}" for name in travelling_files(tmp_path)} <= names
        assert {f"course_utils/data/{table.name}" for table in ROOT.glob("data/*.csv")} <= names
        assert not [name for name in names if "private" in name]


def test_an_unsupported_python_is_told_what_to_do(used_clone, monkeypatch):
    monkeypatch.setattr("platform.python_version", lambda: "3.14.0")
    with pytest.raises(SystemExit, match=r"(?s)this is 3\.14\.0.*uv run regression-course"):
        list(WheelBuilder(str(used_clone)).build())


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git clone")
def test_every_committed_file_beside_the_lessons_reaches_the_learner(tmp_path):
    committed = subprocess.check_output(["git", "ls-files"], cwd=ROOT / "notebooks", text=True)
    assert set(committed.splitlines()) <= travelling_files(tmp_path)


def test_the_image_and_the_tests_take_only_folders_where_no_learner_may_work():
    rules = [line for line in (ROOT / ".dockerignore").read_text().splitlines() if line[0] != "#"]
    assert rules[0] == "*"
    taken = [rule[1:].split("/")[0] for rule in rules if rule.startswith("!")]
    taken += PROJECT["tool"]["pytest"]["ini_options"]["testpaths"]
    assert {name for name in taken if (ROOT / name).is_dir()} <= SOURCE_FOLDERS


def test_the_conda_environment_asks_for_the_projects_python():
    wanted = f"  - python{PROJECT['project']['requires-python']}"
    assert wanted in (ROOT / "environment.yml").read_text().splitlines()
