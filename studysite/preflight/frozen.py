"""What a frozen site's snapshot holds and lacks."""

import asyncio
from collections.abc import Iterator

from analysis.progress import Steps
from analysis.words import counted, noun
from crawler.crawl import Crawl
from crawler.errors import UserError
from crawler.snapshot.reading import Snapshot
from crawler.snapshot.wording import lack_sentences
from studysite.browsing.policy import Rules
from studysite.crawls.storage import fetch_with_snapshot
from studysite.preflight.browser.sight import BUILDING_BLOCKS, Sight
from studysite.preflight.findings import Finding
from studysite.preflight.rules import plain_rules
from studysite.preflight.ways import pages_on_the_way
from studysite.studies.kept import KeptResources, key_of
from studysite.studies.models import Study
from studysite.studies.pages import site_pages
from studysite.studies.site_search import searches_live

_MAX_ON_THE_WAY = 40
_MAX_OTHER_KINDS = 10


def _check_contents(name: str, crawl: Crawl) -> Iterator[Finding]:
    summary = crawl.require_graph()
    with Snapshot(crawl.path) as snapshot:
        snapshot.check_files()
        contents = snapshot.contents()
        lacks = snapshot.lacks()
    if contents is None:
        raise UserError(f"The crawl {crawl.name} has no snapshot. Crawl the site with --snapshot.")
    taken = f"{contents.first_taken:%Y-%m-%d}"
    yield Finding("ok", name, f"It is frozen as it was on {taken}, in {counted(contents.files, 'file')}.")
    if not summary.complete:
        yield Finding("note", name, "Its crawl is partial, and participants cannot open the pages that it missed.")
    for sentence in lack_sentences(lacks):
        yield Finding("note", name, sentence)


def _pages_to_load(study: Study, name: str, unrendered: dict[str, int]) -> list[str]:
    """Of the unrendered pages, those on the way to the answers, and then one of each other kind."""
    site = study.design.sites[name]
    with site_pages(site) as known:
        by_page = {known.page_of(url): url for url in unrendered}
        way = [known.page_of(site.home), *pages_on_the_way(site, study.design.tasks[name].values(), known)]
    on_the_way = [by_page[page] for page in dict.fromkeys(way) if page in by_page][:_MAX_ON_THE_WAY]
    covered = {unrendered[url] for url in on_the_way}
    others: dict[int, str] = {}
    for url, kind in unrendered.items():
        if kind not in covered:
            others.setdefault(kind, url)
    return on_the_way + list(others.values())[:_MAX_OTHER_KINDS]


def _lost_parts(sight: Sight, rules: Rules, not_kept: set[str]) -> list[str]:
    """The site's own scripts and data that a page asked for, and that neither the snapshot nor the site could give."""
    failed = [load.url for load in sight.loads if load.failure and load.kind in BUILDING_BLOCKS]
    return [url for url in failed if url in rules.site.scope and key_of(url) in not_kept]


def _check_scripts(
    study: Study, name: str, unrendered: dict[str, int], resources: KeptResources, step: Steps
) -> Iterator[Finding]:
    """Run the scripts that the crawl did not, so that the study keeps what they fetch."""
    # Imported here, since Playwright takes long to load.
    from studysite.preflight.browser.frozen_pages import load_frozen

    rules = plain_rules(study, name)
    urls = _pages_to_load(study, name, unrendered)
    try:
        with step(f"Running the scripts of {name}") as on_progress:
            sights = asyncio.run(load_frozen(rules, urls, on_progress))
    except UserError as error:
        yield Finding("note", name, f"It is not known whether its scripts need files that the snapshot lacks. {error}")
        return
    not_kept = set(map(key_of, resources.lacked().not_kept))
    for url, sight in sights.items():
        if lost := _lost_parts(sight, rules, not_kept):
            message = f"{url} needs {lost[0]}, which the snapshot lacks and the live site does not give."
            yield Finding("fault", name, message)
    loaded = [url for url, sight in sights.items() if not sight.problem]
    if loaded:
        yield Finding("ok", name, f"The scripts of {counted(len(loaded), 'page')} were run, to keep what they fetch.")
    if rest := len(unrendered) - len(loaded):
        message = f"The scripts of {counted(rest, 'page')} have not been run, and may still need the live site."
        yield Finding("note", name, f"{message} A crawl with --render always runs them all.")


def _check_kept(name: str, resources: KeptResources) -> Iterator[Finding]:
    kept, not_kept = resources.lacked()
    if kept:
        lacked = f"{counted(len(kept), 'resource')} that the snapshot lacked {noun(len(kept), 'was', 'were')}"
        yield Finding("note", name, f"{lacked} fetched once and kept, such as {kept[0]}.")
    if not_kept:
        lacked = f"{counted(len(not_kept), 'resource')} that the snapshot lacks"
        yield Finding("note", name, f"{lacked} could not be fetched and kept, such as {not_kept[0]}.")
    if not kept and not not_kept:
        yield Finding("ok", name, "So far, no page has asked for a resource that the snapshot lacks.")


def check_snapshots(study: Study, step: Steps) -> Iterator[Finding]:
    """Yield findings on each frozen site. Pages whose scripts its crawl did not run are loaded in a browser."""
    for name, site in study.design.sites.items():
        if not site.frozen or not site.crawl:
            continue
        try:
            with Crawl(fetch_with_snapshot(site.crawl)) as crawl:
                yield from _check_contents(name, crawl)
                if searches_live(study.design, site, crawl):
                    yield Finding("note", name, "A search that runs on its server needs the live site.")
                with Snapshot(crawl.path) as snapshot:
                    unrendered = snapshot.unrendered_pages()
        except UserError as error:
            yield Finding("fault", name, f"It cannot be frozen. {error}")
            continue
        resources = KeptResources(study.name, site.crawl)
        if unrendered:
            yield from _check_scripts(study, name, unrendered, resources, step)
        yield from _check_kept(name, resources)
