"""Graph files. They are streamed, since NetworkX's readers and writers hold several copies of a large site."""

from pathlib import Path

from analysis import tables
from analysis.graph.formats import linklist, pajek, xmlgraphs
from analysis.graph.sitegraph import SiteGraph
from crawler.crawl import Crawl
from crawler.errors import UserError

WRITERS = {
    ".net": pajek.write,
    ".graphml": xmlgraphs.write_graphml,
    ".gexf": xmlgraphs.write_gexf,
    ".csv": linklist.write,
}
_READERS = {
    ".net": pajek.read,
    ".paj": pajek.read,
    ".graphml": xmlgraphs.read,
    ".gexf": xmlgraphs.read,
    ".xml": xmlgraphs.read,
}


def read_graph(path: Path) -> SiteGraph:
    tables.check_size(path)
    return _READERS.get(path.suffix.lower(), linklist.read)(path)


def write_graph(crawl: Crawl, path: Path) -> None:
    writer = WRITERS.get(path.suffix.lower())
    if writer is None:
        raise UserError(f"{path.name} must end in one of {', '.join(WRITERS)}.")
    crawl.require_graph()
    writer(crawl, path)
