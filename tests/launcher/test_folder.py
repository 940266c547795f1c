import errno
import json
import os
import shutil
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_utils.launcher.folder import CourseFolder

FIRST, SECOND, GLOSSARY = "00_start.ipynb", "01_line.ipynb", "glossary.md"


def write_lesson(path, text="Fit ŷ = w·x", code="6 * 7", printed="42"):
    output = new_output("stream", text=printed)
    cells = [new_markdown_cell(text), new_code_cell(code, execution_count=1, outputs=[output])]
    nbformat.write(new_notebook(cells=cells, metadata={"widgets": {}}), path)


def files_in(path):
    return {file.name: file.read_bytes() for file in path.glob("[!.]*")}


@pytest.fixture
def originals(tmp_path):
    path = tmp_path / "originals"
    path.mkdir()
    for name in (FIRST, SECOND, "Untitled.ipynb"):
        write_lesson(path / name)
    (path / GLOSSARY).write_text("Residual: ŷ - y", encoding="utf-8")
    return path


@pytest.fixture
def folder(tmp_path, originals):
    return CourseFolder(tmp_path / "mes leçons" / "Régression 100%", originals)


@pytest.fixture
def clone(tmp_path):
    (tmp_path / "clone" / "course_utils" / "launcher").mkdir(parents=True)
    return tmp_path / "clone"


def test_lessons_arrive_without_outputs_and_handouts_unchanged(folder, originals):
    assert folder.copy_missing() == [FIRST, SECOND, GLOSSARY]
    lesson = nbformat.read(folder.path / FIRST, as_version=4)
    nbformat.validate(lesson)
    assert [cell.source for cell in lesson.cells] == ["Fit ŷ = w·x", "6 * 7"]
    assert (lesson.cells[1].outputs, lesson.cells[1].execution_count) == ([], None)
    assert "widgets" not in lesson.metadata
    assert (folder.path / GLOSSARY).read_bytes() == (originals / GLOSSARY).read_bytes()


@pytest.mark.parametrize("work", [b"my answers", b"", b"\xff{ not JSON"])
def test_starting_again_or_upgrading_only_adds_what_is_missing(folder, originals, work):
    folder.copy_missing()
    (folder.path / FIRST).write_bytes(work)
    (folder.path / SECOND).unlink()
    write_lesson(originals / FIRST, text="Rewritten")
    write_lesson(originals / "02_new.ipynb")
    assert CourseFolder(folder.path, originals).copy_missing() == [SECOND, "02_new.ipynb"]
    assert (folder.path / FIRST).read_bytes() == work


@pytest.mark.skipif(os.name == "nt", reason="making a link needs extra rights on Windows")
def test_a_link_to_an_unplugged_drive_is_left_alone(folder, tmp_path):
    folder.path.mkdir(parents=True)
    (folder.path / FIRST).symlink_to(tmp_path / "unplugged")
    assert FIRST not in folder.copy_missing()
    assert (folder.path / FIRST).is_symlink()
    assert not (tmp_path / "unplugged").exists()


@pytest.mark.parametrize(
    "mishap", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")]
)
def test_an_interrupted_copy_leaves_no_half_file_and_is_finished_next_time(
    folder, monkeypatch, mishap
):
    def stop_halfway(descriptor):
        if (folder.path / FIRST).exists():
            os.ftruncate(descriptor, 20)
            raise mishap

    with monkeypatch.context() as patch, pytest.raises((KeyboardInterrupt, ValueError)):
        patch.setattr(os, "fsync", stop_halfway)
        folder.copy_missing()
    assert list(files_in(folder.path)) == [FIRST]
    assert folder.copy_missing() == [SECOND, GLOSSARY]
    assert len(json.loads((folder.path / SECOND).read_bytes())["cells"]) == 2
    assert folder.outdated() == []


def test_a_file_that_appears_during_its_copy_is_kept(folder, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: (folder.path / GLOSSARY).write_text("mine"))
    folder.originals = folder.originals[-1:]
    folder.copy_missing()
    assert (folder.path / GLOSSARY).read_text() == "mine"


@pytest.mark.parametrize(
    ("change", "newer"),
    [({"text": "Clearer"}, [SECOND]), ({"code": "7 * 6"}, [SECOND]), ({"printed": "42.0"}, [])],
)
def test_only_new_text_or_code_is_a_newer_version(folder, originals, change, newer):
    folder.copy_missing()
    write_lesson(folder.path / FIRST, code="the learner's answer")
    write_lesson(originals / SECOND, **change)
    folder.copy_missing()
    assert folder.outdated() == newer
    folder.fresh_copy("01")
    assert folder.outdated() == []


@pytest.mark.parametrize("name", ["1", "01", "01_line", SECOND])
def test_each_fresh_copy_keeps_the_learners_version_beside_it(folder, name):
    folder.copy_missing()
    untouched = files_in(folder.path)
    for attempt in (b"first try", b"second try"):
        (folder.path / SECOND).write_bytes(attempt)
        folder.fresh_copy(name)
    kept = {"01_line.mine-1.ipynb": b"first try", "01_line.mine-2.ipynb": b"second try"}
    assert files_in(folder.path) == untouched | kept


def test_a_fresh_copy_needs_a_known_lesson_and_a_course_folder(folder):
    with pytest.raises(ValueError, match="not a course folder"):
        folder.fresh_copy("01")
    assert not folder.path.exists()
    with pytest.raises(ValueError, match=r"no lesson '\.\./7'.*00_start, 01_line"):
        folder.fresh_copy("../7")


def test_a_file_in_place_of_the_folder_is_refused_and_kept(tmp_path, originals):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(ValueError, match="name another"):
        CourseFolder(tmp_path / "notes", originals).copy_missing()
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.parametrize("place", [".", "notebooks", "notebooks/my-course", "Tests/x", "a/../data"])
def test_the_courses_own_folders_are_refused(clone, originals, place):
    with pytest.raises(ValueError, match=r"course's own files.*my-course"):
        CourseFolder(clone / place, originals)


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
@pytest.mark.parametrize("earlier_files", [[], ["sales.csv"]])
def test_a_folder_of_any_name_stays_out_of_the_clones_git(clone, originals, earlier_files):
    subprocess.run(["git", "init", "--quiet"], cwd=clone, check=True)
    (clone / "spring term").mkdir()
    for name in earlier_files:
        (clone / "spring term" / name).touch()
    CourseFolder(clone / "spring term", originals).copy_missing()
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=clone) == b""


def test_the_learners_own_use_of_git_is_respected(folder, tmp_path, originals):
    CourseFolder(tmp_path, originals).copy_missing()  # a folder that already holds other things
    assert not (tmp_path / ".gitignore").exists()
    folder.copy_missing()
    (folder.path / ".gitignore").unlink()
    folder.copy_missing()
    assert not (folder.path / ".gitignore").exists()
