"""The participants, and each one's trail."""

from collections import defaultdict
from datetime import datetime
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from studysite.console.access import proctors_too, researchers, study_named
from studysite.console.paging import PAGE_SIZE, page_of
from studysite.console.room import seat_state
from studysite.design.questionnaire import items
from studysite.studies.clock import moment
from studysite.studies.models import Participant
from studysite.studies.pages import site_pages
from studysite.studies.payments import due_to, dues


@researchers
def index(request: HttpRequest, name: str) -> HttpResponseBase:
    study = study_named(name)
    people = study.participants.order_by("cohort", "number")
    listed = page_of(request, lambda offset: list(people.values_list("pk", flat=True)[offset : offset + PAGE_SIZE + 1]))
    context = {"study": study, "listed": listed, "dues": dues(people.filter(pk__in=listed.rows))}
    return render(request, "console/people.html", context)


def _trail(person: Participant) -> list[tuple[Any, ...]]:
    from studysite.studies.tables import view_rows

    trials, views = list(person.trials.all()), defaultdict(list)
    with site_pages(person.design.sites[person.site]) as pages:
        answers = {task.id: set(map(pages.page_of, task.pages)) for task in person.tasks.values()}
        for view in view_rows(person, trials, person.events.order_by("at", "pk"), pages):
            more = {"at": datetime.fromisoformat(view["at"]), "is_answer": view["page"] in answers[view["question"]]}
            views[view["question"]].append(view | more)
    return [(trial, person.tasks[trial.question].text, views[trial.question]) for trial in trials]


@proctors_too
def person(request: HttpRequest, name: str, number: int) -> HttpResponseBase:
    study = study_named(name)
    found = get_object_or_404(study.participants, pk=number)
    context = {"study": study, "person": found, "seat": seat_state(found, moment()), "due": due_to(found)}
    if request.user.is_staff:
        given = dict(found.replies.values_list("item", "value"))
        replies = [(item, given[item.id]) for item in items(found.design) if item.id in given]
        context |= {"trail": _trail(found), "replies": replies}
    return render(request, "console/person.html", context | {"actions": found.actions.all()})
