"""Tables with one link a row: navlab's own CSV, another crawler's export, or a bare list of pairs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from analysis.graph.formats.builder import GraphBuilder
from analysis.graph.sitegraph import SiteGraph
from analysis.safecsv import write_csv
from analysis.tables import Row, column_key, listed, read_rows
from crawler.crawl import Crawl
from crawler.errors import UserError
from crawler.urls import identity_of_resolved, resolve, shown

_ROLE = "(?:link|page|url|node)?(?:{})(?:link|page|url|uri|node|id|address)*"
_SOURCE = re.compile(_ROLE.format("source|src|from|origin|referr?er|referring|parent|linking"))
_TARGET = re.compile(_ROLE.format("target|destination|dest|dst|to|child|linked"))
_HEAD_ROWS = 50
_NOT_LINKS = {"image", "css", "javascript", "font", "htmlcanonical", "htmlhreflang", "sitemaphreflang", "misc"}


def write(crawl: Crawl, path: Path) -> None:
    urls = [page.url for page in crawl.pages()]
    rows = ((urls[link.source], urls[link.target], link.text, link.region, link.rel) for link in crawl.links())
    # A site of one page has no link to name it in.
    write_csv(
        path, ("source", "target", "text", "region", "rel"), rows if len(urls) > 1 else [(urls[0], "", "", "", "")]
    )


@dataclass(frozen=True)
class _Columns:
    source: int
    target: int
    region: int | None = None
    kind: int | None = None
    header: list[str] | None = None
    doubtful: Row | None = None  # a first row that is taken for a link, but could be an unknown header


def read(path: Path) -> SiteGraph:
    columns, rows = _find_columns(path, (row for row in read_rows(path, _is_header) if not _is_comment(row)))
    builder = GraphBuilder()
    numbers: dict[str, int] = {}

    def page(label: str) -> int:
        if (number := numbers.get(label)) is None:
            url = resolve(label) if label[:4].lower() == "http" else None
            known = builder.size
            number = numbers[label] = builder.page(identity_of_resolved(url) if url else label)
            if url and number == known:
                builder.describe(number, {"url": shown(url)})
        return number

    for row in rows:
        source, target = row.cell(columns.source), row.cell(columns.target)
        kind = column_key(row.cell(columns.kind)) if columns.kind is not None else ""
        if row.cells == columns.header or kind in _NOT_LINKS:
            continue
        if not source and target:
            raise UserError(f"{path}, line {row.line}: the link to {target[:60]} has no source.")
        if source and target:
            region = None if columns.region is None else row.cell(columns.region)
            builder.link(page(source), page(target), region, both_ways=kind in ("undirected", "mutual"))
        elif source and (columns.header is None or len(row.cells) > columns.target) and " " not in source:
            page(source)
        elif source:
            raise UserError(f"{path}, line {row.line}: expected a source and a target, found only {source[:60]}.")
    graph = builder.build()
    if columns.doubtful and _first_link_stands_apart(graph):
        raise _ambiguous(path, columns.doubtful)
    return graph


def _first_link_stands_apart(graph: SiteGraph) -> bool:
    """Among links that otherwise meet, two words that never come again are as likely to be a header."""
    ends = graph.links.sum(0) + graph.links.sum(1)
    return bool(ends[:2].tolist() == [1, 1] and graph.links[0, 1] and ends.max() > 1)


def _is_header(keys: list[str]) -> bool:
    return any(map(_SOURCE.fullmatch, keys)) and any(map(_TARGET.fullmatch, keys))


def _is_comment(row: Row) -> bool:
    return row.cells[0][:2] in ("# ", "% ") or (row.cells[0][:1] == "#" and len(row.cells) == 1)


def _find_columns(path: Path, rows: Iterator[Row]) -> tuple[_Columns, Iterator[Row]]:
    head = list(islice(rows, _HEAD_ROWS))
    for place, row in enumerate(head):
        keys = [column_key(cell) for cell in row.cells]
        sources = [index for index, key in enumerate(keys) if _SOURCE.fullmatch(key)]
        targets = [index for index, key in enumerate(keys) if _TARGET.fullmatch(key)]
        if len(targets) > 1 and "target" in keys and "destination" in keys:
            targets.remove(keys.index("target"))  # Screaming Frog's Target is the link's target attribute.
        if sources and targets:
            if len(sources) > 1 or len(targets) > 1:
                raise _ambiguous(path, row)
            region = next((keys.index(key) for key in ("region", "linkposition", "position") if key in keys), None)
            kind = keys.index("type") if "type" in keys else None
            return _Columns(sources[0], targets[0], region, kind, row.cells), chain(head[place + 1 :], rows)
    wide = [row for row in head if sum(map(bool, row.cells)) > 1]
    if not wide:
        raise UserError(f"{path} holds no links: expected a source and a target on each row.")
    filled = [index for index, cell in enumerate(wide[0].cells) if cell]
    rest = [row for row in head if row.line >= wide[0].line]
    first, later = [wide[0].cell(index) for index in filled], [row.cell(index) for row in wide[1:] for index in filled]
    weights = all(_shape(row.cell(index)) == "number" for row in wide for index in filled[2:])
    # An unknown header gives itself away when the rows below it are all URLs, or all numbers.
    is_header = bool(later) and not {*map(_shape, first)} & {*map(_shape, later)}
    if is_header or not weights:
        raise _ambiguous(path, wide[0])
    doubtful = wide[0] if {*map(_shape, first)} == {"word"} else None
    return _Columns(filled[0], filled[1], doubtful=doubtful), chain(rest, rows)


def _shape(cell: str) -> str:
    if re.fullmatch(r"[-+]?[\d.,]*", cell):
        return "number"
    return "url" if cell.startswith(("http://", "https://", "/")) else "word"


def _ambiguous(path: Path, row: Row) -> UserError:
    return UserError(
        f"{path}: cannot tell which columns hold each link's two ends. Line {row.line} has: {listed(row.cells)}. "
        "Name one column source and one target."
    )
