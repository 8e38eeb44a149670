"""From whatever holds a graph to its structure."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.graph.figures import Structure
from analysis.graph.measures import FROM_GRAPH, TAIL_BREAK, Subject
from analysis.graph.sources import load_graph, named_crawl
from analysis.graph.stored import LinkSet, MeasureStore
from analysis.progress import Progress, no_progress
from crawler.coverage import omissions
from crawler.crawl import Crawl

_LINK_SETS: tuple[LinkSet, ...] = ("all", "content")


def structure(
    source: Any, home: Any = None, tail_break: int = TAIL_BREAK, on_progress: Progress = no_progress
) -> Structure:
    """Return the structure of a crawl or its name, a graph file, a NetworkX graph, a sparse matrix or a SiteGraph.

    `home` is a page's label; a matrix's pages are labelled by their rows, from 0. It defaults to the first page.
    The source is read now, and each measure is computed when it is first asked for. That is when `on_progress` is
    called, with the pages that the search for all distances has done and their total.

    >>> import networkx as nx
    >>> found = structure(nx.path_graph(4, nx.DiGraph))
    >>> found.measure("depths").pages["depth"].tolist()
    [0, 1, 2, 3]
    >>> found.summary[["diameter", "reachable_pairs", "stratum"]]
       diameter  reachable_pairs  stratum
    0         3              0.5      1.0
    """
    if crawl := named_crawl(source):
        with crawl:
            return _of_crawl(crawl, home, tail_break, on_progress)
    if isinstance(source, Crawl):
        return _of_crawl(source, home, tail_break, on_progress)
    graph = load_graph(source, home)
    content = None
    if graph.content_links is not None:
        content = Structure(Subject(graph, graph.content_links, tail_break, on_progress))
    return Structure(Subject(graph, graph.links, tail_break, on_progress), content)


def _of_crawl(crawl: Crawl, home: Any, tail_break: int, on_progress: Progress) -> Structure:
    """All that the result will need is read here, since the caller may close the crawl before asking for a measure."""
    summary = crawl.require_graph()
    if home is not None or tail_break != TAIL_BREAK:
        # Only what was measured with the usual settings is stored.
        subjects = _subjects(crawl, home, tail_break, on_progress)
        return Structure(subjects["all"], Structure(subjects["content"]), summary)

    stores = {links: MeasureStore.beside(crawl, links) for links in _LINK_SETS}
    known = {links: store.load() for links, store in stores.items()}
    subjects = {}
    if any(FROM_GRAPH.keys() - measured.keys() for measured in known.values()):
        subjects = _subjects(crawl, home, tail_break, on_progress)
    content = Structure(subjects.get("content"), store=stores["content"], known=known["content"])
    return Structure(subjects.get("all"), content, summary, stores["all"], known["all"])


def _subjects(crawl: Crawl, home: Any, tail_break: int, on_progress: Progress) -> dict[LinkSet, Subject]:
    graph = load_graph(crawl, home)
    unfetched = _count_unfetched_links(crawl, len(graph))
    return {
        "all": Subject(graph, graph.links, tail_break, on_progress, unfetched["all"]),
        "content": Subject(graph, graph.content_links, tail_break, on_progress, unfetched["content"]),
    }


def _count_unfetched_links(crawl: Crawl, pages: int) -> dict[LinkSet, NDArray[np.int64]]:
    counts = {links: np.zeros(pages, np.int64) for links in _LINK_SETS}
    if omissions(crawl.require_graph()):
        for link in crawl.unfetched_links():
            counts["all"][link.source] += 1
            if link.region == "content":
                counts["content"][link.source] += 1
    return counts
