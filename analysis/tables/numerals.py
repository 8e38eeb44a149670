"""Reading a column of numbers, whichever marks it uses for decimals and thousands."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from analysis.tables import Cells, Row, is_missing
from crawler.errors import UserError

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.I)
_PLAIN = re.compile(r"-?\d{1,20}(?:\.\d+)?(?:e-\d+)?")  # as programs write it, which leaves no doubt between commas
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_OTHER_MARK = {".": ",", ",": "."}


def looks_like_number(cell: str) -> bool:
    """Return whether the cell is written as a number, whatever its marks turn out to mean."""
    return re.match(r"[-+−£€$]?\s*[.,]?\d[\d\s.,'’%]*(?:e[-+]?\d+)?$", cell, re.I) is not None


class _Numeral(NamedTuple):
    line: int
    text: str  # without spaces and apostrophes, and empty for a missing value


def _numeral(line: int, cell: str) -> _Numeral:
    if is_missing(cell):
        return _Numeral(line, "")
    return _Numeral(line, re.sub(r"[\s'’]", "", cell).replace("−", "-"))


def _mark_shown_by(text: str, separator: str) -> str | None:
    """Return the decimal mark that `text` proves its column to have, or None if it proves neither."""
    marks = re.findall("[.,]", text)
    if not marks:
        return None
    # A spreadsheet's own numbers always come with a decimal point.
    is_spreadsheets_own = marks == ["."] and not separator
    if _EITHER_WAY.fullmatch(text) and not is_spreadsheets_own:
        return None
    last: str = marks[-1]
    if marks.count(last) > 1:
        return _OTHER_MARK[last]
    return last


def _decimal_mark(present: Sequence[_Numeral], separator: str, where: str) -> str:
    shown_by: dict[str, _Numeral] = {}
    for numeral in present:
        if mark := _mark_shown_by(numeral.text, separator):
            shown_by.setdefault(mark, numeral)
    if len(shown_by) > 1:
        one, other = sorted(shown_by.values())
        raise UserError(
            f"{where} mixes decimal marks: {one.text} on line {one.line} and {other.text} on line {other.line}."
        )
    if shown_by:
        return next(iter(shown_by))
    # Beside 900, the point in 1.250 is in doubt, unless commas between the cells rule out a decimal comma.
    doubts_points = separator != "," and any("." not in numeral.text for numeral in present)
    for line, text in present:
        if "," in text or ("." in text and doubts_points):
            name = "comma" if "," in text else "point"
            raise UserError(
                f"{where}, line {line}: the {name} in {text} may mark decimals or thousands. Save the table with "
                "commas between its cells, decimal points and no thousands separator."
            )
    return "."


def read_numbers(rows: Sequence[Row], place: int, where: str) -> list[float | None]:
    """Return the number in each row's column `place`, or None where it is missing.

    The whole column decides what its decimal mark is. `where` names the file and the column in a UserError.
    """
    if not rows:
        return []
    return numbers_in(Cells([row.cell(place) for row in rows], [row.line for row in rows], rows[0].separator), where)


def numbers_in(cells: Cells, where: str) -> list[float | None]:
    """Return the number in each of a column's cells, as `read_numbers` does."""
    if cells.separator == "," and all(map(_PLAIN.fullmatch, set(cells.texts) - {""})):
        return [float(cell) if cell else None for cell in cells.texts]
    numerals: dict[str, _Numeral] = {}  # Most columns repeat a few cells, so each is read only where it first stands.
    for line, cell in zip(cells.lines, cells.texts, strict=True):
        if cell not in numerals:
            numerals[cell] = _numeral(line, cell)
    present = [numeral for numeral in numerals.values() if numeral.text]
    decimal = _decimal_mark(present, cells.separator, where)
    thousands = re.compile(rf"(?<=\d)[{_OTHER_MARK[decimal]}](?=\d{{3}}(?!\d))")
    numbers: dict[str, float | None] = {}
    for cell, (line, typed) in numerals.items():
        plain = thousands.sub("", typed).replace(decimal, ".")
        if plain and not (_NUMBER.fullmatch(plain) and math.isfinite(float(plain))):
            raise UserError(f"{where}, line {line}: expected a number, found {typed[:60]}.")
        numbers[cell] = float(plain) if plain else None
    return [numbers[cell] for cell in cells.texts]
