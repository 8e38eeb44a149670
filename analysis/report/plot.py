"""Drawing values against two axes, with a legend."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from analysis.report.axes import Axis
from analysis.report.look import FAINT, SOFT, series_colour, series_shape
from analysis.report.svg import SHAPES, Area, Marker, Paint, Pen, Picture, Point, text_width

_SPINE = Pen(SOFT, 0.8)
_GRID = Pen(FAINT, 0.8)
_DASHES = ("", "5.5 2.4", "9.6 2.4 1.5 2.4", "1.5 2.5")
_TICK = 3.5
_GAP = 7  # between an axis and its labels
_MARGIN = 6
_LINE = 14  # the room for a line of text
_KEY_WIDTH = 18
_KEY_GAP = 14


class Series(NamedTuple):
    """How one set of points is drawn: joined by a line, marked, or both."""

    pen: Pen | None = None
    marker: Marker | None = None


def series_marker(number: int, size: float = 5) -> Marker:
    """Return the marker of the series with this number, counted from 0."""
    return Marker(Paint(series_colour(number)), size, series_shape(number, list(SHAPES)))


def series(number: int, is_dashed: bool = False) -> Series:
    """Return the line and the marker of the series with this number. Lines that may overlap should be dashed."""
    marker = series_marker(number)
    dashes = _DASHES[number % len(_DASHES)] if is_dashed else ""
    return Series(Pen(marker.paint.colour, 1.5, dashes), marker)


def _draw_key(picture: Picture, left: float, middle: float, look: Series | Paint) -> None:
    if isinstance(look, Paint):
        picture.box(Area(left, middle - 4, _KEY_WIDTH, 8), look)
        return
    if look.pen:
        picture.line([(left, middle), (left + _KEY_WIDTH, middle)], look.pen)
    if look.marker:
        picture.mark((left + _KEY_WIDTH / 2, middle), look.marker)


def add_legend(picture: Picture, keys: Iterable[tuple[str, Series | Paint]], size: float = 8.5) -> None:
    """Add each name beside a sample of its look, on as few lines as fit, below everything else."""
    entries = list(keys)
    widths = [_KEY_WIDTH + 5 + text_width(name, size) + _KEY_GAP for name, _ in entries]
    for lines in range(1, len(entries) + 1):
        columns = [range(first, min(first + lines, len(entries))) for first in range(0, len(entries), lines)]
        column_widths = [max(widths[place] for place in column) for column in columns]
        if sum(column_widths) <= picture.width:
            break
    line = _LINE + size * max(name.count("\n") for name, _ in entries)
    left = max(0, (picture.width - sum(column_widths) + _KEY_GAP) / 2)
    for column, width in zip(columns, column_widths, strict=True):
        for row, place in enumerate(column):
            name, look = entries[place]
            middle = picture.height + 2 + line * (row + 0.5)
            _draw_key(picture, left, middle, look)
            picture.text((left + _KEY_WIDTH + 5, middle), name, size=size)
        left += width
    picture.height += line * lines + 2


def _is_known(point: Point) -> bool:
    return not any(map(math.isnan, point))


class Plot:
    """An `area` of a picture, in which a point is a value on each of two axes. A point with a NaN is left out."""

    def __init__(self, picture: Picture, area: Area, across: Axis, up: Axis) -> None:
        self.picture = picture
        self.area = area
        self.across = across
        self.up = up

    def x(self, value: float) -> float:
        """Return where in the picture a value of the axis `across` lies."""
        return self.area.left + self.area.width * self.across.share(value)

    def y(self, value: float) -> float:
        """Return where in the picture a value of the axis `up` lies."""
        return self.area.bottom - self.area.height * self.up.share(value)

    def _placed(self, points: Iterable[Point]) -> list[Point]:
        return [(self.x(across), self.y(up)) for across, up in points]

    def line(self, points: Iterable[Point], pen: Pen) -> None:
        """Draw a line through `points`, with a break at each one that is left out."""
        for is_known, run in groupby(points, _is_known):
            if is_known:
                self.picture.line(self._placed(run), pen)

    def marks(self, points: Iterable[Point], marker: Marker) -> None:
        """Draw `marker` at each of `points`."""
        for point in self._placed(filter(_is_known, points)):
            self.picture.mark(point, marker)

    def draw(self, across: Iterable[float], up: Iterable[float], look: Series) -> None:
        """Draw the series that has these values on the two axes."""
        points = list(zip(across, up, strict=True))
        if look.pen:
            self.line(points, look.pen)
        if look.marker:
            self.marks(points, look.marker)

    def polygon(self, points: Iterable[Point], paint: Paint) -> None:
        """Draw the shape with these corners."""
        self.picture.polygon(self._placed(filter(_is_known, points)), paint)

    def box(self, corner: Point, opposite: Point, paint: Paint) -> None:
        """Draw the rectangle between two corners."""
        left, right = sorted([self.x(corner[0]), self.x(opposite[0])])
        top, bottom = sorted([self.y(corner[1]), self.y(opposite[1])])
        self.picture.box(Area(left, top, right - left, bottom - top), paint)

    def level(self, up: float, pen: Pen) -> None:
        """Draw a line from side to side, at this value."""
        self.line([(self.across.start, up), (self.across.end, up)], pen)

    def upright(self, across: float, pen: Pen) -> None:
        """Draw a line from top to bottom, at this value."""
        self.line([(across, self.up.start), (across, self.up.end)], pen)

    def stacks(self, rows: Sequence[Mapping[str, float]], paints: Mapping[str, Paint], thickness: float = 0.7) -> None:
        """Draw a bar in each row, with the row's amount of each of the parts in `paints`, one after another."""
        for row, amounts in enumerate(rows):
            start = 0.0
            for part, paint in paints.items():
                if amounts.get(part, 0) > 0:
                    self.box((start, row - thickness / 2), (start + amounts[part], row + thickness / 2), paint)
                    start += amounts[part]

    def draw_grid(self) -> None:
        """Draw faint lines at the ticks of the axis on which values are read."""
        if self.up.is_of_rows:
            for value in self.across.ticks:
                self.upright(value, _GRID)
        else:
            for value in self.up.ticks:
                self.level(value, _GRID)

    def draw_axis_across(self) -> None:
        """Draw the axis below the area, and make the picture end below it."""
        picture = self.picture
        bottom = self.area.bottom
        self.level(self.up.start, _SPINE)
        for value, label in self.across.ticks.items():
            x = self.x(value)
            picture.line([(x, bottom), (x, bottom + _TICK)], _SPINE)
            picture.text((x, bottom + _GAP + 4), label, "middle", self.across.size)
        picture.height = bottom + _GAP + _LINE
        if self.across.title:
            half = text_width(self.across.title) / 2
            middle = min(self.area.left + self.area.width / 2, picture.width - half)
            picture.text((middle, picture.height + 4), self.across.title, "middle")
            picture.height += _LINE

    def draw_axis_up(self) -> None:
        """Draw the axis to the left of the area."""
        left = self.area.left
        self.upright(self.across.start, _SPINE)
        for value, label in self.up.ticks.items():
            y = self.y(value)
            if not self.up.is_of_rows:
                self.picture.line([(left - _TICK, y), (left, y)], _SPINE)
            self.picture.text((left - _GAP, y), label, "end", self.up.size)
        if self.up.title:
            self.picture.upright_text((_MARGIN + 4, self.area.top + self.area.height / 2), self.up.title)


def add_plot(
    picture: Picture, across: Axis, up: Axis, height: float, title: str = "", room_on_right: float = 0
) -> Plot:
    """Add an empty plot of this `height` below everything else, with its axes and grid, and as wide as they allow."""
    left = _MARGIN + max((text_width(label, up.size) for label in up.ticks.values()), default=0) + _GAP
    if up.title:
        left += _LINE
    overhang = max((text_width(label, across.size) for label in across.ticks.values()), default=0) / 2
    right = picture.width - _MARGIN - max(overhang, room_on_right)
    top = picture.height + _MARGIN
    if title:
        picture.text((left, top + 3), title, size=9.5)
        top += _LINE
    plot = Plot(picture, Area(left, top, right - left, height), across, up)
    plot.draw_grid()
    plot.draw_axis_across()
    plot.draw_axis_up()
    return plot
