"""The name of the crawl of each of a survey's sites, and the site that such a crawl is shown as."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace

from analysis.survey.sitelist import ListedSite
from crawler.web.urls import identity
from studysite.crawls.models import Survey
from studysite.jobs.crawls import run_stem
from studysite.jobs.overview import CrawlState, crawl_state


def crawls_of(survey: Survey) -> dict[str, ListedSite]:
    """Return a survey's sites, in their order, by the names of their crawls."""
    return {_crawl_name(survey, site.url): site for site in listed_sites(survey)}


def _name_prefix(survey: Survey) -> str:
    return f"{survey.name[:20]}."


def _crawl_name(survey: Survey, url: str) -> str:
    address = identity(url)
    words = re.sub(r"[^a-z0-9.]+", "-", address.removeprefix("http://").lower()).strip("-")
    digest = hashlib.sha256(f"{survey.name} {address}".encode()).hexdigest()
    return f"{_name_prefix(survey)}{words[:34]}-{digest[:8]}"


def labelled_states(names: Sequence[str]) -> list[CrawlState]:
    """Return where these crawls stand. A survey's crawl, and a later run of one, bears its site's name."""
    states = [crawl_state(name) for name in names]
    for survey in Survey.objects.defer("sites"):
        if any(name.startswith(_name_prefix(survey)) for name in names):
            states = _labelled_by(survey, states)
    return states


def _labelled_by(survey: Survey, states: list[CrawlState]) -> list[CrawlState]:
    sites = crawls_of(survey)
    by_stem = {(run_stem(name), identity(site.url)): site for name, site in sites.items()}
    labelled = []
    for state in states:
        stem = run_stem(state.name)
        if state.name in sites:
            state = replace(state, survey=survey.name, site=sites[state.name].name)
        elif state.url and (site := by_stem.get((stem, identity(state.url)))):
            run = state.name.removeprefix(stem).lstrip("-")
            state = replace(state, site=f"{site.name} ({run})")
        labelled.append(state)
    return labelled


def listed_sites(survey: Survey) -> list[ListedSite]:
    """Return a survey's sites, in their order."""
    return [ListedSite(*site) for site in survey.sites]
