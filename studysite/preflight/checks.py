"""The checks of a study against its live sites."""

import asyncio
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from analysis.words import counted
from studysite.browsing.policy import Rules
from studysite.design.schema import Design
from studysite.design.treatments import Treatment
from studysite.preflight.answers import AnswerCheck, answer_pages
from studysite.preflight.fetched import Fetched
from studysite.preflight.fetching import through_proxy
from studysite.preflight.findings import Finding
from studysite.preflight.loading import USUAL_DELAY, delay_for, fetch_pages, load_failures
from studysite.preflight.reachability import check_reachable
from studysite.preflight.rules import strictest_rules
from studysite.preflight.search_rules import check_search, surroundings, unusable_rules
from studysite.preflight.texts import keep_texts, texts_of
from studysite.preflight.watching import watch_links
from studysite.questions.task import Task
from studysite.studies.models import Study
from studysite.studies.pages import SitePages, site_pages


@dataclass(frozen=True)
class _Visit:
    loaded: dict[str, Fetched]
    about_answers: list[Finding]


async def _visit(name: str, rules: Rules, urls: list[str], tasks: Iterable[Task], delay: float) -> _Visit:
    async with through_proxy(rules, delay) as fetcher:
        loaded = {url: await fetcher.get(url) for url in urls}
        about_answers = await AnswerCheck(name, rules.site, fetcher).run(tasks)
        return _Visit(loaded, about_answers)


async def _look_around(rules: Rules, pages: list[Fetched], delay: float) -> list[Fetched]:
    with_search = replace(rules, treatment=Treatment(browse=rules.treatment.browse))
    async with through_proxy(with_search, delay) as fetcher:
        return await surroundings(fetcher, rules, pages)


def _check_loading(name: str, loaded: dict[str, Fetched], answer_count: int) -> Iterator[Finding]:
    failures = load_failures(loaded)
    for failure in failures:
        yield Finding("fault", name, failure)
    if not failures:
        yield Finding("ok", name, f"The home page and {counted(answer_count, 'answer page')} load through the proxy.")


def _check_links(study: Study, name: str, rules: Rules, known: SitePages, delay: float) -> Iterator[Finding]:
    watched = watch_links(study, name, rules, known, delay)
    for sentence in watched.changes + watched.failures:
        yield Finding("note", name, sentence)
    if watched.pages:
        pages = counted(watched.pages, "page")
        yield Finding("ok", name, f"The links of {pages} on the way to the answers are watched.")


def _check_site(study: Study, name: str, known: SitePages) -> Iterator[Finding]:
    rules = strictest_rules(study, name)
    tasks = study.design.tasks[name].values()
    delay = 0 if rules.site.frozen else delay_for(known)
    yield from unusable_rules(name, rules.site.search)

    answers = []
    for url in answer_pages(tasks):
        if url in rules.site.scope:
            answers.append(url)
        else:
            yield Finding("fault", name, f"The answer page {url} is outside the site's domains.")

    visit = asyncio.run(_visit(name, rules, [rules.site.home, *answers], tasks, delay))
    yield from _check_loading(name, visit.loaded, len(answers))
    yield from visit.about_answers
    for task in tasks:
        if not task.pages:
            yield Finding("note", name, f"The question {task.id} names no answer page.")
    for change in keep_texts(study, texts_of(visit.loaded, answers), "a preflight"):
        yield Finding("note", name, change)
    yield from _check_links(study, name, rules, known, delay)
    if not rules.treatment.search:
        yield from check_reachable(name, rules, known, answers)

    pages = [page for page in visit.loaded.values() if not page.problem]
    if pages:
        around = asyncio.run(_look_around(rules, pages, delay))
        yield from check_search(name, rules, known.crawl, pages + around)


def _check_engine(design: Design, engine: str) -> Finding:
    any_site = next(iter(design.sites.values()))
    rules = Rules(design, any_site, Treatment(browse="web"))
    # Some engines challenge only once there is a query.
    with_query = f"{engine.partition('?')[0]}?q=weather"
    loaded = asyncio.run(fetch_pages(rules, [engine, with_query], USUAL_DELAY))
    problems = [page.problem for page in loaded.values() if page.problem]
    if problems:
        return Finding("fault", engine, f"This search engine does not load: {max(problems)}.")
    return Finding("ok", engine, "This search engine loads.")


def preflight(study: Study) -> Iterator[Finding]:
    """Check each of the study's sites, and its search engines if it uses them, and yield the findings as they come.

    This also stores the answer pages' text and the links on the way to them, so that a later check can tell changes.
    """
    design = study.design
    if not design.websites:
        yield Finding("ok", study.name, "The study has no website, so there is nothing to load.")
    for name, site in design.websites.items():
        with site_pages(site) as known:
            yield from _check_site(study, name, known)
    if any(treatment.browse == "web" for treatment in design.treatments.values()):
        for engine in design.search_engines:
            yield _check_engine(design, engine)
