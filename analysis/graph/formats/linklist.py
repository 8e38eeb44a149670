"""Tables with one link a row: navlab's own CSV, another crawler's export, or a bare list of pairs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from analysis.graph.formats.builder import GraphBuilder
from analysis.graph.formats.crawled import CRAWLER_KINDS, OTHER_KINDS, PLAIN_LINK_KINDS, CrawlerExport, rows_left_out
from analysis.graph.formats.linklist_layout import (
    Columns,
    ambiguous_error,
    is_header,
    is_one_page,
    named_columns,
    rows_below_header,
    rows_without_header,
    split_between_addresses,
    unnamed_columns,
    unsplit_error,
    without_title,
)
from analysis.graph.sitegraph import SiteGraph
from analysis.tables import MAX_ROWS_ABOVE_HEADER, Row, column_key, listed, read_rows
from analysis.tables.safecsv import write_csv
from crawler.crawl import Crawl
from crawler.errors import UserError
from crawler.web.urls import identity_of_resolved, resolve, resolve_page, shown

_RELATIVE = ("/", "./", "../")
_kind = lru_cache(maxsize=256)(column_key)


def write(crawl: Crawl, path: Path) -> None:
    """Write a crawl's links as CSV, one to a row."""
    header = ("source", "target", "text", "region", "rel")
    urls = [page.url for page in crawl.pages()]
    if len(urls) > 1:
        rows = ((urls[link.source], urls[link.target], link.text, link.region, link.rel) for link in crawl.links())
        write_csv(path, header, rows)
    else:
        # A site of one page has no link to name it in.
        write_csv(path, header, [(urls[0], "", "", "", "")])


def read(path: Path) -> SiteGraph:
    """Return the graph in a table of links. Raises UserError where a row or a column could be read in two ways."""
    comments: dict[str, int] = {}
    graph = _read_rows(path, _without_comments(read_rows(path, is_header), comments))
    for label in graph.labels:
        if label and label in comments:
            line = comments[label]
            raise UserError(f"{path}, line {line} reads as a comment, but {label[:60]} is a page. Rename it.")
    return graph


def _without_comments(rows: Iterable[Row], comments: dict[str, int]) -> Iterator[Row]:
    """Adds to `comments` the first cell and the line of each comment that could be a link."""
    for row in rows:
        if not _is_comment(row):
            yield row
        elif row.cell(1):
            comments.setdefault(row.cells[0], row.line)


def _read_rows(path: Path, rows: Iterator[Row]) -> SiteGraph:
    head = list(islice(rows, MAX_ROWS_ABOVE_HEADER))
    for place, row in enumerate(head):
        if columns := named_columns(path, row):
            below = head[place + 1 :]
            columns = replace(columns, has_crawler_kinds=_has_crawler_kinds(path, columns, below))
            links = _with_full_addresses(columns, below, rows_below_header(path, columns, chain(below, rows)))
            if _is_crawler_export(columns, below):
                return _read_export(path, columns, links)
            return _read_links(path, columns, links)
    head = [split_between_addresses(row) for row in head]
    columns = unnamed_columns(path, head)
    head = without_title(head)
    links = _with_full_addresses(columns, head, rows_without_header(path, columns, chain(head, rows)))
    return _read_links(path, columns, links)


def _with_full_addresses(columns: Columns, head: list[Row], rows: Iterable[Row]) -> Iterator[Row]:
    """Among sources that are web addresses, `/a` is one too: on the host that linked to it, or else the first."""
    base = next(filter(None, (resolve(row.cell(columns.source)) for row in head)), None)
    full: dict[str, str] = {}
    for row in rows:
        source = row.cells[columns.source]
        target = row.cells[columns.target]
        if base and (source.startswith("/") or target.startswith(_RELATIVE)):
            cells = list(row.cells)
            if source.startswith("/") and (target or is_one_page(source)):
                cells[columns.source] = full.get(source) or resolve_page(source, base) or source
            if target.startswith(_RELATIVE):
                full[target] = resolve_page(target, cells[columns.source]) or target
                cells[columns.target] = full[target]
            row = row._replace(cells=cells)
        yield row


