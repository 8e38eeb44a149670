"""`navlab survey`: crawl and rank a list of sites."""

import time
from argparse import Namespace

import pandas as pd

from analysis.records import records
from analysis.survey.document import SUFFIXES, league_table, write_league
from analysis.survey.sitelist import read_sites
from crawler.errors import UserError
from studysite.crawls.models import Survey
from studysite.crawls.storage import check_storage
from studysite.jobs import surveys
from studysite.jobs.survey_standings import standings
from studysite.jobs.worker import start_worker
from studysite.runtime.terminal import note, print_json, print_table, progress

_LIMITS = ("delay", "depth", "max_pages", "timeout", "render", "contact")
_POLL_SECONDS = 0.5


def run(options: Namespace) -> None:
    """Start or resume the survey, wait until every site is measured, and give the league table."""
    for path in options.output:
        if path.suffix.lower() not in SUFFIXES:
            raise UserError(f"{path.name} must end in one of {', '.join(SUFFIXES)}.")
        path.parent.mkdir(parents=True, exist_ok=True)
    sites = read_sites(options.file)
    check_storage()
    limits = {name: getattr(options, name) for name in _LIMITS if getattr(options, name) is not None}
    with progress("Starting the crawls"):
        survey = surveys.run_survey(options.name, sites, limits, options.existing or "")
        if options.crawls:
            start_worker(min(options.crawls, len(survey.sites)))
    _wait_for(survey)
    with progress("Ranking the sites"):
        league = standings(survey)
        for path in options.output:
            write_league(survey.name, league, path)
    if options.json:
        print_json({"survey": survey.name, "sites": records(league)})
    else:
        _describe(survey.name, league)


def _wait_for(survey: Survey) -> None:
    total = len(survey.sites)
    with progress("Sites measured") as show:
        while waiting := surveys.unfinished(survey):
            show(total - len(waiting), total)
            time.sleep(_POLL_SECONDS)


def _describe(name: str, league: pd.DataFrame) -> None:
    shown = league_table(league)
    print_table(f"Survey {name}", list(shown.values), shown.rows)
    for site, remark in zip(league["site"], league["note"], strict=True):
        if remark != "":
            note(f"{site}: {remark}")
