"""A graph inside an export: a table of pages, and their links by number in Pajek's format."""

import re
from pathlib import Path

import numpy as np

from analysis.graph.sitegraph import SiteGraph
from analysis.safecsv import write_csv
from analysis.tables import read_columns, read_text
from crawler.errors import UserError
from crawler.home import NAME_PATTERN

_COLUMNS = ("number", "page", "title", "document")


def write_packed(graph: SiteGraph, folder: Path, name: str) -> None:
    folder.mkdir(exist_ok=True)
    documents = [False] * len(graph) if graph.is_document is None else graph.is_document.tolist()
    rows = zip(range(1, len(graph) + 1), graph.labels, graph.titles or [""] * len(graph), documents, strict=True)
    write_csv(folder / f"{name}-pages.csv", _COLUMNS, rows)
    links = graph.links.tocoo()
    with (folder / f"{name}.net").open("w", encoding="ascii") as file:
        file.write(f"*Vertices {len(graph)}\n*Arcs\n")
        file.writelines(map("{} {}\n".format, (links.row + 1).tolist(), (links.col + 1).tolist()))


def read_packed(folder: Path, name: str) -> SiteGraph:
    if not re.fullmatch(NAME_PATTERN, name):
        raise UserError(f"{name!r} cannot name a site.")
    rows = [row.cells for row in read_columns(folder / f"{name}-pages.csv", _COLUMNS)]
    try:
        rows.sort(key=lambda cells: int(cells[0]))
        head, _, arcs = read_text(folder / f"{name}.net").partition("*Arcs")
        ends = np.fromstring(arcs.strip(), np.int32, sep=" ").reshape(-1, 2) - 1
        if int(head.split()[-1]) != len(rows):
            raise ValueError("its two files disagree about the number of pages")
        return SiteGraph.from_links(
            [cells[1] for cells in rows],
            ends[:, 0],
            ends[:, 1],
            titles=[cells[2] for cells in rows],
            is_document=[cells[3].lower() == "true" for cells in rows],
        )
    except (ValueError, IndexError) as error:
        raise UserError(f"The graph of {name} in {folder} is damaged: {error}.") from error
