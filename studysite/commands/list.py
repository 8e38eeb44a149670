"""`navlab list`: list the crawls, the studies and the surveys."""

from argparse import Namespace
from collections import Counter
from typing import Any

from studysite.crawls.models import Survey
from studysite.crawls.storage import all_crawl_names
from studysite.jobs.overview import CrawlState
from studysite.jobs.survey_names import labelled_states
from studysite.runtime.terminal import print_json, print_table, say
from studysite.studies.models import Cohort, Study


def run(options: Namespace) -> None:
    """Print a table each of the crawls, the studies and the surveys."""
    crawls = labelled_states(all_crawl_names())
    studies = [_study_row(study) for study in Study.objects.select_related("version").order_by("name")]
    surveys = [{"name": survey.name, "sites": len(survey.sites)} for survey in Survey.objects.order_by("name")]
    if options.json:
        print_json({"crawls": [_crawl_json(crawl) for crawl in crawls], "studies": studies, "surveys": surveys})
        return
    _print("Crawls", [_crawl_row(crawl) for crawl in crawls])
    _print("Studies", studies)
    _print("Surveys", surveys)


def _study_row(study: Study) -> dict[str, Any]:
    title = study.design.heading if study.version else "(a draft)"
    people = Counter(study.participants.values_list("cohort", flat=True))
    return {"name": study.name, "title": title} | {cohort: people[cohort] for cohort in Cohort.values}


def _crawl_json(crawl: CrawlState) -> dict[str, Any]:
    found = {"name": crawl.name, "url": crawl.url, "status": crawl.status, "pages": crawl.pages}
    if crawl.summary:
        found |= {"ended_at": crawl.ended_at, "excluded": crawl.summary.excluded}
    if crawl.survey:
        found |= {"survey": crawl.survey, "site": crawl.site}
    return found


def _crawl_row(crawl: CrawlState) -> dict[str, Any]:
    has_exclusions = crawl.summary and crawl.summary.excluded
    return {
        "name": crawl.name,
        "start": f"{crawl.url} ({crawl.site})" if crawl.site else crawl.url,
        "status": f"{crawl.status}, with exclusions" if has_exclusions else crawl.status,
        "pages": crawl.pages,
        "crawled": crawl.ended.astimezone().date() if crawl.ended else "",
    }


def _print(title: str, rows: list[dict[str, Any]]) -> None:
    if rows:
        print_table(title, [key.capitalize() for key in rows[0]], [list(row.values()) for row in rows])
    else:
        say(f"{title}: none yet")
