"""Screenshots of a study's pages. Each is taken once and kept, so that it outlives the site and needs no browser."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django.utils import timezone

from analysis.cell import Cell
from analysis.screenshots import LinkBox, PageKey, Screenshot
from crawler import environment
from crawler.web.browser.programs import NoBrowser, find_chromium
from crawler.web.urls import resolve_page, split
from studysite.browsing.site_rules import site_rules
from studysite.design.schema import Design
from studysite.design.treatments import Treatment
from studysite.studies.models import Study
from studysite.studies.models.watching import PageScreenshot
from studysite.studies.pages import SitePages, site_pages
from studysite.studies.site_passwords import sign_ins

if TYPE_CHECKING:
    from studysite.preflight.browser.screenshots import Pictured

_RETRY_AFTER = timedelta(hours=1)
_PLAIN = Treatment(browse="site")


def _treatment(design: Design, name: str) -> Treatment:
    return design.treatments.get(name, _PLAIN)


def _digest(design: Design, cohort: str, key: PageKey) -> str:
    """A pilot's picture must not stand for the real study's site, nor one of an earlier design for today's."""
    site = design.sites[key.site]
    arm = _treatment(design, key.treatment).model_dump_json(include={"add", "change"}, exclude_defaults=True)
    facts = (str(cohort), key.site, key.page, site.frozen and site.crawl, arm)
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def _rows(study: Study, cohort: str, keys: Iterable[PageKey]) -> dict[PageKey, PageScreenshot]:
    digests = {key: _digest(study.design, cohort, key) for key in keys if key.site in study.design.websites}
    rows = {row.key: row for row in study.screenshots.filter(key__in=digests.values())}
    return {key: rows[digest] for key, digest in digests.items() if digest in rows}


def stored_screenshots(study: Study, cohort: str, keys: Iterable[PageKey]) -> dict[PageKey, Screenshot]:
    """Return the screenshots that the cohort has of these pages."""
    return {
        key: Screenshot(bytes(row.image), [LinkBox(*link) for link in row.links], row.taken_at.date())
        for key, row in _rows(study, cohort, keys).items()
        if row.image
    }


def _is_public(url: str, pages: SitePages) -> bool:
    """An address that the crawl lacks may hold what a participant typed, or do something when it is opened."""
    if pages.crawl is None:
        return not split(url).query and "***" not in url
    page = pages.find(url)
    return page is not None and page.kind == "html"


def due_screenshots(study: Study, cohort: str, keys: Collection[PageKey]) -> list[PageKey]:
    """Return those of the pages that can be pictured here, and that have no screenshot and no recent failure."""
    if not environment.takes_screenshots():
        return []
    recently = timezone.now() - _RETRY_AFTER
    settled = {key for key, row in _rows(study, cohort, keys).items() if row.image or row.taken_at > recently}
    due = []
    for name, site in study.design.websites.items():
        own = [key for key in dict.fromkeys(keys) if key.site == name and key not in settled]
        own = [key for key in own if resolve_page(key.page) and key.page in site.scope]
        if own:
            with site_pages(site, study.digest_key) as pages:
                due += [key for key in own if _is_public(key.page, pages)]
    return due if due and find_chromium() else []


def _boxes(links: list[dict[str, Any]], pages: SitePages) -> list[LinkBox]:
    boxes = []
    for link in links:
        if url := resolve_page(link["url"]):
            boxes.append(LinkBox(pages.page_of(url), link["text"], *link["place"]))
    return boxes


def _shows(picture: "Pictured", page: str, pages: SitePages) -> bool:
    """An address may by now lead to another page, such as a form for signing in."""
    shown = resolve_page(picture.url)
    return shown is not None and pages.page_of(page) == pages.page_of(shown)


def _keep(study: Study, cohort: str, key: PageKey, picture: "Pictured | None") -> None:
    design = study.design
    digest = _digest(design, cohort, key)
    row, _ = study.screenshots.get_or_create(key=digest, defaults={"taken_at": timezone.now()})
    if row.image:
        return  # Another process was quicker.
    row.taken_at = timezone.now()
    if picture:
        with site_pages(design.sites[key.site], study.digest_key) as pages:
            pages.answer_pages(design.tasks[key.site].values())  # It settles how the answers are spelt.
            if _shows(picture, key.page, pages):
                row.links = _boxes(picture.links, pages)
                row.image = picture.image
    row.save()


def take_screenshots(study: Study, cohort: str, keys: Collection[PageKey]) -> None:
    """Picture and keep those of the pages that are due. What cannot be pictured is tried again an hour later."""
    due = due_screenshots(study, cohort, keys)
    if not due:
        return
    # Imported here, since Playwright is slow to load.
    from studysite.preflight.browser.screenshots import picture_pages

    design = study.design
    passwords = sign_ins(study.pk)
    urls = defaultdict(list)
    for key in due:
        urls[Cell(key.site, key.treatment)].append(key.page)
    rules = {
        cell: site_rules(design, cell.site, _treatment(design, cell.treatment), passwords.get(cell.site))
        for cell in urls
    }
    try:
        pictured = asyncio.run(picture_pages(rules, urls))
    except NoBrowser:
        pictured = {cell: {} for cell in urls}
    for key in due:
        _keep(study, cohort, key, pictured[Cell(key.site, key.treatment)].get(key.page))
