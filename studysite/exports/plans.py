"""What an export says about its study."""

import platform
from importlib.metadata import version

from django.db.models import Count

from analysis.plan import (
    ExclusionPlan,
    LinksPlan,
    Plan,
)
from crawler import __version__
from studysite.design.differences import digest
from studysite.exports.departures import registration_of
from studysite.exports.question_plans import item_plans, question_plans
from studysite.exports.site_plans import site_plan
from studysite.exports.treatment_plans import treatment_plan
from studysite.studies.lifecycle import simulation_credit
from studysite.studies.models import Arrival, Code, Refusal, Study
from studysite.studies.pages import SitePages
from studysite.studies.site_changes import site_changes

_LIBRARIES = ("numpy", "pandas", "scipy", "statsmodels", "networkx", "matplotlib", "django", "scrapy")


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
    questions = question_plans(study, cohort, pages)
    sites = {}
    for name, site in design.sites.items():
        answers = [page for question in questions for page in question.pages[name]]
        sites[name] = site_plan(study, site, pages[name], answers)
    return Plan(
        name=study.name,
        title=design.heading,
        cohort=cohort,
        time_limit=design.time_limit,
        within=list(design.within),
        outcome=design.outcome,
        exclude=ExclusionPlan(**design.exclude.model_dump()),
        order=design.order,
        language=design.language,
        instructions=design.instructions,
        asks_ease=design.asks_ease,
        search_engines=list(design.search_engines),
        strata=design.strata.text if design.strata else None,
        currency=design.payment.currency,
        flat_fee=str(design.payment.flat),
        fee_per_correct=str(design.payment.per_correct),
        codes_issued=Code.objects.filter(session__study=study, cohort=cohort, arrival=None).count(),
        links=_links_plan(study, cohort),
        sites=sites,
        treatments={name: treatment_plan(design, arm, pages) for name, arm in design.treatments.items()},
        questions=questions,
        items=item_plans(design),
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
