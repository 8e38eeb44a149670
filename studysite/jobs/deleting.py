"""Deleting a crawl, a study or a survey."""

from collections.abc import Callable

from studysite.jobs import surveys
from studysite.studies import catalogue
from studysite.studies.shelf import all_crawl_names, remove_crawl


def deletion(kind: str, name: str) -> tuple[str | None, Callable[[], None]]:
    """What would be lost, if that needs a confirmation; and the function that deletes it."""
    if kind == "crawl":
        return catalogue.crawl_loss(name) if name in all_crawl_names() else None, lambda: remove_crawl(name)
    if kind == "survey":
        survey = surveys.find_survey(name)
        return surveys.survey_loss(survey), lambda: surveys.delete_survey(survey)
    study = catalogue.find_study(name, or_draft=True)
    return catalogue.study_loss(study), lambda: catalogue.delete_study(study)
