"""A picture of lines, shapes and text, as SVG. Lengths are in points, from the top left."""

import base64
import io
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np
from PIL import Image

from analysis.report.look import FONTS, INK, printable

WIDTH = 576.0
TEXT_SIZE = 9.0
LINE_HEIGHT = 1.2  # in ems
# Outlines that reach about 1 from their middle.
SHAPES = {
    "circle": "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0z",
    "square": "M-.9-.9h1.8v1.8h-1.8z",
    "diamond": "M0-1.25L1.25 0 0 1.25-1.25 0z",
    "up": "M0-1.2L1.15.9h-2.3z",
    "down": "M0 1.2L1.15-.9h-2.3z",
    "plus": "M-.4-1.1h.8v.7h.7v.8h-.7v.7h-.8v-.7h-.7v-.8h.7z",
    "cross": "M0-.55l.55-.55.55.55-.55.55.55.55-.55.55-.55-.55-.55.55-.55-.55.55-.55-.55-.55.55-.55z",
    "star": "M0-1.4l.35.95h1l-.8.65.3 1-.85-.6-.85.6.3-1-.8-.65h1z",
}
_TILE = 6
_HATCHES = {
    "rising": "M-1 1l2-2M0 6l6-6M5 7l2-2",
    "falling": "M-1 5l2 2M0 0l6 6M5-1l2 2",
    "crossed": "M0 6l6-6M0 0l6 6",
    "dotted": "M1 1h1v1h-1zM4 4h1v1h-1z",
}

Point = tuple[float, float]


class Area(NamedTuple):
    """A rectangle."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        """Where it ends across."""
        return self.left + self.width

    @property
    def bottom(self) -> float:
        """Where it ends down."""
        return self.top + self.height


class Pen(NamedTuple):
    """How a line is drawn. `dashes` lists the lengths of its strokes and gaps."""

    colour: str = INK
    width: float = 1
    dashes: str = ""


class Paint(NamedTuple):
    """How a shape is filled and outlined. A `hatch` is rising, falling, crossed or dotted, in the edge's colour."""

    colour: str
    edge: Pen | None = None
    hatch: str = ""
    opacity: float = 1


class Marker(NamedTuple):
    """The sign for a point: one of `SHAPES`, about `size` across."""

    paint: Paint
    size: float = 5
    shape: str = "circle"


def _ems(letter: str) -> float:
    if letter in "ijlftrI .,:;'’!|()/-":
        return 0.36
    if letter in "mwMW%@…" or unicodedata.east_asian_width(letter) in "WF":
        return 1
    return 0.74 if letter.isupper() else 0.63


def text_width(text: str, size: float = TEXT_SIZE) -> float:
    """Return about how wide the longest line of `text` is. The reader's browser has the fonts, so it is not exact."""
    return size * max(sum(map(_ems, line)) for line in text.split("\n"))


def cut_to(text: str, room: float, size: float = TEXT_SIZE) -> str:
    """Return as much of `text` as fits on one line in `room`. An ellipsis shows that it was cut.

    >>> cut_to("Baggage allowance", 50)
    'Baggage…'
    """
    line = " ".join(printable(text).split())
    ends = size * np.cumsum([_ems(letter) for letter in line])
    if not line or ends[-1] <= room:
        return line
    return line[: np.searchsorted(ends, room - text_width("…", size))].rstrip() + "…"


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _attributes(**values: str | float) -> dict[str, str]:
    texts = {name: value if isinstance(value, str) else _number(value) for name, value in values.items()}
    return {name.replace("_", "-"): text for name, text in texts.items() if text}


def _stroke(pen: Pen | None) -> dict[str, str]:
    if pen is None:
        return {}
    return _attributes(stroke=pen.colour, stroke_width=pen.width, stroke_dasharray=pen.dashes)


def _place(area: Area) -> dict[str, str]:
    return _attributes(x=area.left, y=area.top, width=area.width, height=area.height)


def _listed(points: Iterable[Point]) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in points)


