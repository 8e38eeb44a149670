"""The pages of someone who has a place. They are the lab's, but for the site's frame and the ending."""

from typing import Any

from django.db.models import Q
from django.http import QueryDict

from studysite.browsing.event_store import page_now_open
from studysite.browsing.site_frame import frame_settings, visit_tag
from studysite.design.recruitment import Ending
from studysite.participant import start_page, steps
from studysite.participant.forms import StepForm
from studysite.participant.remote.forms import ReportForm
from studysite.participant.steps import Page
from studysite.studies import arrivals, proctoring
from studysite.studies.arrivals import Caller, Display
from studysite.studies.clock import Moment
from studysite.studies.links import overview_url
from studysite.studies.models import Participant, Seat, Stage, Status
from studysite.studies.models.participants import Opening

_STAGES_WITH_FRAME = (Stage.INSTRUCTIONS, Stage.WAITING_ROOM, Stage.QUESTION, Stage.EASE)


def note_hidden_time(participant: Participant, report: ReportForm) -> None:
    """Keep the time for which a question's tab was hidden. The page sends its total, so a repeat changes nothing."""
    position = report.cleaned_data.get("hidden_position")
    seconds = report.cleaned_data.get("hidden_seconds")
    if position and seconds:
        trial = participant.trials.filter(position=position, opened_at__isnull=False)
        trial.filter(Q(hidden_seconds=None) | Q(hidden_seconds__lt=seconds)).update(hidden_seconds=seconds)


def apply_form(participant: Participant, posted: QueryDict, display: Display, now: Moment) -> Page | None:
    """Apply the form that was sent. Return its page again if it was refused."""
    if StepForm(posted).step_name == "withdraw":
        proctoring.withdraw(participant, "the participant", now)
        return None
    arrivals.note_display(participant, display)
    return steps.take_step(participant, posted, now)


def present_page(participant: Participant, now: Moment) -> tuple[Participant, Page]:
    """Return the participant as they stand once their page is shown, and that page."""
    participant = start_page.before_showing(participant, has_script=True, now=now)
    page = steps.STEPS[participant.stage](participant, None, now)
    assert page is not None
    return participant, page


def has_frame(participant: Participant) -> bool:
    """Tell whether the participant's page holds a site now, on show or waiting. A tree needs no frame."""
    is_website = participant.block.site in participant.design.websites
    return is_website and participant.stage in _STAGES_WITH_FRAME and not participant.is_over


def _ending(participant: Participant) -> Ending:
    if participant.status == Status.WITHDRAWN:
        return Ending.NO_CONSENT
    if participant.status == Status.ABANDONED and not participant.is_stopped_by_exclusion:
        return Ending.ABANDONED
    return Ending.COMPLETED


def for_link(page: Page, caller: Caller, participant: Participant) -> Page:
    """Return the page as a link shows it."""
    if page.template == "done":
        way_back = caller.way_back(_ending(participant))
        console_url = overview_url(participant.study) if caller.link.is_preview else None
        return Page("remote/done", page.context | {"way_back": way_back, "console_url": console_url})
    if page.template == "question" and has_frame(participant) and not page.context["task"].deck:
        return Page("remote/question", page.context | {"is_browsing": True})
    return Page(page.template, page.context | {"is_browsing": page.template == "loading"})


def frame_facts(seat: Seat, participant: Participant, held_tag: str) -> dict[str, Any]:
    """Return what the page's script needs for the site's frame. `held_tag` names the frame that it has already."""
    tag = visit_tag(seat.token, participant.block_number)
    facts: dict[str, Any] = {"tag": tag}
    if tag != held_tag:
        facts |= {"settings": frame_settings(seat, participant), "lastPage": _last_page(participant)}
    return facts


def _last_page(participant: Participant) -> str:
    """Return where the participant was, on whichever device, or "" if the open question has yet to begin afresh."""
    since = participant.browsing_since or participant.block.started_at
    if participant.opening != Opening.SHOWN or since is None:
        return ""
    page = page_now_open(participant)
    return page.url if page and page.at >= since else ""
