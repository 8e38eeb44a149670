"""What an export says about its study."""

import platform
from collections import defaultdict
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from django.db.models import Count

from analysis.graph import structure
from analysis.paths.ancestors import ancestors
from analysis.plan import (
    ExclusionPlan,
    HidePlan,
    ItemPlan,
    LinkPlan,
    LinksPlan,
    Plan,
    QuestionPlan,
    RenamePlan,
    SitePlan,
    SortPlan,
    TreatmentPlan,
)
from analysis.site_plans import SnapshotPlan
from analysis.sorts.deck import Deck
from crawler import __version__
from crawler.coverage import count_closed, is_comparable, omissions
from crawler.crawl import HOME_PAGE, Crawl
from crawler.web.urls import resolve_page
from studysite.design.blocks import question_sets
from studysite.design.differences import digest
from studysite.design.questionnaire import items
from studysite.design.questions import Question
from studysite.design.schema import Design
from studysite.design.sites import Site
from studysite.design.treatments import RenamedLink, Treatment
from studysite.exports.departures import registration_of
from studysite.studies.lifecycle import simulation_credit
from studysite.studies.merged_names import merges_of
from studysite.studies.models import Arrival, Code, Refusal, Study
from studysite.studies.pages import SitePages
from studysite.studies.site_changes import site_changes
from studysite.studies.site_search import has_search

_LIBRARIES = ("numpy", "pandas", "scipy", "statsmodels", "networkx", "matplotlib", "django", "scrapy")


def _fixed_links(design: Design, arm: Treatment, pages: dict[str, SitePages]) -> dict[str, list[tuple[str, str]]]:
    """Return the source and target page of each link that `arm` adds, by site. One on every page has no source."""
    if arm.add is None or arm.add.recommender is not None:
        return {}
    links = defaultdict(list)
    for link in arm.add.links:
        home = design.sites[link.site].home
        source = pages[link.site].page_of(resolve_page(link.source, home) or "")
        target = pages[link.site].page_of(resolve_page(link.target, home) or "")
        links[link.site].append((source if link.source else "", target))
    return links


def _rename_plan(design: Design, link: RenamedLink, pages: dict[str, SitePages]) -> RenamePlan:
    target = pages[link.site].page_of(resolve_page(link.target, design.sites[link.site].home) or "")
    return RenamePlan(site=link.site, target=target, text=link.text, was=link.was)


def _treatment_plan(design: Design, arm: Treatment, pages: dict[str, SitePages]) -> TreatmentPlan:
    common: dict[str, Any] = {
        "title": arm.title,
        "browse": arm.browse,
        "search": arm.search,
        "renames": [_rename_plan(design, link, pages) for link in arm.change.rename],
        "hides": [HidePlan(site=element.site, selector=element.selector) for element in arm.change.hide],
    }
    if arm.add is None:
        return TreatmentPlan(**common)
    return TreatmentPlan(
        **common,
        adds=True,
        links=_fixed_links(design, arm, pages),
        recommender=arm.add.recommender,
        learnt_from=list(arm.add.learnt_from),
    )


def ancestors_by_page(answers: Iterable[str], pages: SitePages, crawl: Crawl) -> dict[str, list[str]]:
    """The ancestors of each answer page that the crawl holds."""
    breadcrumbs = crawl.breadcrumbs()
    (home,) = _urls(crawl, [HOME_PAGE])

    def find(url: str) -> str | None:
        page = pages.find(url)
        return page.url if page else None

    by_page = {}
    for answer in answers:
        if page := pages.find(answer):
            breadcrumb = _urls(crawl, breadcrumbs.get(page.number, []))
            by_page[page.url] = ancestors(page.url, home, breadcrumb, find)
    return by_page


def _urls(crawl: Crawl, numbers: Iterable[int]) -> list[str]:
    return [page.url for page in map(crawl.page, numbers) if page]


def _links_on_ways(above: dict[str, list[str]], pages: SitePages, crawl: Crawl) -> list[LinkPlan]:
    """Return the links between the answer pages, those `above` them and those on a shortest way to them."""
    found = filter(None, map(pages.find, {*above, *(page for line in above.values() for page in line)}))
    urls = {step.number: step.url for page in found for step in crawl.path_from_home(page)}
    links: dict[tuple[int, int], LinkPlan] = {}
    for source in sorted(urls):
        for link in crawl.links_from(source):
            if link.target in urls and link.text:
                ends = {"source": urls[source], "target": urls[link.target]}
                links.setdefault((source, link.target), LinkPlan(**ends, text=link.text))
    return list(links.values())


def _snapshot_plan(study: Study, site: Site, pages: SitePages) -> SnapshotPlan | None:
    if not site.frozen or pages.crawl is None:
        return None
    from studysite.exports.snapshots import snapshot_plan  # Imported here, since warcio is slow to load.

    return snapshot_plan(study, site, pages.crawl)


def _site_plan(study: Study, site: Site, pages: SitePages, answers: Iterable[str]) -> SitePlan:
    if site.tree:
        start = site.tree.paths[site.tree.start]
        return SitePlan(home=start, title=site.title, hosts=[], tree=site.tree.text, has_search=False)
    facts: dict[str, Any] = {}
    if pages.crawl:
        # Measuring everything stores it, so that a later export need not read the graph for its figures.
        measured = structure(pages.crawl).measure_all()
        above = ancestors_by_page(answers, pages, pages.crawl)
        facts = {
            "crawled_at": pages.crawl.ended_at,
            "gaps": [gap.message for gap in omissions(pages.crawl.require_graph())],
            "is_comparable": is_comparable(pages.crawl.require_graph(), count_closed(pages.crawl)),
            "ancestors": above,
            "links_on_ways": _links_on_ways(above, pages, pages.crawl),
            "figures": measured.figures,
            "content_figures": measured.content.figures if measured.content else None,
        }
    return SitePlan(
        home=pages.page_of(site.home),
        title=site.title,
        hosts=list(site.scope.hosts),
        host_groups={name: list(hosts) for name, hosts in site.host_groups.items()},
        has_search=has_search(site, pages.crawl),
        is_frozen=site.frozen,
        snapshot=_snapshot_plan(study, site, pages),
        **facts,
    )