class Picture:
    """Shapes, each drawn over those before it. Whoever adds something at the bottom adds to the `height` too."""

    def __init__(self, width: float = WIDTH) -> None:
        self.width = width
        self.height = 0.0
        self._shapes = Element("g")
        self._patterns: dict[str, Element] = {}

    def _fill(self, paint: Paint) -> dict[str, str]:
        fill = f"url(#{self._pattern(paint)})" if paint.hatch else paint.colour
        return _attributes(fill=fill, opacity="" if paint.opacity == 1 else paint.opacity)

    def _pattern(self, paint: Paint) -> str:
        """Return the id of a hatching. It follows from the look, so that the charts of one page cannot clash."""
        ink = paint.edge.colour if paint.edge else INK
        name = f"{paint.hatch}-{ink}-{paint.colour}".replace("#", "")
        pattern = Element("pattern", _attributes(id=name, width=_TILE, height=_TILE, patternUnits="userSpaceOnUse"))
        SubElement(pattern, "rect", _place(Area(0, 0, _TILE, _TILE)), fill=paint.colour)
        SubElement(pattern, "path", _stroke(Pen(ink, 0.7)), d=_HATCHES[paint.hatch], fill=ink)
        self._patterns[name] = pattern
        return name

    def line(self, points: Iterable[Point], pen: Pen) -> None:
        """Draw a line through `points`."""
        SubElement(self._shapes, "path", _stroke(pen), d="M" + _listed(points), fill="none")

    def curve(self, start: Point, bend: Point, end: Point, pen: Pen) -> None:
        """Draw a line from `start` to `end` that is pulled towards `bend`."""
        SubElement(self._shapes, "path", _stroke(pen), d=f"M{_listed([start])}Q{_listed([bend, end])}", fill="none")

    def polygon(self, points: Iterable[Point], paint: Paint) -> None:
        """Draw the shape with these corners."""
        SubElement(self._shapes, "path", self._fill(paint) | _stroke(paint.edge), d=f"M{_listed(points)}z")

    def box(self, area: Area, paint: Paint) -> None:
        """Draw a rectangle."""
        SubElement(self._shapes, "rect", _place(area) | self._fill(paint) | _stroke(paint.edge))

    def mark(self, point: Point, marker: Marker) -> None:
        """Draw `marker` around `point`."""
        scale = marker.size / 2
        edge = marker.paint.edge
        stroke = _stroke(edge._replace(width=edge.width / scale) if edge else None)
        moved = f"translate({_listed([point])}) scale({_number(scale)})"
        SubElement(self._shapes, "path", self._fill(marker.paint) | stroke, d=SHAPES[marker.shape], transform=moved)

    def text(
        self,
        point: Point,
        text: str,
        anchor: str = "start",
        size: float = TEXT_SIZE,
        colour: str = INK,
        is_bold: bool = False,
    ) -> None:
        """Write the lines of `text`, centred on the height of `point`, with their start, middle or end at it."""
        lines = text.split("\n")
        x, middle = point
        style = _attributes(text_anchor=anchor, font_size=size, fill=colour, font_weight="bold" if is_bold else "")
        for number, line in enumerate(lines):
            baseline = middle + size * (0.35 + LINE_HEIGHT * (number - (len(lines) - 1) / 2))
            SubElement(self._shapes, "text", _attributes(x=x, y=baseline) | style).text = printable(line)

    def upright_text(self, point: Point, text: str) -> None:
        """Write `text` so that it reads upwards, centred on `point`."""
        turned = f"translate({_listed([point])}) rotate(-90)"
        style = _attributes(text_anchor="middle", font_size=TEXT_SIZE, fill=INK, y=0.35 * TEXT_SIZE)
        SubElement(self._shapes, "text", style, transform=turned).text = printable(text)

    def pixels(self, area: Area, image: Image.Image) -> None:
        """Stretch `image` over `area`."""
        png = io.BytesIO()
        image.save(png, "png")
        address = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
        # Drawing programs still need the older name of the attribute.
        link = {"xmlns:xlink": "http://www.w3.org/1999/xlink", "xlink:href": address}
        SubElement(self._shapes, "image", _place(area) | link, preserveAspectRatio="none")

    def add_row(self, panels: Sequence["Picture"]) -> None:
        """Add other pictures side by side, below everything else."""
        left = 0.0
        for panel in panels:
            moved = f"translate({_listed([(left, self.height)])})"
            SubElement(self._shapes, "g", transform=moved).extend(panel._shapes)
            self._patterns |= panel._patterns
            left += panel.width
        self.height += max(panel.height for panel in panels)

    def svg(self) -> str:
        """Return the picture as an SVG element, which can stand inside a page or be a file."""
        width = _number(self.width)
        height = _number(self.height)
        frame = _attributes(width=f"{width}pt", height=f"{height}pt", viewBox=f"0 0 {width} {height}")
        style = _attributes(font_family=", ".join([*FONTS, "sans-serif"]), stroke_linejoin="round")
        root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg"} | frame | style)
        root.extend([*self._patterns.values(), self._shapes])
        return tostring(root, encoding="unicode")
