"""A crawl as the console names and opens it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from crawler.crawl import Crawl
from crawler.errors import UserError
from studysite.console.crawl_forms import in_form_words
from studysite.crawls.storage import open_crawl
from studysite.jobs.overview import CrawlState
from studysite.jobs.survey_names import labelled_states


def state_of(name: str) -> CrawlState:
    """Return where a crawl stands, under its site's name if it belongs to a survey."""
    return labelled_states([name])[0]


@contextmanager
def open_graph(name: str) -> Iterator[Crawl]:
    """Open a crawl. Raise UserError, in the console's words, unless it has ended with some pages."""
    try:
        with open_crawl(name) as crawl:
            crawl.require_graph()
            yield crawl
    except UserError as error:
        raise UserError(in_form_words(str(error))) from error


def file_stem(*crawls: CrawlState) -> str:
    """Return how a download's name begins. It marks a partial crawl, since the file travels without its page."""
    names = []
    for crawl in crawls:
        mark = "-partial" if crawl.omissions else ""
        names.append(crawl.name + mark)
    return "-to-".join(names)


def headings(crawls: Sequence[CrawlState]) -> list[str]:
    """Return a different heading for each crawl, with a mark on the partial ones."""
    labels = [crawl.label for crawl in crawls]
    found = []
    for crawl in crawls:
        heading = crawl.label if labels.count(crawl.label) == 1 else crawl.name
        if crawl.omissions:
            heading += " (partial)"
        found.append(heading)
    return found
