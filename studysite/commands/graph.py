import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from analysis.graph.formats import write_graph
from crawler.crawl import Crawl
from studysite.terminal import note, say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("crawl", metavar="CRAWL")
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, required=True, help=".net (Pajek), .graphml, .gexf or .csv"
    )


def fetch_shared(*names: str | None) -> None:
    """With shared storage, a crawl may be on another machine. Without it, no database is needed."""
    if os.environ.get("NAVLAB_STORAGE"):
        from studysite.database import open_database

        open_database()
        from studysite.studies.shelf import all_crawl_names, fetch_crawl

        for name in filter(names.__contains__, all_crawl_names()):
            fetch_crawl(name)


def run(options: Namespace) -> None:
    fetch_shared(options.crawl)
    with Crawl.named(options.crawl) as crawl:
        write_graph(crawl, options.output)
        summary = crawl.require_graph()
    say(f"Wrote {summary.pages:,} pages and {summary.links:,} links to {options.output}.")
    for gap in summary.gaps:
        note(f"The crawl may have missed pages: {gap.message}")
