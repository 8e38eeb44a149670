"""Starting, resuming and deleting a survey, which is a list of sites, each with a crawl of its own."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import asdict, replace
from typing import Any

from analysis.survey.sitelist import MAX_SITES, ListedSite, merged
from analysis.words import counted, joined
from crawler.errors import UserError
from crawler.folders import NAME_PATTERN, NAME_RULE
from crawler.spec import CrawlSpec
from crawler.summary import Summary
from crawler.web.urls import identity
from studysite.crawls.models import Survey
from studysite.crawls.storage import all_crawl_names, open_crawl
from studysite.jobs.crawls import delete_crawl, latest_spec, resume_crawl, start_crawl
from studysite.jobs.kinds import Crawling, Figures
from studysite.jobs.models import ACTIVE_STATES, Job
from studysite.jobs.queue import submit
from studysite.jobs.results import current_result
from studysite.jobs.survey_names import crawls_of, listed_sites
from studysite.studies.lifecycle import crawl_loss, studies_using


def find_survey(name: str) -> Survey:
    """Return the survey of this name. Raise UserError if there is none."""
    survey = Survey.objects.filter(name=name).first()
    if survey is None:
        raise UserError(f"There is no survey named {name}.")
    return survey


def _missing_from(sites: Sequence[ListedSite], others: Sequence[ListedSite]) -> list[str]:
    """The names of the `others` that are not among `sites`."""
    known = {identity(site.url) for site in sites}
    return [other.name for other in others if identity(other.url) not in known]


def difference(survey: Survey, sites: Sequence[ListedSite]) -> str:
    """Return a sentence on how these sites differ from the survey's, or nothing if they are the same."""
    parts = []
    if dropped := _missing_from(sites, listed_sites(survey)):
        parts.append(f"lacks {joined(dropped, 4)}")
    if added := _missing_from(listed_sites(survey), sites):
        parts.append(f"adds {joined(added, 4)}")
    if not parts:
        return ""
    size = counted(len(survey.sites), "site")
    return f"A survey named {survey.name} exists, with {size}. This list {', and '.join(parts)}."


def run_survey(name: str, sites: Sequence[ListedSite], limits: Mapping[str, Any], existing: str = "") -> Survey:
    """Start or resume a survey. `limits` are fields of a CrawlSpec, and are kept for the next run.

    A list that lacks sites of the survey is refused, unless `existing` is "add", which keeps those sites, or
    "replace", which deletes their crawls, except any that a study uses.
    """
    if not re.fullmatch(NAME_PATTERN, name):
        raise UserError(f"A survey needs a name of {NAME_RULE}.")
    survey = Survey.objects.filter(name=name).first() or Survey(name=name, sites=[])
    if existing == "add":
        sites = merged([*listed_sites(survey), *sites])
    if len(sites) > MAX_SITES:
        raise UserError(f"A survey takes up to {MAX_SITES:,} sites.")
    if existing != "replace" and _missing_from(sites, listed_sites(survey)):
        raise UserError(
            f"{difference(survey, sites)} Choose another name, give --add to keep the survey's sites too, "
            "or give --replace to delete the crawls of those that this list lacks."
        )
    earlier_specs = _specs(survey)
    survey.sites = list(sites)
    survey.limits = survey.limits | dict(limits)
    specs = _specs(survey)
    _remove_crawls(name, earlier_specs.keys() - specs.keys(), keep_used=True)
    survey.save()
    _queue(specs, earlier_specs)
    return survey


def resume_survey(survey: Survey) -> None:
    """Queue whatever is not yet done, each crawl under the limits that it has."""
    specs = _specs(survey)
    _queue(specs, specs)


def _specs(survey: Survey) -> dict[str, CrawlSpec]:
    """What the survey itself asks of each of its crawls."""
    return {name: CrawlSpec(site.url, tuple(site.domains), **survey.limits) for name, site in crawls_of(survey).items()}


def _queue(specs: Mapping[str, CrawlSpec], earlier_specs: Mapping[str, CrawlSpec]) -> None:
    existing = set(all_crawl_names())
    for name, asked in specs.items():
        if name not in existing:
            start_crawl(name, asked)
            continue
        with open_crawl(name) as crawl:
            own = latest_spec(crawl)
            spec = _updated(own, earlier_specs.get(name, own), asked)
            is_done = crawl.status == "finished" and crawl.spec == spec and not _may_improve(crawl.summary)
            stamp = crawl.ended_at
        if not is_done:
            resume_crawl(name, spec)
        elif measured_figures(name, stamp) is None:
            submit(Figures(name))


def _updated(own: CrawlSpec, earlier: CrawlSpec, asked: CrawlSpec) -> CrawlSpec:
    """A crawl's spec once its survey asks for `asked` instead of `earlier`. What was set on the crawl itself stays."""
    changes = {name: value for name, value in asdict(asked).items() if getattr(own, name) == getattr(earlier, name)}
    kept_hosts = [host for host in own.domains if host in asked.domains or host not in earlier.domains]
    new_hosts = [host for host in asked.domains if host not in earlier.domains]
    return replace(replace(own, **changes), url=own.url, domains=(*kept_hosts, *new_hosts))


def _may_improve(summary: Summary | None) -> bool:
    return summary is None or any(gap.reason in ("no_home_page", "errors") for gap in summary.gaps)


def _remove_crawls(survey_name: str, names: Set[str], keep_used: bool = False) -> None:
    if _active_crawls() & names:
        raise UserError(f"The survey {survey_name} is running. Stop it first.")
    for name in names & set(all_crawl_names()):
        if not (keep_used and studies_using(name)):
            delete_crawl(name)


def survey_loss(survey: Survey) -> str:
    """Return words for what deleting a survey would lose, the studies that use its crawls included."""
    losses = [f"the survey {survey.name} and its {counted(len(survey.sites), 'crawl')}"]
    for name in crawls_of(survey):
        if loss := crawl_loss(name):
            losses.append(loss)
    return ", and ".join(losses)


def delete_survey(survey: Survey) -> None:
    """Delete a survey and its crawls. Raise UserError if any of them is queued or running."""
    _remove_crawls(survey.name, crawls_of(survey).keys())
    survey.delete()


def measured_figures(name: str, stamp: str | None) -> dict[str, Any] | None:
    """Return the figures of the crawl that ended at `stamp`, or None if it has not ended or is not yet measured."""
    if not stamp:
        return None
    result = current_result(Figures(name), stamp)
    return result.content["figures"] if result else None


def _active_crawls() -> set[str]:
    active = Job.objects.filter(kind__in=(Crawling.kind, Figures.kind), state__in=ACTIVE_STATES)
    return {subject["crawl"] for subject in active.values_list("subject", flat=True)}


def unfinished(survey: Survey) -> set[str]:
    """Return the names of a survey's crawls that are still to be crawled or measured."""
    return _active_crawls() & set(crawls_of(survey))
