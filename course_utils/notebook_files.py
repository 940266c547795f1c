"""Changes made to a notebook's JSON on its way to the disk."""

from typing import Any

Notebook = dict[str, Any]

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def strip_widgets(notebook: Notebook) -> None:
    """Remove widget views and their saved state, in place.

    A widget lives in a kernel, so a saved view shows an error once that kernel has gone.
    Without the view, a reader sees the output's other forms: its picture, or else its text.

    >>> output = {"data": {WIDGET_VIEW: {"model_id": "1f"}, "image/png": "iVBOR"}}
    >>> strip_widgets({"metadata": {}, "cells": [{"outputs": [output]}]})
    >>> output
    {'data': {'image/png': 'iVBOR'}}
    """
    notebook.get("metadata", {}).pop("widgets", None)
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)


def clear_outputs(notebook: Notebook) -> None:
    """Make a notebook look as if it had never been run, in place.

    >>> cell = {"cell_type": "code", "execution_count": 3, "outputs": [{"text": "9.31"}]}
    >>> clear_outputs({"metadata": {}, "cells": [cell]})
    >>> cell
    {'cell_type': 'code', 'execution_count': None, 'outputs': []}
    """
    strip_widgets(notebook)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(execution_count=None, outputs=[])
