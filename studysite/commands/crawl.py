"""`navlab crawl`: capture a site's link graph."""

import sys
from argparse import Namespace
from dataclasses import fields, replace
from typing import Any

from crawler import store
from crawler.collector import importing_engine
from crawler.crawl import Crawl, delete_crawl
from crawler.errors import UserError
from crawler.folders import crawl_path, data_folder
from crawler.patches.imports import unused_modules_postponed
from crawler.spec import CrawlSpec, parse_start
from crawler.web.urls import identity
from studysite.runtime.terminal import note, progress


def run(options: Namespace) -> None:
    """Start or resume the crawl, and describe what it found. Exits with 130 if it was stopped."""
    url, credentials = parse_start(options.url)
    given = _given_limits(options)
    given["url"] = url
    spec = CrawlSpec(**given)
    spec.check_exclusions()
    path = crawl_path(options.name)
    data_folder("crawls")
    # A crawl that was killed in its first moment left no file, and resuming it means starting it.
    if options.resume and path.exists():
        spec = _resumed(options.name, spec, set(given))
    else:
        store.create(path, spec, signs_in=bool(credentials))
    store.stop_file(path).unlink(missing_ok=True)

    # Scrapy is slow to import, so a mistake in the arguments is reported first.
    with importing_engine(), unused_modules_postponed():
        from crawler.engine.run import run as run_crawl
        from studysite.commands.crawl_findings import report

    with progress(f"Crawling {options.name}") as show:
        summary = run_crawl(path, spec, credentials, lambda pages, waiting, _: show(pages, pages + waiting))
    if summary.stop_reason == "no_home_page":
        delete_crawl(options.name)
        raise UserError(summary.gaps[0].message)
    report(options.name, summary, options.json)
    if summary.stop_reason == "stopped":
        note("Stopped. Run the same command with --resume to go on.")
        sys.exit(130)


def _given_limits(options: Namespace) -> dict[str, Any]:
    """Return the fields of a CrawlSpec that the command line sets."""
    given = {}
    for field in fields(CrawlSpec):
        value = getattr(options, field.name)
        if value is not None:
            given[field.name] = value
    return given


def _resumed(name: str, asked: CrawlSpec, given: set[str]) -> CrawlSpec:
    with Crawl.named(name) as crawl:
        stored = crawl.spec
    if identity(asked.url) != identity(stored.url):
        raise UserError(f"The crawl {name} starts at {stored.url}. Resume it with that URL, or choose another name.")
    changes = {option: getattr(asked, option) for option in given}
    changes |= {"url": stored.url, "domains": stored.domains + asked.domains}
    return replace(stored, **changes)
