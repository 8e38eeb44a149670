"""The axes of charts: what each spans, and where its ticks stand."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from analysis.report.svg import TEXT_SIZE

_MAX_STEPS = 7
_PADDING = 0.04  # of the span of the values


class Axis(NamedTuple):
    """It runs from `start`, at the left or the bottom, to `end`. `ticks` has the label of each value that it names."""

    start: float
    end: float
    ticks: Mapping[float, str]
    title: str = ""
    is_log: bool = False
    is_of_rows: bool = False  # Its labels are then names, which need no tick marks.
    size: float = TEXT_SIZE  # of its labels

    def share(self, value: float) -> float:
        """Return how far along the axis `value` lies, from 0 to 1. One that is beyond an end lies at that end."""
        within = min(max(value, min(self.start, self.end)), max(self.start, self.end))
        if self.is_log:
            return math.log(within / self.start) / math.log(self.end / self.start)
        return (within - self.start) / (self.end - self.start)


def span_of(values: Iterable[float]) -> tuple[float, float]:
    """Return a least and a greatest value that leave a little room around the finite `values`.

    >>> span_of([0, 50, math.inf, math.nan])
    (-2.0, 52.0)
    """
    finite = [value for value in values if math.isfinite(value)] or [0]
    room = _PADDING * (max(finite) - min(finite)) or 0.5
    return min(finite) - room, max(finite) + room


def _round_values(low: float, high: float, least_step: float) -> list[float]:
    """Return the multiples, from `low` to `high`, of the smallest round step that gives few enough."""
    rough = max((high - low) / _MAX_STEPS, least_step)
    unit = 10 ** math.floor(math.log10(rough))
    step = next(factor * unit for factor in (1, 2, 5, 10) if factor * unit >= rough)
    counts = range(math.ceil(round(low / step, 9)), math.floor(round(high / step, 9)) + 1)
    return [count * step for count in counts]


def _label(value: float) -> str:
    return f"{value:,.12g}".replace("-", "−")


def numbers(low: float, high: float, title: str = "", are_whole: bool = False) -> Axis:
    """Return an axis with ticks at round numbers.

    >>> list(numbers(-0.25, 0.45).ticks.values())
    ['−0.2', '−0.1', '0', '0.1', '0.2', '0.3', '0.4']
    """
    values = _round_values(low, high, least_step=1 if are_whole else 0)
    return Axis(low, high, {value: _label(value) for value in values}, title)


def shares(title: str = "", low: float = 0, high: float = 1) -> Axis:
    """Return an axis of shares, with ticks at round percentages."""
    values = _round_values(min(low, high), max(low, high), least_step=0.01)
    return Axis(low, high, {value: f"{value:.0%}" for value in values}, title)


def logarithmic(low: float, high: float, title: str = "") -> Axis:
    """Return an axis on which equal ratios are equally long. The wider it is, the fewer ticks each power of ten gets.

    >>> list(logarithmic(8, 45).ticks.values())
    ['10', '15', '20', '30', '40']
    """
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for factors in ((1, 1.5, 2, 3, 4, 5, 7), (1, 2, 5), (1, 3), (1,)):
        values = [factor * 10**power for power in powers for factor in factors if low <= factor * 10**power <= high]
        if len(values) <= _MAX_STEPS + 2:
            break
    if len(values) < 2:
        values = _round_values(low, high, least_step=0)
    return Axis(low, high, {value: _label(value) for value in values}, title, is_log=True)


def rows(labels: Sequence[str], places: Sequence[float] = (), size: float = TEXT_SIZE) -> Axis:
    """Return an upright axis with a row for each label, from the top. They stand at 0, 1 and so on, or at `places`."""
    ticks = dict(zip(places or range(len(labels)), labels, strict=True))
    return Axis(max(ticks, default=0) + 0.6, -0.6, ticks, is_of_rows=True, size=size)


def bare_rows(count: int) -> Axis:
    """Return an upright axis that `count` rows fill exactly, from the top, with no labels."""
    return Axis(count - 0.5, -0.5, {}, is_of_rows=True)
