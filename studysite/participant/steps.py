"""One function for each stage of a study.

Each takes the form that was posted at its stage, or None if the page is only being opened. It either applies the form
and returns None, or returns the page to show.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.http import QueryDict
from django.utils.translation import gettext as _

from studysite.browsing.event_store import page_now_open
from studysite.design.blocks import starts_afresh
from studysite.design.questionnaire import ease_item, items
from studysite.participant.forms import ConsentForm, ItemsForm, StepForm, first_error
from studysite.participant.in_tree import respond_in_tree
from studysite.questions.form import answer_form
from studysite.studies import progress, rows
from studysite.studies.clock import Moment
from studysite.studies.enrolment import enrol
from studysite.studies.models import Code, Outcome, Participant, Stage
from studysite.studies.models.participants import Opening
from studysite.studies.payments import due_to


class Page(NamedTuple):
    """A page to show. If its context holds an `error`, the form that was sent has been refused."""

    template: str  # its name in templates/participant, without the ending
    context: dict[str, Any]


Step = Callable[[Participant, QueryDict | None, Moment], Page | None]


def consent(code: Code, posted: QueryDict | None, now: Moment) -> Page | None:
    """Ask the holder of a code for consent, and enrol them once they give it."""
    form = ConsentForm(code.session.study.design, posted)
    if form.is_valid():
        enrol(code, now, form.cleaned_data["stratum"])
        return None
    return consent_page(form)


def consent_page(form: ConsentForm) -> Page:
    """Return the page that asks for consent, with what was chosen and what was wrong if the form was refused."""
    stratum = form.cleaned_data.get("stratum", "") if form.is_bound else ""
    return Page("consent", {"error": first_error(form), "stratum": stratum})


def questionnaire(participant: Participant, posted: QueryDict | None, now: Moment) -> Page | None:
    """Ask the items of the participant's stage: before the questions, after a block or after them all."""
    form = ItemsForm(items(participant.design, participant.stage), posted)
    if form.is_valid():
        progress.reply(participant, participant.stage, form.replies(), now)
        return None
    fields = form.shown_items()
    context = {
        "fields": fields,
        "has_required": any(field.is_required for field in fields),
        "follows_questions": participant.stage == Stage.BLOCK or not items(participant.design, "block"),
        "error": form.error(),
    }
    return Page("questionnaire", context)


def instructions(participant: Participant, posted: QueryDict | None, now: Moment) -> Page | None:
    """Show the instructions for the participant's cell, until they press Start."""
    if posted is not None:
        progress.ready(participant, now)
        return None
    design = participant.design
    block = participant.block
    tasks = [block.tasks[question] for question in block.trials.values_list("question", flat=True)]
    context = {
        "treatment": design.treatments[block.treatment],
        "site": design.sites[block.site],
        "time": block.allowed / 60,
        "count": len(tasks),
        "has_sorts": any(task.deck for task in tasks),
        "has_practice": any(task.practice for task in tasks),
        "has_own_limits": any(task.time_limit for task in tasks),
        "starts_afresh": any(starts_afresh(design, task, is_first=False) for task in tasks),
    }
    return Page("instructions", context)


def waiting_room(participant: Participant, posted: QueryDict | None, now: Moment) -> Page:
    """Ask the participant to wait until the proctor starts the session."""
    return Page("waiting_room", {})


def respond(participant: Participant, position: int, posted: QueryDict, now: Moment) -> str:
    """Apply an answer, a draft or a skip to the trial at this position. Return why it was refused, or else ""."""
    trial = rows.trial_at(participant, position)
    if trial is None:
        return ""
    task = participant.block.tasks[trial.question]
    form = answer_form(task, posted)
    if not form.is_valid():
        return first_error(form)
    if task.tree:
        respond_in_tree(participant, position, task, form.cleaned_data, now)
        return ""
    action = form.cleaned_data["action"]
    answer = form.cleaned_data["answer"]
    evidence = form.cleaned_data["evidence"]
    digest = ""
    if action == "answer":
        if not evidence and not task.deck and (page := page_now_open(participant)):
            evidence = page.url
            digest = page.digest
        if not form.is_complete(answer, evidence):
            return _("Please give an answer, or skip the question.")
    progress.respond(participant, position, action, answer, evidence, now, digest)
    return ""


def question(participant: Participant, posted: QueryDict | None, now: Moment) -> Page | None:
    """Ask the current question, with the stored draft or with the input that was just refused."""
    error = ""
    if posted is not None:
        error = respond(participant, participant.position, posted, now)
        if not error:
            return None
    if participant.holds:
        return Page("paused", {})
    if participant.opening == Opening.LOADING:
        return Page("loading", {})
    position = participant.position
    place = participant.place_in_block
    trials = rows.trials_at(participant, position - 1, position)
    trial = trials[position]
    earlier = trials.get(position - 1)
    task = participant.block.tasks[trial.question]
    if task.deck:
        task = task._replace(deck=task.deck.shuffled(f"{participant.design.seed} {participant.label} {task.id}"))
    context = {
        "task": task.without_key(),
        "form": answer_form(task, posted, initial={"answer": trial.answer, "evidence": trial.evidence_url}),
        "open_page": lambda: page_now_open(participant),  # Only the lab's template calls it.
        "earlier": earlier,
        "place": place,
        "left": participant.block.size - place + 1,
        "error": error,
    }
    return Page("question", context)


def ease(participant: Participant, posted: QueryDict | None, now: Moment) -> Page | None:
    """Ask how easy the last question was. The rating may be left out, unless the design requires it."""
    item = ease_item(participant.design)
    form = ItemsForm([item], posted)
    if form.is_valid():
        rating = form.replies()[str(item.id)]
        progress.rate_ease(participant, participant.position, int(rating) if rating else None, now)
        return None
    has_timed_out = rows.present_trial(participant).outcome == Outcome.TIMED_OUT
    return Page("ease", {"field": form.shown_items()[0], "has_timed_out": has_timed_out, "error": form.error()})


def done(participant: Participant, posted: QueryDict | None, now: Moment) -> Page:
    """Thank the participant, and show what they are owed."""
    return Page("done", {"due": due_to(participant)})


STEPS: dict[str, Step] = {
    Stage.BEFORE: questionnaire,
    Stage.INSTRUCTIONS: instructions,
    Stage.WAITING_ROOM: waiting_room,
    Stage.QUESTION: question,
    Stage.EASE: ease,
    Stage.BLOCK: questionnaire,
    Stage.AFTER: questionnaire,
    Stage.DONE: done,
}


def respond_late(participant: Participant, posted: QueryDict, now: Moment) -> None:
    """Keep what a question's form holds, though the participant has been moved or their deadline has come."""
    position = StepForm(posted).question_position
    if position is not None:
        respond(participant, position, posted, now)


def take_step(participant: Participant, posted: QueryDict, now: Moment) -> Page | None:
    """Return the page of the participant's step, or None once the form that was sent has been dealt with."""
    sent_step = StepForm(posted).step_name
    if sent_step and sent_step != participant.step:
        # A stale form changes nothing, unless it holds what was chosen as the deadline came.
        respond_late(participant, posted, now)
        return None
    return STEPS[participant.stage](participant, posted if sent_step else None, now)
