"""A cohort's data as the analysis package's tidy tables."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from analysis.dataset import Dataset, assemble, tidy
from analysis.export.sheets import time_text
from analysis.graph import load_graph
from analysis.scores import GUESS_SECONDS
from crawler.errors import UserError
from studysite.browsing.events import Kind
from studysite.browsing.logged import LoggedEvent, logged
from studysite.browsing.trial_views import TrialView, trial_views
from studysite.exports.plans import plan_of
from studysite.questions.evidence import typed_url
from studysite.studies.clock import moment
from studysite.studies.models import Block, Cohort, Event, Outcome, Participant, Reply, Status, Study, Trial
from studysite.studies.pages import SitePages, site_pages
from studysite.studies.payments import Due, dues
from studysite.studies.places import is_silent
from studysite.studies.progress import settle_overdue

Row = dict[str, Any]
_SUGGESTION_EVENTS = {Kind.OFFERED: "shown", Kind.TAKEN: "clicked"}


class ChosenCohort(NamedTuple):
    """A cohort to export, and a note for the user if it is not the usual one."""

    cohort: str
    note: str = ""


def choose_cohort(study: Study, asked: str | None) -> ChosenCohort:
    """Return the cohort that was `asked` for, or else the real one, or else the only one that `study` has."""
    if asked:
        return ChosenCohort(asked)
    present = set(study.participants.values_list("cohort", flat=True).distinct())
    if not present or Cohort.REAL in present:
        return ChosenCohort(Cohort.REAL.value)
    if len(present) > 1:
        raise UserError(f"{study.name} has no real participants. Choose --cohort pilot or --cohort simulated.")
    (only,) = present
    return ChosenCohort(only, f"{study.name} has no real participants, so this is its {only} cohort.")


def dataset(study: Study, cohort: str, only_for_scores: bool = False) -> Dataset:
    """Return the plan, the tidy tables and the link graphs of one cohort of `study`.

    Anyone whose time has run out is ended first. `only_for_scores` saves most of the time, since it reads the views
    only of those who answered quickly enough to have guessed. Every score and exclusion is the same.
    """
    settle_overdue(moment())
    design = study.design
    # Later arrivals are left out of every table alike.
    last = study.participants.order_by("pk").last()
    people = study.participants.filter(cohort=cohort, pk__lte=last.pk if last else 0).order_by("number")
    with ExitStack() as stack:
        # A pilot may have used a site that the design no longer has.
        pages: dict[str, SitePages] = defaultdict(lambda: SitePages(None))
        for name, site in design.sites.items():
            pages[name] = stack.enter_context(site_pages(site, study.digest_key))
        plan = plan_of(study, cohort, pages)
        rows = _CohortRows(people, pages)
        browsing = people.filter(blocks__trials__seconds__lte=GUESS_SECONDS) if only_for_scores else people
        tables = {
            "participants": tidy("participants", rows.participants()),
            "blocks": tidy("blocks", rows.blocks()),
            "trials": tidy("trials", rows.trials()),
            "views": tidy("views", rows.views(browsing)),
            "suggestions": tidy("suggestions", rows.suggestions()),
            "questionnaire": tidy("questionnaire", rows.replies()),
        }
        graphs = {name: load_graph(site.crawl) for name, site in pages.items() if site.crawl}
    return assemble(plan, tables, graphs)


class _CohortRows:
    """Gives the rows of each table, with a number of queries that does not grow with the cohort."""

    def __init__(self, people: QuerySet[Participant], pages: dict[str, SitePages]) -> None:
        self._people = people
        self._pages = pages
        self._dues = dues(people)
        self._by_id = {due.participant.pk: due.participant for due in self._dues}
        self._trials = _trials_by_participant(people, self._by_id.values())

    def participants(self) -> Iterator[Row]:
        return map(_participant_row, self._dues)

    def blocks(self) -> Iterator[Row]:
        for person in self._by_id.values():
            yield from map(_block_row, person.ordered_blocks)

    def trials(self) -> Iterator[Row]:
        for trials in self._trials.values():
            for trial in trials:
                yield _trial_row(trial, self._pages_of(trial))

    def views(self, people: QuerySet[Participant]) -> Iterator[Row]:
        log = logged(Event.objects.filter(participant__in=people))
        page_of = cache(lambda site, url, digest: self._pages[site].page_of(url, digest))
        for participant_id, events in groupby(log, lambda event: event.participant_id):
            person = self._by_id[participant_id]
            who = _who(person)
            for view in trial_views(person, self._trials[participant_id], events):
                yield _view_row(who, view, page_of)

    def suggestions(self) -> Iterator[Row]:
        for event in logged(Event.objects.filter(participant__in=self._people, kind__in=_SUGGESTION_EVENTS)):
            ended_at = self._by_id[event.participant_id].ended_at
            trials = self._trials[event.participant_id]
            if trials and (ended_at is None or event.at <= ended_at):
                trial = _trial_open_at(event, trials)
                yield _suggestion_row(event, trial, self._pages_of(trial))

    def replies(self) -> Iterator[Row]:
        for reply in Reply.objects.filter(participant__in=self._people).order_by("participant__number", "pk"):
            given = {"item": reply.item, "block": reply.block_number or None, "value": reply.value}
            yield _who(self._by_id[reply.participant_id]) | given

    def _pages_of(self, trial: Trial) -> SitePages:
        return self._pages[trial.block.site]


def _trials_by_participant(people: QuerySet[Participant], loaded: Iterable[Participant]) -> dict[int, list[Trial]]:
    """Return the trials of `people` in order, by participant id. `loaded` are the same people, with their blocks."""
    blocks = {block.pk: block for person in loaded for block in person.blocks.all()}
    by_participant = defaultdict(list)
    stored = Trial.objects.filter(block__participant__in=people).order_by("block__participant__number", "position")
    for trial in stored:
        trial.block = blocks[trial.block_id]  # Else each trial would fetch its block and its participant.
        by_participant[trial.block.participant_id].append(trial)
    return by_participant


def _trial_open_at(event: LoggedEvent, trials: list[Trial]) -> Trial:
    """Return the last of `trials` that had been opened by the time of `event`, or else the first."""
    for trial in reversed(trials):
        if trial.opened_at and trial.opened_at <= event.at:
            return trial
    return trials[0]


def _who(person: Participant) -> Row:
    return {"participant": person.label, "cohort": person.cohort}


def _participant_row(due: Due) -> Row:
    person = due.participant
    return _who(person) | {
        "session": person.session.name,
        "status": person.shown_status,
        "payment": str(due.owed),
        "stratum": person.stratum,
        "reason": person.reason,
        "consent_version": person.consent_version,
        "design_version": person.version.number,
        "started_at": time_text(person.started_at),
        "ended_at": time_text(person.ended_at),
        "device": person.device,
        "window_width": person.window_width,
        "window_height": person.window_height,
        "silent_since": time_text(person.seen_at) if is_silent(person, timezone.now()) else "",
    }


def _block_row(block: Block) -> Row:
    return _who(block.participant) | {
        "block": block.number,
        "site": block.site,
        "treatment": block.treatment,
        "question_set": block.question_set,
        "status": block.status,
    }


def _trial_row(trial: Trial, pages: SitePages) -> Row:
    block = trial.block
    evidence = typed_url(trial.evidence_url, block.participant.design.sites[block.site].home)
    return _who(block.participant) | {
        "block": block.number,
        "question": trial.question,
        "scored": block.tasks[trial.question].scored,
        "outcome": "" if trial.outcome == Outcome.OPEN else trial.outcome,
        "seconds": trial.seconds,
        "answer": trial.answer,
        "evidence_url": trial.evidence_url,
        "evidence_page": pages.page_of(evidence, trial.evidence_digest) if evidence else "",
        "position": trial.position,
        "ease": trial.ease,
        "opened_at": time_text(trial.opened_at),
        "hidden_seconds": _hidden_seconds(trial),
    }


def _hidden_seconds(trial: Trial) -> float | None:
    """A browser reports when it is shown again, which may be long after the question closed, or never."""
    if not trial.block.participant.device or trial.seconds is None:
        return None
    if trial.hidden_seconds is None:
        return None if trial.outcome == Outcome.TIMED_OUT and trial.block.status == Status.ABANDONED else 0.0
    return min(trial.hidden_seconds, trial.seconds)


def _view_row(who: Row, view: TrialView, page_of: Callable[[str, str, str], str]) -> Row:
    """`page_of` takes a site's name, and then what `SitePages.page_of` does."""
    event = view.event
    site = view.trial.block.site
    # A page that the crawl lacks keeps the spelling under which it was first met, so the source is asked for first.
    source = page_of(site, view.source, view.source_digest)
    row = {
        "question": view.trial.question,
        "at": time_text(event.at),
        "url": event.url,
        "how": view.how.value,
        "blocked": event.blocked,
        "page": page_of(site, event.url, event.digest),
        "source": source,
        "title": event.title,
        "tab": view.tab,
        "seconds": view.seconds,
        "search": event.search,
        "query": event.query,
        "fault": event.fault,
        "link_text": event.link_text,
        "link_region": event.link_region,
        **who,
    }
    if event.link_place:
        row |= {f"link_{name}": value for name, value in event.link_place.items()}
    return row


def _suggestion_row(event: LoggedEvent, trial: Trial, pages: SitePages) -> Row:
    return _who(trial.block.participant) | {
        "question": trial.question,
        "at": time_text(event.at),
        "event": _SUGGESTION_EVENTS[Kind(event.kind)],
        "page": pages.page_of(event.url, event.digest),
        "target": pages.page_of(event.target),
    }
