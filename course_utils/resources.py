"""Where the lessons and the data that travel with the package are."""

from pathlib import Path
from typing import Literal


def bundled(folder: Literal["data", "notebooks"]) -> Path:
    """Return a bundled folder: inside an installed package, or beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder
