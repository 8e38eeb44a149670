"""How many people found each answer, and how long it took. The console shares it, so it needs no numerical library."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from analysis.cell import Cell
from analysis.stats.intervals import adjusted_wald
from analysis.words import duration, percent

_MAX_CELLS_APART = 4


class Answer(NamedTuple):
    """How one participant's question ended."""

    question: str
    cell: Cell
    is_correct: bool
    seconds: float | None


class Tally(NamedTuple):
    """How a question ended for several participants in one cell."""

    question: str
    cell: Cell
    found_in: Sequence[float | None] = ()  # the seconds of each who found the answer
    missed: int = 0


class Score(NamedTuple):
    """How many `found` an answer, out `of` those asked, with the 95% interval of that share and their median time."""

    found: int
    of: int
    low: float
    high: float
    seconds: float | None

    @property
    def share(self) -> float:
        """The share who found it."""
        return self.found / self.of

    @property
    def interval_text(self) -> str:
        """The interval, as a scorecard shows it."""
        return f"{percent(self.low)} to {percent(self.high)}"

    @property
    def time_text(self) -> str:
        """The median time, as a scorecard shows it. It is empty if nobody found the answer."""
        return "" if self.seconds is None else duration(self.seconds)


class Row(NamedTuple):
    """A question's id, and its score in each column. One in which nobody was asked it has None."""

    question: str
    scores: list[Score | None]

    @property
    def lowest_share(self) -> float:
        """The share who found it where fewest did."""
        return min(score.share for score in self.scores if score)


class Scorecard(NamedTuple):
    """Questions by site. A column has a treatment too, unless the study has so many cells that they are pooled."""

    columns: list[Cell]
    rows: list[Row]


def _score(tallies: Sequence[Tally]) -> Score | None:
    if not tallies:
        return None
    found = sum(len(tally.found_in) for tally in tallies)
    asked = found + sum(tally.missed for tally in tallies)
    times = [seconds for tally in tallies for seconds in tally.found_in if seconds is not None]
    interval = adjusted_wald(found, asked)
    return Score(found, asked, interval.low, interval.high, median(times) if times else None)


def _tally(answer: Answer) -> Tally:
    if answer.is_correct:
        return Tally(answer.question, answer.cell, found_in=[answer.seconds])
    return Tally(answer.question, answer.cell, missed=1)


def scorecard(answers: Iterable[Answer], questions: Sequence[str], cells: Sequence[Cell]) -> Scorecard:
    """Return the scorecard of those of the `questions`, by id, that anyone answered in one of the `cells`."""
    return tallied_scorecard(map(_tally, answers), questions, cells)


def tallied_scorecard(tallies: Iterable[Tally], questions: Sequence[str], cells: Sequence[Cell]) -> Scorecard:
    """Do as `scorecard` does, with answers that are already counted. A question's tallies in a cell are added up."""
    is_pooled = len(cells) > _MAX_CELLS_APART and len({cell.site for cell in cells}) > 1
    column_of = {cell: Cell(cell.site, "") if is_pooled else cell for cell in cells}
    columns = list(dict.fromkeys(column_of.values()))
    grouped = defaultdict(list)
    for tally in tallies:
        grouped[tally.question, column_of.get(tally.cell)].append(tally)
    rows = [Row(question, [_score(grouped[question, column]) for column in columns]) for question in questions]
    return Scorecard(columns, [row for row in rows if any(row.scores)])
