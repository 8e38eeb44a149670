"""`navlab import`: make a crawl from a WARC, a WACZ or a link list."""

import sys
from argparse import Namespace
from collections import Counter
from contextlib import closing
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import Any

from analysis.words import counted
from crawler import store
from crawler.collector import importing_engine
from crawler.errors import UserError
from crawler.folders import crawl_path, data_folder
from crawler.snapshot import archives, importing
from crawler.snapshot.reading import Snapshot
from crawler.snapshot.wacz import CARRIED_OPTIONS
from crawler.spec import MAX_PAGES, MAX_TRAP_FACTOR, CrawlSpec, parse_start
from crawler.summarise import end_crawl
from crawler.summary import Summary
from crawler.web.urls import route
from studysite.commands.crawl_findings import report
from studysite.commands.sources import fetch_shared
from studysite.runtime.scratch import scratch_folder
from studysite.runtime.terminal import note, progress

_NO_SITE_YET = "https://example.org/"
# A file has an end, so nothing in it need be cut off as a trap.
_UNLIMITED: dict[str, Any] = {"depth": MAX_PAGES, "trap_factor": MAX_TRAP_FACTOR}
_MAX_NAMED_HOSTS = 3


def run(options: Namespace) -> None:
    """Make the crawl, wholly or not at all, and describe what it holds."""
    path = crawl_path(options.name)
    fetch_shared(options.name)
    _refuse_taken(path)
    home = _typed_home(options.home) if options.home else None
    sizes = {name: getattr(options, name) for name in ("max_megabytes", "max_gigabytes") if getattr(options, name)}
    spec = CrawlSpec(home or _NO_SITE_YET, domains=tuple(options.domains or ()), **sizes)
    is_archive = archives.is_archive(options.file)
    with scratch_folder() as folder:
        draft = folder / options.name / path.name
        store.create(draft, spec)
        if is_archive:
            summary = _from_archive(options.file, draft, spec, home)
        else:
            summary = _from_link_list(options.file, draft, spec, home)
        data_folder("crawls")
        _refuse_taken(path)
        draft.parent.replace(path.parent)
    report(options.name, summary, options.json)


def _refuse_taken(path: Path) -> None:
    if path.exists():
        raise UserError(f"A crawl named {path.parent.name} exists. Choose another name.")


def _typed_home(typed: str) -> str:
    return parse_start(typed).url + route(typed)


def _from_archive(file: Path, draft: Path, spec: CrawlSpec, home: str | None) -> Summary:
    # Scrapy is slow to import, and a link list does not need it.
    with importing_engine():
        from crawler.engine.run import run as run_crawl

    described = archives.describe(file)
    limits = _carried_limits(described.options, spec)
    with progress(f"Reading {file.name}") as show:
        replies = count(1)
        larger = replace(spec, max_megabytes=max(spec.max_megabytes, limits.get("max_megabytes", 0)))
        left_out = importing.copy_archive(file, draft, larger, lambda: show(done := next(replies), done))
    with Snapshot(draft) as snapshot:
        home = home or described.home or importing.first_page(snapshot)
        if home is None:
            raise UserError(f"{file.name} holds no web page.")
        home = parse_start(home).url
        if snapshot.find(home) is None:
            raise UserError(f"The home page {home} is not in {file.name}. Name one that is, with --home.")
        domains = (*spec.domains, *limits.pop("domains", ()), *importing.hosts_on_the_way(snapshot, home))
        pages_by_host = importing.pages_by_host(snapshot)
    spec = replace(larger, url=home, domains=domains)
    with progress("Following its links") as show:
        within = replace(spec, delay=0, **limits)
        summary = run_crawl(draft, within, None, lambda pages, waiting, _: show(pages, pages + waiting), is_import=True)
    if summary.stop_reason == "stopped":
        sys.exit(130)
    if not summary.pages:
        raise UserError(summary.gaps[0].message)
    _mark_imported(draft, replace(spec, snapshot=True, exclude=within.exclude), file)
    for reason, replies_left_out in left_out.items():
        note(f"Left out as {reason}: {counted(replies_left_out, 'reply', 'replies')}.")
    _note_other_hosts(pages_by_host, spec)
    return summary


def _carried_limits(carried: Any, spec: CrawlSpec) -> dict[str, Any]:
    """Return the limits of the crawl that navlab made a WACZ from, so that its graph comes out the same."""
    if not isinstance(carried, dict):
        return dict(_UNLIMITED)
    limits = {name: carried[name] for name in CARRIED_OPTIONS if name in carried}
    try:
        replace(spec, **limits).check_exclusions()
    except (TypeError, AttributeError) as error:
        raise UserError("The archive's datapackage.json is damaged.") from error
    return limits


def _note_other_hosts(pages_by_host: Counter[str], spec: CrawlSpec) -> None:
    others = [(host, pages) for host, pages in pages_by_host.most_common() if f"http://{host}/" not in spec.scope]
    for host, pages in others[:_MAX_NAMED_HOSTS]:
        note(
            f"The archive also holds {counted(pages, 'page')} of {host}. If that is the same site, add: --domain {host}"
        )


def _from_link_list(file: Path, draft: Path, spec: CrawlSpec, home: str | None) -> Summary:
    # These load the numerical libraries, which an archive does not need.
    from analysis.graph.as_crawl import ListedSite
    from analysis.graph.formats import read_graph

    with progress(f"Reading {file.name}"):
        graph = read_graph(file)
        site = ListedSite(graph, file, home)
        spec = replace(spec, url=site.home, domains=(*spec.domains, *site.hosts))
        within = replace(spec, **_UNLIMITED)
        site.walk(draft, within)
        with closing(store.connect(draft)) as db:
            summary = end_crawl(db, within, stopped=False)
    _mark_imported(draft, spec, file)
    for remark in graph.remarks:
        note(remark)
    if unreached := len(site) - summary.pages - summary.outside:
        note(f"Left out, since no link leads there from {site.home}: {counted(unreached, 'page')}.")
    if summary.outside:
        note(f"Left out, on other hosts: {counted(summary.outside, 'page')}. --domain adds a host to the site.")
    return summary


def _mark_imported(draft: Path, spec: CrawlSpec, file: Path) -> None:
    """The crawl keeps the usual delay and limits, since a later crawl of the live site starts from its options."""
    with closing(store.connect(draft)) as db, db:
        store.put(db, spec=asdict(spec), imported_from=file.name)
