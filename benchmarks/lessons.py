"""Each lesson's Run All from a new kernel, with the peak memory of all its processes."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import nbformat
import psutil
from nbclient import NotebookClient

from course_utils.resources import bundled


def memory_of_children() -> int:
    total = 0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += child.memory_info().rss
    return total


if __name__ == "__main__":
    print("| Lesson | Run All | Peak memory |\n|---|--:|--:|")
    for path in sorted(bundled("notebooks").glob("*.ipynb")):
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as pool:
            lesson = nbformat.read(path, as_version=4)
            client = NotebookClient(
                lesson,
                resources={"metadata": {"path": folder}},
                extra_arguments=["--log-level=ERROR"],
            )
            started, peak = time.perf_counter(), 0
            running = pool.submit(client.execute)
            while not running.done():
                peak = max(peak, memory_of_children())
                time.sleep(0.05)
            running.result()
            taken = time.perf_counter() - started
        print(f"| {path.name[:2]} | {taken:.1f} s | {peak / 1e6:,.0f} MB |", flush=True)
