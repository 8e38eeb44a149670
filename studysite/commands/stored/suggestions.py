"""Suggesting links from the paths that a study's participants took."""

from typing import NamedTuple

import pandas as pd

from analysis.links import Suggestions
from analysis.links.walked import suggest_from_paths
from analysis.results import analyse
from analysis.results.suggested_links import on_unaltered_site
from crawler.errors import UserError
from studysite.commands.stored.results import read_study
from studysite.design.loading import parse


class StudySuggestions(NamedTuple):
    """Suggested links, and the cohort whose paths they come from."""

    suggestions: Suggestions
    cohort: str


def suggest_from_study(name: str, cohort: str | None, crawl: str, count: int) -> StudySuggestions:
    """Return the `count` links for a crawl that would have saved the participants of the study `name` most clicks."""
    study = read_study(name, cohort)
    data = study.data
    sites = []
    for site_name, site in parse(study.source).sites.items():
        if site.crawl == crawl and site_name in data.graphs:
            sites.append(site_name)
    if not sites:
        raise UserError(f"No site of the study {name} has a finished crawl named {crawl}.")
    results = analyse(data)
    attempts = pd.concat([on_unaltered_site(results, site) for site in sites])
    if attempts.empty:
        raise UserError(f"Nobody in {name} has tried {crawl} as it is. Leave out --study to go by its structure.")
    suggestions = suggest_from_paths(attempts, data.graphs[sites[0]], count)
    return StudySuggestions(suggestions, data.plan.cohort)
