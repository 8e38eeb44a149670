"""Measuring a crawl in the background."""

from typing import Any

from django.conf import settings

from analysis.graph import compare_crawls, structure
from analysis.graph.figures import records
from studysite.jobs.leases import Lease
from studysite.studies.shelf import figures_file, open_crawl, upload

_LISTED = 100


def measure(lease: Lease) -> dict[str, Any]:
    with open_crawl(lease.job.subject) as crawl:
        result: dict[str, Any] = {"figures": structure(crawl).figures, "stamp": crawl.ended_at}
        if settings.SHARED_STORAGE:
            lease.keep_file(result := result | {"file": upload(figures_file(crawl.path), f"crawls/{crawl.name}")})
    return result


def compare(lease: Lease) -> dict[str, Any]:
    names = lease.job.subject.split("/")
    with open_crawl(names[0]) as before, open_crawl(names[1]) as after:
        change = compare_crawls(before, after)
        return {
            "stamp": [before.ended_at, after.ended_at],
            "figures": records(change.figures),
            "lists": [(name, len(table), records(table.head(_LISTED))) for name, table in change.lists().items()],
            "coverage_bias": change.coverage_bias and vars(change.coverage_bias),
        }
