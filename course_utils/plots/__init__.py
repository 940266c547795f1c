"""The course's figures. Each draws what a lesson has computed: none of them fits or trains."""

from course_utils.plots.explorer import Slider, explore
from course_utils.plots.output import show
from course_utils.plots.style import (
    BASELINE,
    BEST,
    CHANNELS,
    DATA,
    MISS,
    MODEL,
    RIVAL,
    label,
    use_style,
)

__all__ = [
    "BASELINE",
    "BEST",
    "CHANNELS",
    "DATA",
    "MISS",
    "MODEL",
    "RIVAL",
    "Slider",
    "explore",
    "label",
    "show",
    "use_style",
]