def _question_plan(design: Design, question: Question, answer_pages: dict[str, dict[str, list[str]]]) -> QuestionPlan:
    tasks = {site: own[question.id] for site, own in design.tasks.items()}
    return QuestionPlan(
        id=question.id,
        scored=question.counts,
        practice=question.practice,
        title=question.title,
        texts={site: task.text for site, task in tasks.items()},
        pages={site: answer_pages[site][question.id] for site in tasks},
        choices={site: list(task.choices) for site, task in tasks.items() if task.choices},
        time_limit=question.time_limit,
        start=_start_in_words({site: tasks[site].start for site in design.websites or tasks}),
        question_set=_set_of(design, question),
        sort=_sort_plan(question.deck) if question.deck else None,
    )


def _sort_plan(deck: Deck) -> SortPlan:
    return SortPlan(style=deck.style, cards=list(deck.cards), groups=list(deck.groups))


def _with_merges(question: QuestionPlan, study: Study, cohort: str) -> QuestionPlan:
    if question.sort is None:
        return question
    sort = question.sort.model_copy(update={"merges": merges_of(study, cohort, question.id)})
    return question.model_copy(update={"sort": sort})


def _start_in_words(by_site: dict[str, str]) -> str:
    starts = set(by_site.values())
    if len(starts) == 1:
        return starts.pop()
    return ", ".join(f"{start} on {site}" for site, start in by_site.items())


def _set_of(design: Design, question: Question) -> int | None:
    if not design.within or question.practice:
        return None
    return next(number for number, ids in enumerate(question_sets(design), 1) if question.id in ids)


def _links_plan(study: Study, cohort: str) -> LinksPlan | None:
    arrivals = Arrival.objects.filter(link__session__study=study, link__cohort=cohort, arrived_at__isnull=False)
    by_refusal = dict(arrivals.values_list("refusal").annotate(Count("pk")))
    if not by_refusal:
        return None
    return LinksPlan(
        arrived=sum(by_refusal.values()),
        turned_away={str(reason.label): by_refusal[reason] for reason in Refusal if reason in by_refusal},
        reoffer_after=study.design.reoffer_after,
        devices=list(study.design.devices),
        stratify_by_device=study.design.stratify_by_device,
    )


def _item_plans(design: Design) -> list[ItemPlan]:
    screening = [
        ItemPlan(id=asked.id, text=asked.text, when="before", choices=list(asked.choices)) for asked in design.screening
    ]
    return screening + [
        ItemPlan(
            id=item.id or "",
            text=item.text or "",
            when=item.when,
            scale=item.scale,
            choices=list(item.choices),
            in_sus=item.use == "sus",
            multiple=item.multiple,
            expect=list(item.expect),
        )
        for item in items(design)
    ]


def _changes(study: Study) -> list[str]:
    """Return a dated sentence for each corrected key, and then for each answer page whose text changed."""
    changes = []
    for action in study.actions.filter(kind="correct the key").order_by("pk"):
        changes.append(f"{action.at:%Y-%m-%d}: {action.detail}")
    for page in study.page_texts.filter(has_changed=True).order_by("pk"):
        changes.append(f"{page.taken_at:%Y-%m-%d}: The text of {page.url} had changed at {page.occasion}.")
    return changes


def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in _LIBRARIES}
    return {"navlab": __version__, "python": platform.python_version()} | libraries


def plan_of(study: Study, cohort: str, pages: dict[str, SitePages]) -> Plan:
    """Return the plan of this cohort of `study`. `pages` spells the addresses of each site.

    Call this before `pages` is asked about any view, since it tells them the answer keys.
    """
    design = study.design
    answer_pages = {site: pages[site].answer_pages(tasks.values()) for site, tasks in design.tasks.items()}
    questions = [_question_plan(design, question, answer_pages) for question in design.questions]
    sites = {}
    for name, site in design.sites.items():
        answers = [page for question in questions for page in question.pages[name]]
        sites[name] = _site_plan(study, site, pages[name], answers)
    return Plan(
        name=study.name,
        title=design.heading,
        cohort=cohort,
        time_limit=design.time_limit,
        within=list(design.within),
        outcome=design.outcome,
        exclude=ExclusionPlan(**design.exclude.model_dump()),
        order=design.order,
        strata=design.strata.text if design.strata else None,
        currency=design.payment.currency,
        flat_fee=str(design.payment.flat),
        fee_per_correct=str(design.payment.per_correct),
        codes_issued=Code.objects.filter(session__study=study, cohort=cohort).count(),
        links=_links_plan(study, cohort),
        sites=sites,
        treatments={name: _treatment_plan(design, arm, pages) for name, arm in design.treatments.items()},
        questions=[_with_merges(question, study, cohort) for question in questions],
        items=_item_plans(design),
        skipped_time=design.skipped_time,
        correction=design.correction,
        made_for=list(design.made_for),
        covariate=design.covariate,
        baseline=design.no_worse_than.baseline if design.no_worse_than else None,
        margin=design.no_worse_than.margin if design.no_worse_than else None,
        changes=_changes(study),
        digest=digest(design),
        registration=registration_of(study),
        scent=simulation_credit(study) if cohort == "simulated" else "",
        site_changes=site_changes(study, cohort),
        versions=_versions(),
    )
