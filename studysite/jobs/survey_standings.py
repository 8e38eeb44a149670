"""A survey's league table, from its crawls as they now stand."""

import pandas as pd

from analysis.survey.league import Entry, league
from crawler.coverage import count_closed
from studysite.crawls.models import Survey
from studysite.crawls.storage import open_crawl
from studysite.jobs.overview import CrawlState, crawl_state
from studysite.jobs.survey_names import crawls_of
from studysite.jobs.surveys import measured_figures


def standings(survey: Survey) -> pd.DataFrame:
    """Return a survey's league table, with a row for each site, measured or not."""
    entries = []
    for name, site in crawls_of(survey).items():
        state = crawl_state(name)
        closed = 0
        if state.has_graph and state.omissions:
            with open_crawl(name) as crawl:
                closed = count_closed(crawl)
        entries.append(
            Entry(site, state.summary, measured_figures(name, state.ended_at), _why_unmeasured(state), closed)
        )
    return league(entries)


def _why_unmeasured(state: CrawlState) -> str:
    if state.error:
        return state.error
    if state.summary and state.summary.gaps and not state.has_graph:
        return state.summary.gaps[0].message
    return f"The crawl is {state.status}, and not yet measured."
