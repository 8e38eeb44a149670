"""One participant: the pages that they saw, and what a proctor can do for them."""

from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from analysis.sorts.deck import Pile, read_piles
from crawler.errors import UserError
from studysite.console.access import back, proctors_too, study_named
from studysite.console.actions import visible_actions
from studysite.console.forms import chosen_action
from studysite.console.room_forms import AddTimeForm, PaymentForm, ReasonForm, WithdrawalForm
from studysite.console.seat_states import seat_states
from studysite.design.questionnaire import items
from studysite.design.questions import Item
from studysite.jobs.visits import Visit, visits_of
from studysite.studies import proctoring
from studysite.studies.clock import moment
from studysite.studies.models import Block, Participant, Trial
from studysite.studies.payments import due_to, mark_paid


class TrialPath(NamedTuple):
    """A trial, with its question's text and the views that it took."""

    trial: Trial
    text: str
    steps: list[Visit]
    piles: list[Pile]  # of a card sort


class ShownReply(NamedTuple):
    """A questionnaire item, and what was put in it."""

    item: Item
    value: str


class ShownBlock(NamedTuple):
    """A block, with the path of each of its trials and the replies that followed it."""

    block: Block
    paths: list[TrialPath]
    replies: list[ShownReply]


def _shown_blocks(person: Participant) -> list[ShownBlock]:
    """Return each block that has trials. Someone who has withdrawn has none."""
    trials = list(person.trials.select_related("block"))
    visits = defaultdict(list)
    for visit in visits_of(person):
        visits[visit.view.trial].append(visit)
    shown = []
    for block in person.ordered_blocks:
        paths = [_path(block, trial, visits[trial]) for trial in trials if trial.block_id == block.pk]
        if paths:
            shown.append(ShownBlock(block, paths, _replies(person, block.number)))
    return shown


def _path(block: Block, trial: Trial, steps: list[Visit]) -> TrialPath:
    task = block.tasks[trial.question]
    return TrialPath(trial, task.text, steps, read_piles(trial.answer) if task.deck else [])


def _replies(person: Participant, block_number: int) -> list[ShownReply]:
    """Return the replies that followed the block with this number, or for 0 those that were given once."""
    given = dict(person.replies.filter(block_number=block_number).values_list("item", "value"))
    return [ShownReply(item, given[item.id]) for item in items(person.design) if item.id in given]


def _person_page(request: HttpRequest, person: Participant, **refused: Form) -> HttpResponse:
    context = {
        "study": person.study,
        "person": person,
        "seat": seat_states(request, person.study, [person])[0],
        "due": due_to(person),
        "actions": visible_actions(request, person.actions.all()),
        "time_form": AddTimeForm(),
        "reason_form": ReasonForm(),
        "withdrawal_form": WithdrawalForm(person.label),
        "is_refused": bool(refused),
        **refused,
    }
    if request.user.is_staff:
        context["replies"] = _replies(person, block_number=0)
        context["shown_blocks"] = _shown_blocks(person)
    return render(request, "console/person.html", context)


def _set_paused(request: HttpRequest, person: Participant, action: str) -> HttpResponseBase:
    proctoring.pause(person, action == "pause", request.user.get_username(), moment())
    return back(request)


def _add_time(request: HttpRequest, person: Participant) -> HttpResponseBase:
    form = AddTimeForm(request.POST)
    if not form.is_valid():
        return _person_page(request, person, time_form=form)
    minutes = form.cleaned_data["minutes"]
    proctoring.add_time(person, minutes, request.user.get_username(), moment())
    messages.success(request, f"Added {minutes:g} min for {person.label}.")
    return back(request)


def _move(request: HttpRequest, person: Participant) -> HttpResponseBase:
    proctoring.move(person, request.user.get_username(), moment())
    messages.success(request, f"The seat is closed. The clock waits until {person.code} is entered at another.")
    return back(request)


def _act_with_reason(request: HttpRequest, person: Participant, action: str) -> HttpResponseBase:
    form = ReasonForm(request.POST)
    if not form.is_valid():
        return _person_page(request, person, reason_form=form)
    text = form.cleaned_data["text"]
    who = request.user.get_username()
    if action == "note":
        proctoring.write_note(person, text, who)
    elif action == "end":
        proctoring.end_early(person, text, who, moment())
    else:
        proctoring.exclude(person, text, who, moment())
    return back(request)


def _include(request: HttpRequest, person: Participant) -> HttpResponseBase:
    proctoring.include(person, request.user.get_username(), moment())
    return back(request)


def _withdraw(request: HttpRequest, person: Participant) -> HttpResponseBase:
    form = WithdrawalForm(person.label, request.POST)
    if not form.is_valid():
        return _person_page(request, person, withdrawal_form=form)
    proctoring.withdraw(person, request.user.get_username(), moment())
    return back(request)


def _pay(request: HttpRequest, person: Participant) -> HttpResponseBase:
    form = PaymentForm(request.POST)
    if not form.is_valid():
        raise UserError("The amount must be a number, with at most two decimal places.")
    amount = form.cleaned_data["amount"].quantize(Decimal("0.01"))
    mark_paid(person, amount, request.user.get_username(), moment())
    return back(request)


# What each button does, by its value.
_ACTIONS: dict[str, Callable[[HttpRequest, Participant], HttpResponseBase]] = {
    "pause": partial(_set_paused, action="pause"),
    "resume": partial(_set_paused, action="resume"),
    "time": _add_time,
    "move": _move,
    "note": partial(_act_with_reason, action="note"),
    "end": partial(_act_with_reason, action="end"),
    "exclude": partial(_act_with_reason, action="exclude"),
    "include": _include,
    "withdraw": _withdraw,
    "pay": _pay,
}


@proctors_too
def detail(request: HttpRequest, name: str, number: int) -> HttpResponseBase:
    """Show one participant, or carry out what a proctor has chosen to do for them."""
    person = get_object_or_404(study_named(name).participants, pk=number)
    if request.method != "POST":
        return _person_page(request, person)
    act = _ACTIONS[chosen_action(request, _ACTIONS)]
    return act(request, person)
