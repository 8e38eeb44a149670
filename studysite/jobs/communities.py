"""Finding communities in the background."""

from collections.abc import Mapping
from typing import Any

from analysis.communities import Communities, communities
from analysis.communities.charts import pictures
from analysis.communities.wording import Listing, listings, plain_words
from analysis.graph import load_graph
from studysite.crawls.storage import open_crawl
from studysite.jobs import kinds, uploads
from studysite.jobs.leases import Lease
from studysite.jobs.results import Output
from studysite.jobs.sheets import sheet
from studysite.jobs.survey_names import labelled_states
from studysite.jobs.tables import store_tables

_LISTED = 20


def of_crawls(lease: Lease, subject: kinds.SiteCommunities) -> Output:
    """Find the communities of a site's crawls. The stamp is when each ended, and the file holds the tables."""
    graphs = []
    ended = []
    for name in subject.crawls:
        with open_crawl(name) as crawl:
            graphs.append(load_graph(crawl))
            ended.append(crawl.ended_at)
    found = communities(*graphs, names=[state.label for state in labelled_states(subject.crawls)])
    file = store_tables(found.tables(), f"graphs/{subject.crawl}")
    return Output(_for_page(found, graphs[-1].numbers), ended, file)


def of_upload(lease: Lease, subject: kinds.UploadedCommunities) -> Output:
    """Find the communities in an uploaded file of timed links. The output's file holds the tables."""
    settings = {name: lease.job.arguments[name] for name in ("window", "decay", "threshold")}
    with uploads.uploaded_file(lease) as path:
        found = communities(path, **settings)
    return Output(_for_page(found, {}), file=store_tables(found.tables(), uploads.FOLDER))


def _for_page(found: Communities, pages: Mapping[str, int]) -> dict[str, Any]:
    """`pages` gives the number of each address that the console has a page about."""
    return {
        "words": [*plain_words(found), *found.remarks],
        "pictures": [picture._asdict() for picture in pictures(found)],
        "listings": [_table_for_page(listing, pages) for listing in listings(found, _LISTED)],
        "tables": list(found.tables()),
    }


def _table_for_page(listing: Listing, pages: Mapping[str, int]) -> dict[str, Any]:
    shown = sheet(
        listing.header, listing.numeric, listing.rows, lambda row, column: pages.get(listing.rows[row][column])
    )
    about = {"table": listing.table, "title": listing.title, "meaning": listing.meaning, "total": listing.total}
    return about | {"sheet": shown}
