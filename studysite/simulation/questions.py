"""A study's questions, as a model of scent reads them."""

from analysis.scent import Model, choose_model
from analysis.scent.terms import terms, without_terms
from studysite.design.schema import Design
from studysite.design.sites import Site
from studysite.questions.task import Task


def study_model(design: Design) -> Model:
    """Return the model of scent for a study's questions."""
    return choose_model([task.text for tasks in design.tasks.values() for task in tasks.values()], design.language)


def site_terms(site: Site) -> frozenset[str]:
    """Return the terms of the site's own words, such as its country or its product."""
    return terms(" ".join(site.words.values()))


def as_read(task: Task, site: Site) -> str:
    """Return the question less the site's own words, such as its country, which tell none of its links apart."""
    return without_terms(task.text, site_terms(site))
