"""One look for every figure. The colours are Okabe and Ito's, which suit colour-blind readers."""

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

DATA = "#0072B2"  # blue: what was observed
MODEL = "#D55E00"  # vermilion: our line, our run
MISS = "#CC79A7"  # pink: residuals, and rows to worry about
BEST = "#009E73"  # green: the optimum, or the known truth
RIVAL = "#E69F00"  # amber: a second model, or held-out rows
BASELINE = "#666666"  # grey: guessing the mean, and reference lines
SKY, INK = "#56B4E9", "#222222"
CHANNELS = {"TV": INK, "Radio": SKY, "Newspaper": "#999933"}

SETTINGS = {
    "figure.figsize": (7, 4),
    "figure.dpi": 100,
    "figure.facecolor": "white",  # Opaque, so that a figure reads the same in a dark theme.
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.08,
    "figure.titlesize": 12,
    "figure.titleweight": "bold",
    "font.size": 10.5,
    "axes.titlesize": 11.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": mpl.rcsetup.cycler(color=[DATA, MODEL, BEST, RIVAL, MISS, SKY, BASELINE]),
    "lines.linewidth": 2,
    "lines.markersize": 4.5,
    "legend.frameon": False,
    "text.parse_math": False,  # "$1,000 to $2,000" is money, not a formula.
    "axes.formatter.useoffset": False,
}


def use_style() -> None:
    """Give every later figure the course's look."""
    # Starting the notebook's backend resets some settings, so it has to come first.
    import matplotlib.pyplot as plt

    plt.close(plt.figure())
    mpl.rcParams.update(SETTINGS)  # type: ignore[arg-type]


def panels(count: int = 1, height: float = 4, **options: object) -> tuple[Figure, np.ndarray]:
    """Return a figure with `count` axes in a row, and those axes, shape (count,)."""
    figure = Figure(figsize=(7 if count == 1 else 9, height))
    return figure, figure.subplots(1, count, squeeze=False, **options)[0]  # type: ignore[call-overload]


def label(
    axes: Axes,
    text: str,
    point: tuple[float, float],
    offset: tuple[float, float] = (20, 20),
    color: str = INK,
) -> None:
    """Write `text` beside a point of the data, `offset` printer's points away, with a pointer."""
    axes.annotate(
        text,
        point,
        xytext=offset,
        textcoords="offset points",
        color=color,
        ha="left" if offset[0] >= 0 else "right",
        va="center",
        bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 1.5},
        arrowprops={"arrowstyle": "-", "color": color, "linewidth": 0.8},
    )
