from argparse import ArgumentParser, Namespace
from collections import Counter
from typing import Any

from studysite.database import open_database
from studysite.terminal import print_json, print_table, say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true")


def run(options: Namespace) -> None:
    open_database()
    from studysite.jobs.overview import crawl_states
    from studysite.studies.models import Cohort, Study, Survey

    crawls = [
        {"name": crawl.name, "url": crawl.url, "status": crawl.status, "pages": crawl.pages} for crawl in crawl_states()
    ]
    studies: list[dict[str, Any]] = []
    for study in Study.objects.select_related("version").order_by("name"):
        people = Counter(study.participants.values_list("cohort", flat=True))
        title = study.design.heading if study.version else "(a draft)"
        studies.append({"name": study.name, "title": title} | {cohort: people[cohort] for cohort in Cohort.values})
    surveys = [{"name": survey.name, "sites": len(survey.sites)} for survey in Survey.objects.order_by("name")]
    if options.json:
        return print_json({"crawls": crawls, "studies": studies, "surveys": surveys})
    for title, rows in (("Crawls", crawls), ("Studies", studies), ("Surveys", surveys)):
        if rows:
            print_table(
                title,
                [key.replace("url", "start").capitalize() for key in rows[0]],
                [list(row.values()) for row in rows],
            )
        else:
            say(f"{title}: none yet")
    return None
