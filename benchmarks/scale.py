"""Time and peak memory as the rows grow, start-up, and Ctrl-C: each in a new process."""

import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow.parquet

from benchmarks.files import receipts

MEASURED = """
import time, numpy as np, pandas as pd, course_utils as cu
def chunks(count):
    rng = np.random.default_rng(0)
    for _ in range(count):
        x = rng.random(1_000_000)
        yield pd.DataFrame({{"x": x, "y": 2 * x + rng.random(1_000_000)}})
started = time.perf_counter()
fit = cu.regress("y ~ x", {data})
taken = time.perf_counter() - started
peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
print(f"{{fit.n_rows:,}} | {{taken:.1f}} s | {{peak:.0f}} MB")
"""
LONG_JOBS = {
    "A fit of 1,000 terms": "cu.least_squares(X, y)",
    "A descent": "cu.descend(X, y, 1e-4, 10_000)",
    "A descent in TensorFlow": "cu.descend(X, y, 1e-4, 10_000, engine='tensorflow')",
}
STARTS = {
    "`import course_utils`": "import course_utils as cu",
    "and a first `least_squares`": "import course_utils as cu; cu.least_squares([1,2,4], [1,2,3])",
    "and a first `regress`": "import course_utils as cu; cu.regress('tip ~ day', cu.load('tips'))",
}


def run(code: str) -> str:
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def growth() -> None:
    print("| Source | Rows | Time | Peak memory |\n|---|--:|--:|--:|")
    for count in (100, 1000):
        print(f"| Chunks, made as they go | {run(MEASURED.format(data=f'chunks({count})'))} |")
    block = receipts(10_000_000)
    for repeats in (2, 20):
        with tempfile.TemporaryDirectory() as folder:
            csv, parquet = Path(folder, "rows.csv"), Path(folder, "rows.parquet")
            schema = block.to_arrow().schema
            with csv.open("wb") as text, pyarrow.parquet.ParquetWriter(parquet, schema) as columns:
                for i in range(repeats):
                    block.write_csv(text, include_header=not i)
                    columns.write_table(block.to_arrow())
            for name, path in {"CSV": csv, "Parquet": parquet}.items():
                result = run(MEASURED.format(data=repr(str(path))))
                print(f"| {name}, {path.stat().st_size / 1e6:,.0f} MB | {result} |", flush=True)


def interrupted(job: str) -> float:
    """Return how long a job takes to stop, after Ctrl-C in mid-run."""
    code = f"""
import signal, numpy as np, course_utils as cu
signal.signal(signal.SIGINT, signal.default_int_handler)
cu.import_tensorflow()
X = np.random.default_rng(0).random((200_000, 1000)); y = X[:, 0] + X[:, 1] ** 2
try:
    print(flush=True)
    while True: {job}
except KeyboardInterrupt:
    print("stopped", flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        time.sleep(8)
        pressed = time.perf_counter()
        process.send_signal(signal.SIGINT)
        assert process.stdout.readline() == b"stopped\n"
        return time.perf_counter() - pressed


if __name__ == "__main__":
    growth()
    print("\n| Wait | Time |\n|---|--:|")
    for name, code in STARTS.items():
        timed = f"from time import time; t = time(); {code}; print(time() - t)"
        print(f"| {name} | {min(float(run(timed)) for _ in range(3)):.3f} s |")
    for name, job in LONG_JOBS.items():
        print(f"| Ctrl-C: {name[0].lower()}{name[1:]} | {interrupted(job):.2f} s |", flush=True)
