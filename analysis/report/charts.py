"""Charts of a study's results, as SVG."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.cell import Cell
from analysis.names import Names
from analysis.outcomes import COMPLETION, TIME, Outcome
from analysis.report import axes
from analysis.report.look import ACCENT, INK, SOFT, wrapped
from analysis.report.outcome_words import words_for
from analysis.report.plot import Series, add_legend, add_plot, series, series_marker
from analysis.report.svg import Marker, Paint, Pen, Picture, text_width
from analysis.results.contrasts import cells_of
from analysis.results.success import Success
from analysis.stats.distributions import ALPHA

_LOG_SECONDS_SHOWN = (-8, 12)  # An interval from two people can be boundless.
_MAX_TITLE_WIDTH = 170
_PASSED = Series(Pen(ACCENT, 2), Marker(Paint(ACCENT), 6.5))
_NOT_PASSED = Series(Pen(SOFT), Marker(Paint("white", Pen(SOFT)), 5.5))
_THEN = Series(marker=Marker(Paint("none", Pen(INK, 0.9)), 10))
_NOW = Series(marker=Marker(Paint(ACCENT), 6.5))


def success_chart(success: Success, names: Names) -> str:
    """Draw each cell's participants, mean and interval, and say which cells a test shows to be worse."""
    cells = cells_of(success.comparison)
    sites = list(dict.fromkeys(cell.site for cell in cells))
    # A gap stands between one treatment's cells and the next one's.
    places = [place + 0.6 * (place // len(sites)) for place in range(len(cells))]
    labels = [wrapped(f"{number} · {names.cell(cell)}", 36) for number, cell in enumerate(cells, 1)]
    people = [_shown(success.scores.get(cell, []), success.outcome) for cell in cells]
    summaries = _shown(success.comparison.cells[["low", "mean", "high"]], success.outcome)
    beaten = _beaten(cells, success.cells_beaten if success.significant else {})

    picture = Picture()
    across = _axis_of_scores(success.outcome, np.concatenate([*people, summaries.ravel()]))
    height = 14 + 27 * (places[-1] + 1)
    plot = add_plot(picture, across, axes.rows(labels, places), height, room_on_right=6 + max(map(text_width, beaten)))
    rng = np.random.default_rng(0)
    for place, cell, own, (low, mean, high), words in zip(places, cells, people, summaries, beaten, strict=True):
        marker = series_marker(sites.index(cell.site), 9)
        dot = Marker(marker.paint._replace(opacity=0.35), 3.2)
        plot.marks(zip(own, place + rng.uniform(-0.28, 0.28, len(own)), strict=True), dot)
        plot.line([(low, place), (high, place)], Pen(INK, 1.6))
        plot.marks([(mean, place)], marker)
        picture.text((plot.area.right + 6, plot.y(place)), words, colour=SOFT)
    return picture.svg()


def _shown(scores: ArrayLike, outcome: Outcome) -> np.ndarray:
    values = np.asarray(scores, float)
    return np.exp(np.clip(values, *_LOG_SECONDS_SHOWN)) if outcome == TIME else values


def _axis_of_scores(outcome: Outcome, values: np.ndarray) -> axes.Axis:
    if outcome == TIME:
        low, high = map(math.exp, axes.span_of(np.log(values)))
        return axes.logarithmic(low, high, "Seconds a question, as a geometric mean (less is better)")
    title = words_for(outcome).unit.capitalize()
    if outcome == COMPLETION:
        return axes.shares(title, -0.02, 1.02)
    _, high = axes.span_of([0, *values.clip(0)])
    return axes.numbers(-0.02 * high, high, title)


def _beaten(cells: Sequence[Cell], beaten: Mapping[Cell, list[Cell]]) -> list[str]:
    """Return for each cell the words that give the numbers of those that it beats."""
    others = [", ".join(str(cells.index(other) + 1) for other in beaten.get(cell, [])) for cell in cells]
    return [wrapped(f"beats {numbers}", 20) if numbers else "" for numbers in others]


def interval_chart(tests: pd.DataFrame, cells: Mapping[str, str], unit: str) -> str:
    """Draw the differences in `tests`, in this `unit`, with their intervals. A filled mark passes its test.

    `cells` has every cell's title by its name in `tests`, in order. Long titles give way to the cells' numbers.
    """
    is_long = max(map(text_width, cells.values())) > _MAX_TITLE_WIDTH
    names = {cell: f"cell {number}" if is_long else cells[cell] for number, cell in enumerate(cells, 1)}
    pairs = axes.rows([f"{names[test.a]} − {names[test.b]}" for test in tests.itertuples()], size=8)
    across = axes.numbers(*axes.span_of([0, *tests["low"], *tests["diff"], *tests["high"]]), f"Difference in {unit}")
    picture = Picture()
    plot = add_plot(picture, across, pairs, 14 * max(len(tests), 3))
    plot.upright(0, Pen(INK, 0.8))
    for row, test in enumerate(tests.itertuples()):
        look = _PASSED if test.p_adjusted < ALPHA else _NOT_PASSED
        plot.draw([test.low, test.high], [row, row], Series(pen=look.pen))
        plot.draw([test.diff], [row], Series(marker=look.marker))
    return picture.svg()


def change_chart(rows: pd.DataFrame) -> str:
    """Draw each question's completion `then` and `now`, joined by a line that is bold if the change passes its test."""
    labels = rows["question"] if rows["cell"].nunique() == 1 else rows["question"] + " in " + rows["cell"]
    questions = axes.rows([wrapped(label, 44) for label in labels])
    picture = Picture()
    add_legend(picture, [("Then", _THEN), ("Now", _NOW)])
    plot = add_plot(picture, axes.shares("Share who answered correctly", -0.02, 1.02), questions, 4 + 26 * len(rows))
    for place, row in enumerate(rows.itertuples()):
        plot.line([(row.then, place), (row.now, place)], Pen(ACCENT, 3) if row.p_adjusted < ALPHA else Pen(SOFT))
    plot.draw(rows["then"], range(len(rows)), _THEN)
    plot.draw(rows["now"], range(len(rows)), _NOW)
    return picture.svg()


def power_chart(sizes: Sequence[int], curves: Mapping[str, Sequence[float]], wanted: float) -> str:
    """Draw each named curve of power against the `sizes` of the whole sample, with a line at the `wanted` power."""
    looks = {name: series(number) for number, name in enumerate(curves)}
    picture = Picture()
    add_legend(picture, looks.items())
    people = axes.numbers(*axes.span_of(sizes), "People in all", are_whole=True)
    plot = add_plot(picture, people, axes.shares("Chance of finding the difference", high=1.02), 175)
    plot.level(wanted, Pen(SOFT, 0.8, "3 2"))
    for name, curve in curves.items():
        plot.draw(sizes, curve, looks[name])
    return picture.svg()
