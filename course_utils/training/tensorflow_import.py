"""Import TensorFlow without its start-up noise, or say how to get it."""

import os
from importlib.util import find_spec
from typing import Any


def import_tensorflow() -> Any:
    """Return the `tensorflow` module. The two settings only count before its first import.

    >>> float(import_tensorflow().reduce_sum([1.0, 2.0]))
    3.0
    """
    if find_spec("tensorflow") is None:
        raise ModuleNotFoundError(
            "TensorFlow is not installed, and it has no build for Intel Macs or Windows on Arm. "
            "Only lesson 05 and engine='tensorflow' need it: run those in the course's Docker "
            "image (see docs/install.md). On other computers, `pip install tensorflow` adds it.",
            name="tensorflow",
        )
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    import tensorflow

    return tensorflow
