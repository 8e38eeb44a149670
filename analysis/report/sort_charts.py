"""Charts of a card sort, as SVG."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageColor

from analysis.report import axes
from analysis.report.look import ACCENT, AMBER, FAINT, SOFT, STRIPE, wrapped
from analysis.report.plot import Plot, Series, add_legend, add_plot, series, series_marker
from analysis.report.svg import WIDTH, Area, Paint, Pen, Picture, cut_to
from analysis.sorts.groups import Group
from analysis.sorts.halves import ENOUGH_AGREEMENT, Halves
from analysis.sorts.summary import SortSummary

MAX_LABELLED_CARDS = 70  # in the matrix; past that, it names the groups
_ROW = 11.5
_LABELS_WIDTH = 207
_MARGIN = 6
_MATRIX_PIXELS = 1000
_SHADES = np.array([ImageColor.getrgb(colour) for colour in ("white", "#8fc1e3", ACCENT, "#062c45")])
_ENOUGH = Pen(SOFT, 0.8, "3 2")


def _with_first_rows(summary: SortSummary) -> Iterator[tuple[int, Group]]:
    row = 0
    for group in summary.groups:
        yield row, group
        row += len(group.cards)


def _shaded(shares: np.ndarray) -> Image.Image:
    """Return an image with a pixel for each share, from white at 0 to the darkest shade at 1."""
    stops = np.linspace(0, 1, len(_SHADES))
    palette = np.column_stack([np.interp(np.linspace(0, 1, 256), stops, channel) for channel in _SHADES.T])
    image = Image.fromarray(np.round(255 * np.nan_to_num(shares)).astype(np.uint8))
    image.putpalette(palette.round().astype(np.uint8).tobytes())
    return image


def _matrix_labels(summary: SortSummary) -> dict[int, str]:
    """Return the words beside each row that has any: its card's, or among many cards its group's."""
    size = len(summary.order)
    if size <= MAX_LABELLED_CARDS:
        return dict(enumerate(summary.labels_of(summary.order)))
    large = [(row, group) for row, group in _with_first_rows(summary) if len(group.cards) >= size / MAX_LABELLED_CARDS]
    return {row + len(group.cards) // 2: group.label for row, group in large}


def matrix_chart(summary: SortSummary) -> str:
    """Draw the similarity of each two cards, in the dendrogram's order, with a frame around each group."""
    size = len(summary.order)
    side = min(WIDTH - _LABELS_WIDTH - 3 * _MARGIN, 25 * size)
    picture = Picture()
    area = Area(_LABELS_WIDTH, _MARGIN, side, side)
    matrix = Plot(picture, area, axes.Axis(-0.5, size - 0.5, {}), axes.bare_rows(size))
    # Each cell gets several pixels, so that a viewer which smooths pictures keeps it square.
    pixels = size * max(1, _MATRIX_PIXELS // size)
    cells = _shaded(summary.similarity[np.ix_(summary.order, summary.order)])
    picture.pixels(area, cells.resize((pixels, pixels), Image.Resampling.NEAREST))
    picture.box(area, Paint("none", Pen(FAINT, 0.8)))
    for row, group in _with_first_rows(summary):
        end = row + len(group.cards) - 0.5
        matrix.box((row - 0.5, row - 0.5), (end, end), Paint("none", Pen(AMBER, 1.2)))
    labels = _matrix_labels(summary)
    fewest_rows_apart = min(np.diff(list(labels)), default=size)
    points = min(8, 0.85 * fewest_rows_apart * side / size)
    for row, label in labels.items():
        picture.text((area.left - 4, matrix.y(row)), cut_to(label, area.left - 2 * _MARGIN, points), "end", points)

    scale = Area(area.left, area.bottom + 12, max(side, 216), 9)
    picture.pixels(scale, _shaded(np.linspace(0, 1, 256)[None, :]))
    Plot(picture, scale, axes.shares("Share who put the two cards together"), axes.bare_rows(1)).draw_axis_across()
    return picture.svg()


def _branches(summary: SortSummary) -> list[list[tuple[float, float]]]:
    """Return the bracket of each join, with its similarity across and its rows down."""
    rows = np.argsort(summary.order).astype(float).tolist()
    levels = [1.0] * len(rows)
    brackets = []
    for one, other, distance, _ in summary.linkage:
        upper = int(one)
        lower = int(other)
        level = 1 - distance
        brackets.append(
            [(levels[upper], rows[upper]), (level, rows[upper]), (level, rows[lower]), (levels[lower], rows[lower])]
        )
        rows.append((rows[upper] + rows[lower]) / 2)
        levels.append(level)
    return brackets


def dendrogram_chart(summary: SortSummary) -> str:
    """Draw the dendrogram, with a band and a name for each group."""
    size = len(summary.order)
    picture = Picture()
    area = Area(_LABELS_WIDTH, _MARGIN, 253, _ROW * size)
    plot = Plot(picture, area, axes.shares("Mean similarity at which two branches join", 1, 0), axes.bare_rows(size))
    for number, (row, group) in enumerate(_with_first_rows(summary)):
        span = len(group.cards)
        if number % 2 == 0:
            picture.box(Area(0, plot.y(row - 0.5), WIDTH, _ROW * span), Paint(STRIPE))
        name = wrapped(group.label, 19, min(span, 3))
        picture.text((area.right + _MARGIN, plot.y(row + (span - 1) / 2)), name, size=8, is_bold=True)
    joins_within_groups = size - summary.count
    for join, bracket in enumerate(_branches(summary)):
        plot.line(bracket, Pen(ACCENT, 1.3) if join < joins_within_groups else Pen(SOFT, 0.6))
    for row, card in enumerate(summary.labels_of(summary.order)):
        picture.text((area.left - 4, plot.y(row)), cut_to(card, area.left - 2 * _MARGIN, 7.5), "end", 7.5)
    plot.draw_axis_across()
    return picture.svg()


def halves_chart(halves: Halves) -> str:
    """Draw how the agreement between two sets of people grows with their size."""
    groups = series(0)
    communities = Series(marker=series_marker(1, 6))
    picture = Picture()
    keys = {"The dendrogram's groups": groups, "The communities": communities, "Enough": Series(_ENOUGH)}
    add_legend(picture, keys.items())
    sizes = [found.people for found in halves.by_size]
    lowest = min(0, halves.communities.mean, *(found.low for found in halves.by_size))
    people = axes.numbers(0, 1.05 * sizes[-1], "People in each of two separate sets", are_whole=True)
    plot = add_plot(picture, people, axes.numbers(lowest, 1.04, "Adjusted Rand index"), 145)
    lows = [(found.people, found.low) for found in halves.by_size]
    highs = [(found.people, found.high) for found in reversed(halves.by_size)]
    plot.polygon(lows + highs, Paint(ACCENT, opacity=0.12))
    plot.level(ENOUGH_AGREEMENT, _ENOUGH)
    plot.draw(sizes, [found.mean for found in halves.by_size], groups)
    plot.draw([halves.communities.people], [halves.communities.mean], communities)
    return picture.svg()