def _read_links(path: Path, columns: Columns, rows: Iterable[Row]) -> SiteGraph:
    left_out: Counter[str] = Counter()
    builder = GraphBuilder()
    numbers: dict[str, int] = {}

    def page(label: str) -> int:
        number = numbers.get(label)
        if number is None:
            number = _add_page(builder, label)
            numbers[label] = number
        return number

    for row in rows:
        source = row.cells[columns.source]
        target = row.cells[columns.target]
        kind = _kind(row.cell(columns.kind))
        if columns.has_crawler_kinds and kind in OTHER_KINDS:
            left_out[kind] += 1
            continue
        if not source and target:
            raise UserError(f"{path}, line {row.line}: the link to {target[:60]} has no source.")
        if target:
            region = row.cell(columns.region)
            builder.link(page(source), page(target), region, both_ways=kind in ("undirected", "mutual"))
        elif source and is_one_page(source):
            page(source)
        elif source:
            raise unsplit_error(path, row)
    graph = builder.build()
    if columns.doubtful and _first_link_stands_apart(graph):
        raise ambiguous_error(path, columns.doubtful)
    if left_out:
        return replace(graph, remarks=[f"Left out of the graph: {rows_left_out(left_out)}."])
    return graph


def _add_page(builder: GraphBuilder, label: str) -> int:
    """Two spellings of one web address are one page, which is labelled with the first."""
    url = resolve_page(label) if label[:4].lower() == "http" else None
    if not url:
        return builder.page(label)
    next_number = builder.size
    number = builder.page(identity_of_resolved(url))
    if number == next_number:
        builder.describe(number, {"url": shown(url)})
    return number


def _has_crawler_kinds(path: Path, columns: Columns, head: list[Row]) -> bool:
    """Whether the types are a crawler's. An export that was sorted may begin with nothing but images."""
    place = columns.kind
    if place is None or all(_kind(row.cell(place)) in PLAIN_LINK_KINDS for row in head):
        return False
    return any(_kind(row.cell(place)) in CRAWLER_KINDS for row in chain(head, read_rows(path, is_header)))


def _is_crawler_export(columns: Columns, rows: list[Row]) -> bool:
    has_signs = columns.status is not None or columns.has_crawler_kinds
    return has_signs and any(resolve(row.cell(columns.source)) for row in rows)


def _read_export(path: Path, columns: Columns, rows: Iterable[Row]) -> SiteGraph:
    export = CrawlerExport(columns.status is not None, columns.has_crawler_kinds)
    for row in rows:
        kind = _kind(row.cell(columns.kind))
        status = _status(row.cell(columns.status))
        region = row.cell(columns.region)
        source = row.cells[columns.source]
        target = row.cells[columns.target]
        if target and "://" not in source:
            raise UserError(f"{path}, line {row.line}: the source of the link to {target[:60]} is not a web address.")
        if source and not target and not is_one_page(source):
            raise unsplit_error(path, row)
        export.add(source, target, kind, status, region)
    if not export.has_links:
        raise UserError(
            f"{path} holds no link of the type Hyperlink, only: {listed(export.other_kinds)}. "
            "Export all inlinks or all outlinks, with the crawler's language set to English."
        )
    return export.graph()


@lru_cache(maxsize=256)
def _status(cell: str) -> int | None:
    digits = re.match(r"\d{1,3}", cell)
    return int(digits[0]) if digits else None


def _first_link_stands_apart(graph: SiteGraph) -> bool:
    """Among links that otherwise meet, two words that never come again are as likely to be a header."""
    ends = graph.links.sum(0) + graph.links.sum(1)
    return bool(ends[:2].tolist() == [1, 1] and graph.links[0, 1] and ends.max() > 1)


def _is_comment(row: Row) -> bool:
    first = row.cells[0]
    return first.startswith(("# ", "% ")) or (first.startswith("#") and len(row.cells) == 1)
