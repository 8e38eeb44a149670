"""One participant's pages, in order, and the job that pictures them."""

from typing import NamedTuple

from analysis.screenshots import PageKey
from studysite.browsing.logged import logged
from studysite.browsing.trial_views import TrialView, trial_views
from studysite.design.treatments import Change
from studysite.jobs import kinds
from studysite.jobs.leases import Lease
from studysite.jobs.results import Output
from studysite.jobs.screenshots import take_screenshots
from studysite.studies.lifecycle import find_study
from studysite.studies.models import Participant
from studysite.studies.pages import site_pages

_MAX_PICTURED = 40  # in one job


class Visit(NamedTuple):
    """A view, with its page and the page that it was reached from."""

    view: TrialView
    key: PageKey
    source: str
    is_answer: bool


def visits_of(person: Participant) -> list[Visit]:
    """Return all of a participant's views, through every question."""
    design = person.design
    trials = list(person.trials.select_related("block"))
    views = trial_views(person, trials, logged(person.events.all()))
    visits = []
    for block in person.ordered_blocks:
        arm = design.treatments[block.treatment]
        version = block.treatment if arm.add or arm.change != Change() else ""
        with site_pages(design.sites[block.site], person.study.digest_key) as pages:
            answers = pages.answer_pages(block.tasks.values())
            for view in (view for view in views if view.trial.block_id == block.pk):
                source = pages.page_of(view.source, view.source_digest)
                page = pages.page_of(view.event.url, view.event.digest)
                visits.append(
                    Visit(view, PageKey(block.site, version, page), source, page in answers[view.trial.question])
                )
    return visits


def pages_to_picture(visits: list[Visit], position: int) -> list[PageKey]:
    """Return the pages that were shown for the question at this position."""
    shown = [visit for visit in visits if visit.view.trial.position == position and not visit.view.event.blocked]
    return list(dict.fromkeys(visit.key for visit in shown if not visit.view.event.query))[:_MAX_PICTURED]


def picture(lease: Lease, subject: kinds.VisitScreenshots) -> Output:
    """Take the screenshots that a participant's visits in one question lack."""
    study = find_study(subject.study)
    if person := study.participants.filter(pk=subject.participant).first():
        take_screenshots(study, person.cohort, pages_to_picture(visits_of(person), subject.position))
    return Output()
