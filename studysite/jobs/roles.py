"""Finding roles in the background."""

from typing import Any

from analysis.report import role_charts as charts
from analysis.roles import Roles, roles
from analysis.roles.wording import Listing, listings, plain_words, rule_words
from studysite.crawls.storage import open_crawl
from studysite.jobs import uploads
from studysite.jobs.kinds import ForumRoles, PageRoles
from studysite.jobs.leases import Lease
from studysite.jobs.results import Output
from studysite.jobs.sheets import sheet
from studysite.jobs.tables import store_tables


def of_crawl(lease: Lease, subject: PageRoles) -> Output:
    """Find the roles of a crawl's pages. The output holds what their page shows, and its file their tables."""
    with open_crawl(subject.crawl) as crawl:
        found = roles(crawl)
        return Output(_for_page(found), crawl.ended_at, store_tables(found.tables, f"graphs/{subject.crawl}"))


def of_upload(lease: Lease, subject: ForumRoles) -> Output:
    """Find the roles in an uploaded file, with the job's arguments `window` and `clusters`."""
    given = lease.job.arguments
    with uploads.uploaded_file(lease) as path:
        found = roles(path, given["window"], given["clusters"])
    return Output(_for_page(found), file=store_tables(found.tables, uploads.FOLDER))


def _for_page(found: Roles) -> dict[str, Any]:
    if found.is_site:
        chart_title = "Kinds of page in the largest sections"
        chart = charts.kinds_chart(found)
    else:
        chart_title = "Roles over time of the members with the highest PageRank"
        chart = charts.history_chart(found)
    return {
        "is_site": found.is_site,
        "words": plain_words(found),
        "chart_title": chart_title,
        "chart": chart,
        "centres": charts.centres_chart(found),
        "listings": [_table_for_page(listing) for listing in listings(found)],
        "rule": rule_words(found),
        "curve": charts.hartigan_chart(found),
    }


def _table_for_page(listing: Listing) -> dict[str, Any]:
    def page_at(row: int, column: int) -> int | None:
        return listing.pages[row] if listing.pages and column == 0 else None

    shown = sheet(listing.header, listing.header[listing.words :], listing.rows, page_at)
    return {"title": listing.title, "note": listing.note, "sheet": shown}
