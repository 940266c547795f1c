"""Run lessons in new kernels and store their outputs: `python scripts/refresh.py [01 02 ...]`."""

import subprocess
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from course_utils.notebook_files import strip_widgets
from course_utils.resources import bundled

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(path: Path) -> None:
    subprocess.run([sys.executable, "-m", "ruff", "format", "--quiet", path], check=True)
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        kernel_name="python3",
        extra_arguments=["--log-level=ERROR"],
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    strip_widgets(notebook)
    notebook.metadata = nbformat.from_dict(METADATA)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for lesson in sorted(bundled("notebooks").glob("*.ipynb")):
        if lesson.name.startswith(tuple(sys.argv[1:]) or ""):
            started = time.perf_counter()
            refresh(lesson)
            print(f"{lesson.name}: {time.perf_counter() - started:.1f} s")
