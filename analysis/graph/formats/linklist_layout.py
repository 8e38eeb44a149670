"""The layout of a table of links: which columns hold a link's two ends, and how each row splits into them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from analysis.tables import Row, listed
from crawler.errors import UserError

_ROLE = "(?:link|page|url|node)?(?:{})(?:link|page|url|uri|node|id|address)*"
_SOURCE = re.compile(_ROLE.format("source|src|from|origin|referr?er|referring|parent|linking"))
_TARGET = re.compile(_ROLE.format("target|destination|dest|dst|to|child|linked"))
_SEPARATORS = re.compile(r"[\s,;|]+")
_TWO_ADDRESSES = re.compile(r"(https?://\S{0,4000}?[^\s,;|])[\s,;|]{1,20}(https?://\S{1,4000})")
_ARROW = re.compile(r"-{1,3}>|={1,2}>|[→⇒⟶➔➜]")
_POINTER = re.compile(r"[<>\u2190-\u21ff\u2794-\u27ff]")  # any arrow, whichever way it points


@dataclass(frozen=True)
class Columns:
    """The place of each column in a table of links, from 0."""

    source: int
    target: int
    width: int
    region: int | None = None
    kind: int | None = None
    status: int | None = None
    has_crawler_kinds: bool = False
    header: list[str] | None = None
    doubtful: Row | None = None  # a first row that is taken for a link, but could be an unknown header


def is_header(keys: list[str]) -> bool:
    """Whether a row with these `column_key`s names both a source and a target."""
    return any(map(_SOURCE.fullmatch, keys)) and any(map(_TARGET.fullmatch, keys))


def named_columns(path: Path, row: Row) -> Columns | None:
    """Return the columns if this row is a header, or else None. Raises UserError if it names an end twice."""
    keys = row.column_keys
    if not is_header(keys):
        return None
    sources = [key for key in keys if _SOURCE.fullmatch(key)]
    targets = [key for key in keys if _TARGET.fullmatch(key)]
    # In Screaming Frog, Link Origin says whether a script made the link, and Target is its target attribute.
    if len(sources) > 1:
        sources = [key for key in sources if key != "linkorigin"]
    if "destination" in targets or "to" in targets:
        targets = [key for key in targets if key != "target"]
    if len(sources) != 1 or len(targets) != 1:
        raise ambiguous_error(path, row)

    def find(*headings: str) -> int | None:
        return next((keys.index(heading) for heading in headings if heading in keys), None)

    return Columns(
        source=keys.index(sources[0]),
        target=keys.index(targets[0]),
        width=len(keys),
        region=find("region", "linkposition", "position"),
        kind=find("type"),
        status=find("statuscode", "httpstatuscode", "httpstatus", "targetstatuscode", "responsecode"),
        header=row.cells,
    )


def rows_below_header(path: Path, columns: Columns, rows: Iterable[Row]) -> Iterator[Row]:
    """Yield the rows below a header, each as wide as it. Raises UserError for one that did not split as it did."""
    for row in rows:
        if row.cells == columns.header:  # Pasted exports repeat their header.
            continue
        if len(row.cells) == columns.width and row.cells[columns.source]:
            yield row
            continue
        if len(row.cells) == 1 and (columns.source, columns.target) == (0, 1):
            row = split_between_addresses(row)
        is_short = bool(row.separator) and len(row.cells) <= max(columns.source, columns.target)
        has_no_ends = not row.cell(columns.source) and not row.cell(columns.target)
        if is_short or any(row.cells[columns.width :]) or (has_no_ends and "://" in row.cells[0]):
            raise unsplit_error(path, row)
        yield _padded(row, columns.width)


def unnamed_columns(path: Path, head: list[Row]) -> Columns:
    """Return the columns of a list with no header, given its first rows."""
    wide = [row for row in head if len(row.filled) > 1]
    if not wide:
        raise UserError(f"{path} holds no links: expected a source and a target on each row.")
    filled = [index for index, cell in enumerate(wide[0].cells) if cell]
    first = {_shape(wide[0].cell(index)) for index in filled}
    later = {_shape(row.cell(index)) for row in wide[1:] for index in filled}
    has_only_weights = all(_shape(row.cell(index)) == "number" for row in wide for index in filled[2:])
    # An unknown header gives itself away when the rows below it are all URLs, or all numbers.
    has_unknown_header = bool(later) and not first & later
    if has_unknown_header or not has_only_weights:
        raise ambiguous_error(path, wide[0])
    doubtful = wide[0] if first == {"word"} else None
    return Columns(filled[0], filled[1], width=filled[-1] + 1, doubtful=doubtful)


def without_title(head: list[Row]) -> list[Row]:
    """Return the first rows of a list with no header, less any title above its first link. They must hold a link."""
    first_link = next(row for row in head if len(row.filled) > 1)
    shapes = {_shape(cell) for cell in first_link.filled}
    return [row for row in head if row.line >= first_link.line or not _is_title(row, shapes)]


def _is_title(row: Row, shapes: set[str]) -> bool:
    """Whether a lone cell above the first link could be neither a page nor a link with ends of these shapes."""
    pieces = _SEPARATORS.split(row.filled[0])
    if _shape(pieces[0]) == "url" or any(map(_POINTER.search, pieces)):
        return False
    is_pair = len(pieces) == 2 or (len(pieces) == 3 and _shape(pieces[2]) == "number")
    return not (row.separator and is_pair and {_shape(piece) for piece in pieces[:2]} <= shapes)


def rows_without_header(path: Path, columns: Columns, rows: Iterable[Row]) -> Iterator[Row]:
    """Yield the rows of a list with no header, each as wide as the first. Raises UserError if one cannot be."""
    for row in rows:
        if len(row.cells) == columns.width == 2 and " " not in row.cells[0] and not _has_loose_arrow(row):
            yield row
            continue
        row = split_between_addresses(row)
        if extra := [cell for cell in row.cells[columns.width :] if cell]:
            # A further number is a weight, unless it may be the end of an address that holds a comma.
            is_cut_address = row.separator == "," and _shape(row.cell(columns.target)) == "url"
            if is_cut_address or any(_shape(cell) != "number" for cell in extra):
                raise unsplit_error(path, row)
        yield _padded(row, columns.width)


def _padded(row: Row, width: int) -> Row:
    return row._replace(cells=[row.cell(index) for index in range(width)])


def _has_loose_arrow(row: Row) -> bool:
    """Whether a line that was split at spaces holds an arrow."""
    return row.separator == " " and _ARROW.search(" ".join(row.cells)) is not None


def split_between_addresses(row: Row) -> Row:
    """Return the row as two cells if it holds two web addresses, or two ends with an arrow between them."""
    if len(row.cells) == 1 or _has_loose_arrow(row):
        ends = [end.strip() for end in _ARROW.split(" ".join(row.cells))]
        if len(ends) == 2 and all(end and " " not in end and not _POINTER.search(end) for end in ends):
            return row._replace(cells=ends)
    if row.cell(1).startswith("http") or not row.cells[0].startswith("http"):
        return row
    pair = _TWO_ADDRESSES.fullmatch(row.separator.join(row.filled))
    if pair:
        return row._replace(cells=list(pair.groups()))
    return row


def is_one_page(cell: str) -> bool:
    """Whether a cell that stands alone is a page without links, rather than a line that failed to split."""
    if _POINTER.search(cell):
        return False
    if cell.startswith("http"):
        return not re.search(r"\s|[,;|](?:https?:|/)", cell)
    return not _SEPARATORS.search(cell)


def _shape(cell: str) -> str:
    if re.fullmatch(r"[-+]?[\d.,]*", cell):
        return "number"
    if cell.startswith(("http://", "https://", "/")):
        return "url"
    return "word"


def unsplit_error(path: Path, row: Row) -> UserError:
    """Return the error for a row that cannot be split into a source and a target."""
    return UserError(
        f"{path}, line {row.line}: expected a source and a target, separated as on the other lines, "
        f"and found: {listed(row.cells)}. A title needs a # in front."
    )


def ambiguous_error(path: Path, row: Row) -> UserError:
    """Return the error for a row that does not tell which columns hold a link's ends."""
    return UserError(
        f"{path}: cannot tell which columns hold each link's two ends. Line {row.line} has: {listed(row.cells)}. "
        "Name one column source and one target."
    )
