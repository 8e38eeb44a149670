"""Crawls that other machines have made."""

from collections.abc import Container

from studysite.crawls.storage import all_crawl_names, fetch_crawl, fetch_with_snapshot


def fetch_crawls(names: Container[str | None]) -> None:
    """Copy these crawls from the shared storage to this machine. A name that is no crawl's is ignored."""
    for name in all_crawl_names():
        if name in names:
            fetch_crawl(name)


def fetch_snapshot(name: str) -> None:
    """Copy the crawl of this name, if there is one, from the shared storage to this machine, with its snapshot."""
    if name in all_crawl_names():
        fetch_with_snapshot(name)
