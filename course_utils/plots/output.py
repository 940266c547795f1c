"""Put a figure on the page, with a description for readers who can't see it."""

from base64 import b64encode
from html import escape
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.figure import Figure


def show(alt: str, figure: Figure | None = None) -> None:
    """Display a figure (pyplot's current one by default) as a PNG, described by `alt`."""
    figure = figure or plt.gcf()
    publish(to_png(figure), alt)
    plt.close(figure)


def to_png(figure: Figure, compression: int = 6) -> bytes:
    file = BytesIO()
    # Leaving out the software's version keeps a refreshed figure identical to the last.
    figure.savefig(
        file, format="png", metadata={"Software": None}, pil_kwargs={"compress_level": compression}
    )
    return file.getvalue()


def publish(png: bytes, alt: str, live: dict[str, Any] | None = None) -> None:
    """Display a picture. Where a kernel is running, the widget in `live` is shown in its place."""
    bundle = {**(live or {}), "image/png": b64encode(png).decode(), "text/plain": "Figure"}
    display(bundle, raw=True, metadata={"image/png": {"alt": alt}})
    # JupyterLab ignores a PNG's alt text, so screen readers get it from a line of its own.
    spoken = f'<span class="jp-sr-only tex2jax_ignore mathjax_ignore">Figure: {escape(alt)}</span>'
    display({"text/html": spoken, "text/plain": alt}, raw=True)
