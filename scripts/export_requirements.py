"""Write requirements.txt from pyproject.toml, or with --check, fail if it is out of date."""

import argparse
import difflib
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

ROOT = Path(__file__).resolve().parents[1]
COMMAND = "uv run scripts/export_requirements.py"
HEADER = f"# Exported from pyproject.toml. Change that file, then run: {COMMAND}\n"


def exported() -> str:
    """Resolve as a new clone would: --upgrade sets aside the choices in a local uv.lock."""
    options = ["--upgrade", "--no-hashes", "--no-emit-project", "--no-header", "--no-annotate"]
    # This is the project's own pinned uv, because another release may word the file differently.
    command = [find_uv_bin(), "export", *options]
    return HEADER + subprocess.check_output(command, cwd=ROOT, text=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare instead of writing")
    check = parser.parse_args().check
    file, wanted = ROOT / "requirements.txt", exported()
    if not check:
        file.write_text(wanted, newline="\n")
    elif (found := file.read_text()) != wanted:
        changes = difflib.unified_diff(found.splitlines(), wanted.splitlines(), n=0, lineterm="")
        sys.exit("\n".join([*changes, f"requirements.txt is out of date. Run: {COMMAND}"]))


if __name__ == "__main__":
    main()
