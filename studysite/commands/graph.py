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


def run(options: Namespace) -> None:
    with Crawl.named(options.crawl) as crawl:
        write_graph(crawl, options.output)
        summary = crawl.require_graph()
    say(f"Wrote {summary.pages:,} pages and {summary.links:,} links to {options.output}.")
    for gap in summary.gaps:
        note(f"The crawl may have missed pages: {gap.message}")
