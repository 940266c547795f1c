"""A figure with sliders. It is a plain picture in a saved notebook, and live once it is run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from course_utils.plots.output import publish, to_png


@dataclass(frozen=True)
class Slider:
    """A range of numbers to choose from. With `log`, the low, high and step are powers of ten."""

    label: str
    low: float
    high: float
    step: float
    value: float
    format: str = ".3f"
    log: bool = False

    def widget(self) -> Any:
        import ipywidgets

        whole = all(isinstance(number, int) for number in (self.low, self.high, self.step))
        kind = ipywidgets.IntSlider if whole else ipywidgets.FloatSlider
        return (ipywidgets.FloatLogSlider if self.log else kind)(
            value=self.value,
            min=self.low,
            max=self.high,
            step=self.step,
            description=self.label,
            readout_format="d" if whole and self.format == Slider.format else self.format,
            style={"description_width": "11em"},
            layout={"width": "36em", "max_width": "95%"},
        )


def explore(figure: Figure, draw: Callable[..., None], alt: str, **sliders: Slider) -> None:
    """Show `figure` under its sliders, and call `draw(**values)` whenever one moves.

    Whatever the figure already holds stays as a backdrop. Whatever `draw` adds is removed before
    the next call, which is far quicker than building the axes again.
    """
    import ipywidgets

    backdrop = {artist for axes in figure.axes for artist in axes.get_children()}
    controls = {name: slider.widget() for name, slider in sliders.items()}

    def render(compression: int) -> bytes:
        for axes in figure.axes:
            for artist in set(axes.get_children()) - backdrop:
                artist.remove()
            axes.containers.clear()
        draw(**{name: control.value for name, control in controls.items()})
        return to_png(figure, compression)

    def redraw(_change: Any) -> None:
        # The layout is settled: don't pay for it at every move. Saving would switch it back on.
        with rc_context({"figure.constrained_layout.use": False}):
            figure.set_layout_engine(None)
            picture.value = render(compression=1)

    first = render(compression=6)
    picture = ipywidgets.Image(
        value=first, layout={"max_width": "100%", "align_self": "flex-start"}
    )
    for control in controls.values():
        control.observe(redraw, "value")
    box = ipywidgets.VBox([*controls.values(), picture])
    publish(first, alt, live=box._repr_mimebundle_())
