"""Measuring a crawl in the background."""

from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage

from analysis.graph import structure
from studysite.jobs.leases import Lease
from studysite.studies.shelf import figures_file, open_crawl, upload


def measure(lease: Lease) -> dict[str, Any]:
    with open_crawl(lease.job.subject) as crawl:
        result: dict[str, Any] = {"figures": structure(crawl).figures, "of": crawl.ended_at}
        if settings.SHARED_STORAGE:
            result["file"] = upload(figures_file(crawl.path), f"crawls/{crawl.name}")
            unused = lease.job.result.get("file") if lease.write(result=result) else result["file"]
            if unused:
                default_storage.delete(unused)
    return result
