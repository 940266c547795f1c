"""Run the named benchmarks, each in a process of its own, and print Markdown tables."""

import argparse
import os
import subprocess
import sys

PARTS = ["arrays", "descent", "files", "digits", "scale", "functions", "lessons"]

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
parts = parser.parse_args().parts or PARTS
if unknown := set(parts) - set(PARTS):
    parser.error(f"there is no benchmark called {', '.join(unknown)}")
quiet = os.environ | {"TQDM_DISABLE": "1"}
for part in parts:
    print(f"\n## {part}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{part}"], check=True, env=quiet)
