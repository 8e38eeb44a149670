"""Whether what the treatments add, rename and hide takes effect on the live sites."""

import asyncio
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, zip_longest

from analysis.words import counted
from crawler.errors import UserError
from crawler.web.urls import resolve_page
from studysite.browsing.policy import Rules
from studysite.design.treatments import AddedLink, Treatment
from studysite.preflight.answers import answer_pages
from studysite.preflight.change_verdict import ChangeVerdict
from studysite.preflight.findings import Finding
from studysite.preflight.loading import delay_for, fetch_pages
from studysite.preflight.rules import rules_under
from studysite.studies.models import Study
from studysite.studies.pages import SitePages, site_pages

_MAX_PAGES = 30  # besides the home page, and one for each renamed link
_MAX_ADDED = 20


def _ways_to(urls: list[str], known: SitePages) -> list[list[str]]:
    """For each of these pages that the crawl has, the pages on a shortest way there, from the last backwards."""
    if known.crawl is None:
        return []
    found = filter(None, map(known.find, urls))
    return [[step.url for step in reversed(known.crawl.path_from_home(page)) if step != page] for page in found]


def _pages_to_load(name: str, rules: Rules, known: SitePages) -> list[str]:
    """A page that links to each renamed page, and then those that participants are meant to pass."""
    targets = [link.target for link in rules.changes.renames]
    answers = answer_pages(rules.design.tasks[name].values())
    linking = [way[0] for way in _ways_to(targets, known) if way]
    on_the_way = filter(None, chain.from_iterable(zip_longest(*_ways_to([*answers, *targets], known))))
    others = list(dict.fromkeys([*answers, *on_the_way]))[:_MAX_PAGES]
    # An answer keeps the spelling that its key has.
    by_page = {known.page_of(url): url for url in [rules.site.home, *linking, *others, *answers[:_MAX_PAGES]]}
    return [url for url in by_page.values() if url in rules.site.scope]


def _check_changes(name: str, treatment: str, rules: Rules, known: SitePages) -> Iterator[Finding]:
    # Imported here, since Playwright takes long to load.
    from studysite.preflight.browser.changed_pages import load_both_ways

    unknown = f"It is not known whether the changes of the treatment {treatment} take effect."
    try:
        pages = asyncio.run(load_both_ways(rules, _pages_to_load(name, rules, known), delay_for(known)))
    except UserError as error:
        yield Finding("fault", name, f"{unknown} {error}")
        return
    loaded = [page for page in pages if not (page.before.problem or page.before.is_file)]
    for page in loaded:
        if page.after.problem:
            yield Finding("fault", name, f"In the treatment {treatment}, {page.url} fails: {page.after.problem}.")
    verdict = ChangeVerdict(name, treatment, known, [page for page in loaded if not page.after.problem])
    if not verdict.pages:
        yield Finding("fault", name, f"{unknown} No page loads in a browser.")
        return
    for link in rules.changes.renames:
        yield from verdict.on_rename(link, rules.changes.renames)
    for selector in rules.changes.hidden:
        yield from verdict.on_hiding(selector)
    yield from verdict.on_answers(rules.design.tasks[name].values())


def _problems_at(urls: list[str], rules: Rules, delay: float) -> dict[str, str]:
    unaltered = Treatment(browse=rules.treatment.browse, search=rules.treatment.search)
    loaded = asyncio.run(fetch_pages(replace(rules, treatment=unaltered), urls, delay))
    return {url: page.problem for url, page in loaded.items() if page.problem}


def _check_added(name: str, treatment: str, rules: Rules, links: list[AddedLink], delay: float) -> Iterator[Finding]:
    weightiest = sorted(links, key=lambda link: -link.weight)[:_MAX_ADDED]
    ends = [resolve_page(end, rules.site.home) for link in weightiest for end in (link.source, link.target) if end]
    problems = _problems_at(list(dict.fromkeys(filter(None, ends))), rules, delay)
    for url, problem in problems.items():
        message = f"The treatment {treatment} adds a link on or to {url}, which does not load: {problem}."
        yield Finding("fault", name, message)
    if not problems:
        checked = counted(len(weightiest), "added link")
        yield Finding("ok", name, f"In the treatment {treatment}, the pages of {checked} load.")


def check_alterations(study: Study) -> Iterator[Finding]:
    """Yield findings on each treatment that alters a site. Renames and hidden elements are looked at in a browser."""
    design = study.design
    for name, site in design.websites.items():
        with site_pages(site) as known:
            for treatment, arm in design.treatments.items():
                rules = rules_under(study, name, arm)
                if arm.add and (links := [link for link in arm.add.links if link.site == name]):
                    yield from _check_added(name, treatment, rules, links, delay_for(known))
                if rules.changes:
                    yield from _check_changes(name, treatment, rules, known)
