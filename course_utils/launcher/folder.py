"""The learner's folder. Files are added to it or renamed, and never overwritten."""

import hashlib
import itertools
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from course_utils.notebook_files import clear_outputs

LESSONS = "[0-9][0-9]_*.ipynb"
HANDOUTS = "*.md"
# Holds, for each copied file, a fingerprint of the version that was copied.
VERSIONS = ".regression-course"
# What a clone tests, packages or puts in the image. A learner's folder can't be inside these.
SOURCE_FOLDERS = {
    *("course_utils", "data", "notebooks", "tests"),
    *("benchmarks", "docker", "docs", "scripts"),
}
GITIGNORE = b"# Keeps your work out of git. Delete this file if you want to track it.\n*\n"


class CourseFolder:
    """A learner's copies, at `path`, of the lessons and handouts in `originals`."""

    def __init__(self, path: Path, originals: Path) -> None:
        self.path = Path(os.path.realpath(os.path.expanduser(path)))
        self._clone = _clone_around(self.path)
        if self._clone and _is_source(self.path.relative_to(self._clone)):
            raise ValueError(
                f"{self.path} is among the course's own files, and your work needs a folder "
                f"apart from them. Name another, such as {self._clone / 'my-course'}"
            )
        lessons = sorted(originals.glob(LESSONS))
        if not lessons:
            raise ValueError(f"there are no lessons in {originals}. Install the course again.")
        self.first_lesson = lessons[0].name
        self.originals = [*lessons, *sorted(originals.glob(HANDOUTS))]

    @staticmethod
    def is_at(path: Path) -> bool:
        """Say whether lessons have been copied into this folder before."""
        return os.path.isdir(path / VERSIONS)

    def copy_missing(self) -> list[str]:
        """Copy each file that the folder lacks, and return their names."""
        with self._writing():
            missing = [file for file in self.originals if not self._has(file.name)]
            for original in missing:
                self._copy(original)
        return [original.name for original in missing]

    def outdated(self) -> list[str]:
        """Name the files whose text or code has changed in the course since they were copied."""
        return [
            original.name
            for original in self.originals
            if (version := self.path / VERSIONS / original.name).exists()
            and version.read_bytes() != _fingerprint(original)
        ]

    def fresh_copy(self, lesson: str) -> tuple[Path, Path | None]:
        """Copy one file afresh, given its name or its lesson's number.

        Returns the fresh copy, and where the learner's version now is, if there was one.
        """
        original = self._find(lesson)
        if not self.is_at(self.path):
            raise ValueError(
                f"{self.path} is not a course folder. "
                "Name the one that holds your work: regression-course FOLDER --fresh LESSON"
            )
        kept = None
        with self._writing():
            if self._has(original.name):
                names = (f"{original.stem}.mine-{n}{original.suffix}" for n in itertools.count(1))
                unused = next(name for name in names if not self._has(name))
                kept = (self.path / original.name).rename(self.path / unused)
            self._copy(original)
        return self.path / original.name, kept

    def _find(self, lesson: str) -> Path:
        for original in self.originals:
            if lesson.zfill(2) in (original.name, original.stem, original.stem.split("_")[0]):
                return original
        names = ", ".join(original.stem for original in self.originals)
        raise ValueError(f"there is no lesson {lesson!r}. Give a number or a name from: {names}")

    def _has(self, name: str) -> bool:
        return os.path.lexists(self.path / name)  # a broken link is the learner's file too

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Make the folder ready, and explain any failure to write in it."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            # Even with nothing to copy, find out now if the learner would be unable to save.
            tempfile.TemporaryFile(dir=self.path).close()
            if not self.is_at(self.path):
                self._hide_from_git()
                (self.path / VERSIONS).mkdir(exist_ok=True)
            yield
        except OSError as error:
            raise ValueError(
                f"can't write in {self.path} ({error.strerror}), so your work could not be saved. "
                "Make it a folder that you can write in, or name another: regression-course FOLDER"
            ) from error

    def _hide_from_git(self) -> None:
        # Outside a clone, a folder that already has files may be a project of the learner's own.
        if (self._clone or not any(self.path.iterdir())) and not self._has(".gitignore"):
            (self.path / ".gitignore").write_bytes(GITIGNORE)

    def _copy(self, original: Path) -> None:
        """Give the copy its name only once it is whole, so an interruption leaves no half file."""
        (self.path / VERSIONS / original.name).write_bytes(_fingerprint(original))
        draft = self.path / VERSIONS / f"draft-{os.getpid()}"
        with draft.open("wb") as file:
            file.write(_learners_copy(original))
            file.flush()
            os.fsync(file.fileno())
        if self._has(original.name):  # it appeared while the draft was being written
            draft.unlink()
        else:
            draft.rename(self.path / original.name)


def _clone_around(path: Path) -> Path | None:
    """Return the folder that holds the course's source, if `path` is that folder or inside it."""
    for folder in (path, *path.parents):
        if os.path.exists(folder / "course_utils" / "launcher"):
            return folder
    return None


def _is_source(path_in_clone: Path) -> bool:
    return not path_in_clone.parts or path_in_clone.parts[0].lower() in SOURCE_FOLDERS


def _learners_copy(original: Path) -> bytes:
    if original.suffix != ".ipynb":
        return original.read_bytes()
    notebook = json.loads(original.read_bytes())
    clear_outputs(notebook)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def _fingerprint(original: Path) -> bytes:
    """Identify a file's text and code. New outputs alone do not make a new version."""
    text = original.read_text(encoding="utf-8")
    if original.suffix == ".ipynb":
        text = json.dumps(["".join(cell["source"]) for cell in json.loads(text)["cells"]])
    return hashlib.sha256(text.encode()).hexdigest().encode()
