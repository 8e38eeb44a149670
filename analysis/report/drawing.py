"""A Matplotlib figure in the charts' shared look, for the tools' pictures. No report of a study imports it."""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG
from matplotlib.figure import Figure

from analysis.report.look import FAINT, FONTS, INK, SOFT, series_colour, series_shape

WIDTH = 8.0  # inches
_POINTS_AN_INCH = 72
_MARKERS = "osD^vPX*"
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "navlab",
    "text.parse_math": False,
    "font.family": "sans-serif",
    "font.sans-serif": list(FONTS),
    "font.size": 9,
    "text.color": INK,
    "axes.edgecolor": SOFT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "grid.color": FAINT,
    "legend.frameon": False,
}
_ONE_AT_A_TIME = threading.RLock()  # Matplotlib's settings are global.


def series(number: int) -> dict[str, Any]:
    """Return Matplotlib's colour and marker for the series with this number, counted from 0."""
    return {"color": series_colour(number), "marker": series_shape(number, _MARKERS)}


class _SvgSurface(FigureCanvasSVG):
    """Lays a figure out and draws it with one renderer. `savefig` draws twice, and measures each text three times."""

    def get_renderer(self) -> MixedModeRenderer:
        """Return the renderer that is drawing. The layout asks for it."""
        return self._renderer

    def document(self) -> str:
        """Return the figure as an SVG file's text."""
        text = io.StringIO()
        width, height = self.figure.get_size_inches()
        dpi = self.figure.dpi  # of any picture within the chart
        self.figure.set_dpi(_POINTS_AN_INCH)
        no_metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        vectors = RendererSVG(width * _POINTS_AN_INCH, height * _POINTS_AN_INCH, text, None, dpi, metadata=no_metadata)
        self._renderer = MixedModeRenderer(self.figure, width, height, dpi, vectors)
        self.figure.draw(self._renderer)  # type: ignore[arg-type]
        vectors.finalize()
        return text.getvalue()


class Canvas:
    """A figure with a row of panels. `axes` is the first of them."""

    def __init__(self, figure: Figure, columns: int) -> None:
        self.figure = figure
        self.panels: list[Axes] = list(figure.subplots(1, columns, squeeze=False)[0])
        self.axes = self.panels[0]

    def svg(self) -> str:
        """Return the figure as an SVG element that can stand inside a page."""
        document = _SvgSurface(self.figure).document()
        svg = document[document.index("<svg") :]
        # Inside a page, Matplotlib's style sheet and numbered ids would apply to, and clash with, every other chart.
        svg = re.sub(r'(?<=<g) id="[^"]*"|<style.*?</style>', "", svg, flags=re.S)
        return svg.replace("<svg ", '<svg stroke-linejoin="round" ', 1)


@contextmanager
def canvas(height: float, columns: int = 1, width: float = WIDTH, layout: Any = "constrained") -> Iterator[Canvas]:
    """Give a canvas of this size in inches, with the charts' shared look. Other threads wait until it is left."""
    with _ONE_AT_A_TIME, matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")  # The browser draws the text, with its own fonts.
        yield Canvas(Figure((width, height), layout=layout), columns)
