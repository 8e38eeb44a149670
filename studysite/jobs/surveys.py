"""A survey is a list of sites, each with a crawl of its own."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from analysis.survey.sitelist import ListedSite
from analysis.words import counted
from crawler.errors import UserError
from crawler.home import NAME_PATTERN, NAME_RULE
from crawler.spec import CrawlSpec
from crawler.urls import identity
from studysite.jobs.crawls import resume_crawl, start_crawl
from studysite.jobs.leases import find_job, submit
from studysite.jobs.overview import crawl_state
from studysite.studies.catalogue import crawl_loss
from studysite.studies.models import Job, Survey
from studysite.studies.shelf import all_crawl_names, open_crawl, remove_crawl

if TYPE_CHECKING:
    import pandas as pd


def find_survey(name: str) -> Survey:
    survey = Survey.objects.filter(name=name).first()
    if survey is None:
        raise UserError(f"There is no survey named {name}.")
    return survey


def crawls_of(survey: Survey) -> dict[str, ListedSite]:
    def crawl_name(url: str) -> str:
        words = re.sub(r"[^a-z0-9.]+", "-", identity(url).removeprefix("http://").lower()).strip("-")
        digest = hashlib.sha256(f"{survey.name} {identity(url)}".encode()).hexdigest()
        return f"{survey.name[:20]}.{words[:34]}-{digest[:8]}"

    return {crawl_name(site.url): site for site in map(ListedSite._make, survey.sites)}


def run_survey(name: str, sites: Sequence[ListedSite], limits: Mapping[str, Any]) -> Survey:
    """Queue whatever is not yet done. `limits` are fields of a CrawlSpec, and are kept for the next run."""
    if not re.fullmatch(NAME_PATTERN, name):
        raise UserError(f"A survey needs a name of {NAME_RULE}.")
    survey = Survey.objects.filter(name=name).first() or Survey(name=name)
    survey.sites, survey.limits = list(sites), survey.limits | dict(limits)
    specs = {
        crawl: CrawlSpec(site.url, tuple(site.domains), **survey.limits) for crawl, site in crawls_of(survey).items()
    }
    survey.save()
    existing = set(all_crawl_names())
    for crawl_name, spec in specs.items():
        if crawl_name not in existing:
            start_crawl(crawl_name, spec)
            continue
        with open_crawl(crawl_name) as crawl:
            spec = replace(spec, url=crawl.spec.url)
            is_done = crawl.status == "finished" and crawl.spec == spec and crawl.summary is not None
            may_improve = not crawl.summary or {gap.reason for gap in crawl.summary.gaps} & {"no_home_page", "errors"}
            stamp = crawl.ended_at
        if not is_done or may_improve:
            resume_crawl(crawl_name, spec)
        elif _figures(crawl_name, stamp) is None:
            submit("figures", crawl_name)
    return survey


def survey_loss(survey: Survey) -> str:
    users = [f", and {loss}" for name in crawls_of(survey) if (loss := crawl_loss(name))]
    return f"the survey {survey.name} and its {counted(len(survey.sites), 'crawl')}{''.join(users)}"


def delete_survey(survey: Survey) -> None:
    if unfinished(survey):
        raise UserError(f"The survey {survey.name} is running. Stop it first.")
    for name in set(crawls_of(survey)) & set(all_crawl_names()):
        remove_crawl(name)
    survey.delete()


def _figures(name: str, stamp: str | None) -> dict[str, Any] | None:
    job = find_job("figures", name)
    return job.result["figures"] if job and stamp and job.result.get("stamp") == stamp else None


def unfinished(survey: Survey) -> set[str]:
    active = Job.objects.filter(kind__in=("crawl", "figures"), state__in=("queued", "running"))
    return set(active.values_list("subject", flat=True)) & set(crawls_of(survey))


def standings(survey: Survey) -> "pd.DataFrame":
    from analysis.survey.league import Entry, league

    entries = []
    for name, site in crawls_of(survey).items():
        state = crawl_state(name)
        gaps = state.summary.gaps if state.summary and not state.has_graph else []
        problem = state.error or (gaps[0].message if gaps else f"The crawl is {state.status}, and not yet measured.")
        entries.append(Entry(site, state.summary, _figures(name, state.ended_at), problem))
    return league(entries)
