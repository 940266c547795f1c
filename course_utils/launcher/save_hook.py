"""A Jupyter server extension that saves explorers as pictures.

Installing the package turns it on, through save_hook.json, for plain `jupyter lab` too.
"""

from typing import Any

from course_utils.notebook_files import strip_widgets


def save_pictures_not_widgets(model: dict[str, Any], **_: Any) -> None:
    """Strip the widgets from a notebook that uses the course. Leave any other file as it is."""
    notebook = model.get("content") if model.get("type") == "notebook" else None
    if notebook and any("course_utils" in "".join(cell["source"]) for cell in notebook["cells"]):
        strip_widgets(notebook)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(save_pictures_not_widgets)
