"""A table's rows, and what their cells may stand for."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

MAX_ROWS_ABOVE_HEADER = 50

HeaderTest = Callable[[list[str]], bool]  # takes a row's cells, each as its `column_key`

_MARKER = re.compile(
    r"""
    | na | n/a | nan | <na> | (?-i:NaT|NULL) | na_(?:character|real|integer)_ | \\n  # R, pandas, databases
    | \.[a-z_]? | sysmis | \$sysmis                                                  # Stata, SAS, SPSS
    | consent[_ ]revoked | data[_ ]expired                                           # Prolific
    | \[(?:na|not[ ]completed|survey[ ]not[ ]completed)\] | \[na\][ ].+              # REDCap, SoSci Survey
    | \(blank\) | \(missing\) | \(leer\)                                             # pivot tables, forcats
    | \#(?:n/a|nv|error!?|getting_data) | \#(?:name|nom)\? | err:\d{3}               # spreadsheets' errors
    | \#(?:null|div/0|value|ref|num|spill|calc|field|blocked|connect|busy|unknown|python)!
    | \#(?:wert|bezug|zahl|überlauf|kalk|leer|valeur|nombre)!
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A spreadsheet writes these in its own language.
_TRUE = ("true", "1", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro", "prawda", "pravda", "sant", "sand")
_FALSE = ("false", "0", "falsch", "faux", "falso", "onwaar", "fałsz", "nepravda", "falskt", "falsk")
TRUTHS = dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)
_WORDS_FOR_NOTHING = {"null", "none", "-", "–", "—"}


class Row(NamedTuple):
    """The text of a table's row, with its line in the file and the separator that its cells were split at."""

    line: int
    cells: list[str]
    separator: str = ""  # none in a spreadsheet

    def cell(self, index: int | None) -> str:
        """Return the text in the column with this index. It is empty past the row's end, and for the index None."""
        if index is None or index >= len(self.cells):
            return ""
        return self.cells[index]

    @property
    def column_keys(self) -> list[str]:
        """The `column_key` of each cell, by which the row is read as a header."""
        return [column_key(cell) for cell in self.cells]

    @property
    def filled(self) -> list[str]:
        """The cells that are not empty."""
        return [cell for cell in self.cells if cell]


class Cells(NamedTuple):
    """The text of a table's column, with the line of each cell in the file, and the separator as in a `Row`."""

    texts: list[str]
    lines: list[int]
    separator: str


def column_key(name: str) -> str:
    """Return a key by which `Success rate`, `success_rate` and `SUCCESS-RATE` are one column."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def listed(names: Iterable[str]) -> str:
    """Return the names that are not empty, with commas between them, shortened for a message."""
    return ", ".join(name[:60] for name in islice(filter(None, names), 30))


def is_marker(cell: str) -> bool:
    """Return whether the cell is empty, or holds what a program writes for a missing, withheld or failed value.

    >>> [is_marker(cell) for cell in ("#NULL!", ".a", "CONSENT_REVOKED", "None")]
    [True, True, True, False]
    """
    return _MARKER.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    """Return whether the cell `is_marker`, or holds a dash or "none", in a column where those cannot be values."""
    return cell.casefold() in _WORDS_FOR_NOTHING or is_marker(cell)
