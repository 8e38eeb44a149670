"""What a report is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from analysis.report.rounding import number_text
from analysis.scorecard import Score
from analysis.stats.distributions import ALPHA
from analysis.words import p_text


class Column(NamedTuple):
    """A column's heading, and how its values are written. Text has no style."""

    title: str
    style: str = ""  # a format specification, or p


_STYLES = {"f": ".2f", "i": ",.0f", "u": ",.0f"}  # by NumPy's kind of number
# The columns that several tables share.
_USUAL = {
    "cell": Column("Cell"),
    "site": Column("Site"),
    "treatment": Column("Treatment"),
    "a": Column("A"),
    "b": Column("B"),
    "n": Column("n", ",.0f"),
    "mean": Column("Mean", ".3f"),
    "sd": Column("SD", ".3f"),
    "diff": Column("A − B", ".3f"),
    "low": Column("95% low", ".3f"),
    "high": Column("95% high", ".3f"),
    "t": Column("t", ".2f"),
    "df": Column("df", ".4g"),
    "df_residual": Column("Residual df", ".0f"),
    "F": Column("F", ".2f"),
    "r": Column("r", ".2f"),
    "p": Column("p", "p"),
    "p_adjusted": Column("Adjusted p", "p"),
    "hedges_g": Column("Hedges’ g", ".2f"),
    "eta_squared": Column("η²", ".3f"),
    "partial_eta_squared": Column("Partial η²", ".3f"),
}


def _cell_text(value: Any, style: str) -> str:
    if pd.isna(value):
        return "–"
    if style == "p":
        return p_text(value)
    if style:
        return number_text(value, style).replace("-", "−")
    return str(value)


@dataclass(frozen=True, eq=False)
class Table:
    """A table with a title. `values` are unrounded, for the downloads, and the `marked` rows passed their test."""

    title: str
    values: pd.DataFrame
    styles: Sequence[str]
    note: str = ""
    marked: Sequence[bool] = ()
    is_folded: bool = False
    titles: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # to show for a column's values, by heading

    @cached_property
    def rows(self) -> list[list[str]]:
        """The text of each cell, as it is shown."""
        rows = [list(map(_cell_text, row, self.styles)) for row in self.values.to_numpy(object)]
        titles = [self.titles.get(heading, {}) for heading in self.values.columns]
        return [[own.get(text, text) for own, text in zip(titles, row, strict=True)] for row in rows]


def table(
    title: str,
    frame: pd.DataFrame,
    names: Sequence[str] | str | None = None,
    columns: Mapping[str, Column] | None = None,
    note: str = "",
    is_folded: bool = False,
) -> Table:
    """Return a table of the columns `names` of `frame`, or of all of them. Rows that pass their test are marked.

    `names` is a list, or one string with spaces between them. `columns` gives the heading and style of any that the
    usual ones do not suit. A folded table shows only its title until it is opened.
    """
    if isinstance(names, str):
        names = names.split()
    names = list(names or frame.columns)
    known = _USUAL | dict(columns or {})

    def plain(name: str) -> Column:
        style = _STYLES.get(frame[name].dtype.kind, "")
        return Column(name[:1].upper() + name[1:], style)

    chosen = [known.get(name) or plain(name) for name in names]
    values = frame[names].set_axis([column.title for column in chosen], axis=1)
    marked = []
    if "p_adjusted" in names:
        marked = (frame["p_adjusted"] < ALPHA).tolist()
    return Table(title, values, [column.style for column in chosen], note, marked, is_folded)


@dataclass(frozen=True)
class Text:
    """A paragraph."""

    text: str
    tone: str = ""  # verdict, first, warning, note, quote or empty


@dataclass(frozen=True)
class Points:
    """A list of sentences, under a heading unless `title` is empty."""

    title: str
    points: Sequence[str]


@dataclass(frozen=True, eq=False)
class Chart:
    """A picture, with the table that holds its numbers."""

    title: str
    svg: str
    table: Table
    note: str = ""


class GridRow(NamedTuple):
    """A question's title, any words that qualify it, and its score in each column."""

    title: str
    tag: str
    scores: Sequence[Score | None]


@dataclass(frozen=True, eq=False)
class ScoreGrid:
    """The scorecard: a row for each question, under a heading for each site."""

    headings: Sequence[str]
    rows: Sequence[GridRow]
    note: str


class CountedLink(NamedTuple):
    """A link that so many people chose first. One that `is_hidden` does not show on the page's screenshot."""

    text: str
    people: int
    is_right: bool
    is_hidden: bool = False

    @property
    def sign(self) -> str:
        """The mark that tells a right link from a wrong one without colour."""
        return "✓" if self.is_right else "✗"


@dataclass(frozen=True, eq=False)
class ProblemCard:
    """A problem in words, beside its page's `links` and any `picture` of them, which is an SVG element."""

    number: int
    kind: str
    heading: str
    question: str
    site: str
    evidence: str
    why: str
    change: str
    address: str
    picture: str
    caption: str
    links: Sequence[CountedLink]


@dataclass(frozen=True, eq=False)
class Section:
    """Blocks under a heading. A section inside another is a subsection."""

    title: str
    blocks: list["Block"] = field(default_factory=list)
    starts_page: bool = False  # On paper, it then has a page to itself.


Block = Text | Points | Table | Chart | ScoreGrid | ProblemCard | Section


def or_else(block: Table, lack: str) -> Block:
    """Return `block` if it has rows, or else a note with the sentence `lack`, which says why it has none."""
    return block if len(block.values) else Text(lack, "note")
