"""Where each crawl stands, whether it runs here, on another worker or from the command line."""

from dataclasses import dataclass

from crawler.errors import UserError
from crawler.summary import Summary
from studysite.jobs.leases import find_job
from studysite.studies.shelf import all_crawl_names, open_crawl


@dataclass(frozen=True)
class CrawlState:
    """`status` is queued, running, stopped, interrupted, failed, incomplete or complete."""

    name: str
    url: str
    status: str
    pages: int = 0
    waiting: int = 0
    summary: Summary | None = None
    error: str = ""
    ended_at: str | None = None

    @property
    def is_active(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def has_graph(self) -> bool:
        return bool(self.summary and self.summary.pages)


def crawl_state(name: str) -> CrawlState:
    job = find_job("crawl", name)
    try:
        with open_crawl(name) as crawl:
            url, status, progress, summary = crawl.spec.url, crawl.status, crawl.progress, crawl.summary
            ended_at = crawl.ended_at
    except (UserError, OSError) as unreadable:
        return CrawlState(name, "", "failed", error=str(unreadable))
    if job and job.is_active:
        progress = job.progress or progress
        return CrawlState(name, url, job.state, progress["pages"], progress["waiting"])
    if summary is None:
        error = job.error if job and status != "running" else ""
        status = "failed" if error else "stopped" if status == "new" else status
        return CrawlState(name, url, status, progress["pages"], progress["waiting"], error=error)
    if status == "finished":
        status = "complete" if summary.complete else "incomplete" if summary.pages else "failed"
    return CrawlState(name, url, status, summary.pages, summary=summary, ended_at=ended_at)


def crawl_states() -> list[CrawlState]:
    return list(map(crawl_state, all_crawl_names()))
