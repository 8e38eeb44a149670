"""Correcting an answer key after the design has frozen."""

from decimal import Decimal
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from crawler.errors import UserError
from studysite.design.loading import parse
from studysite.design.schema import Design
from studysite.studies.catalogue import add_version, locked
from studysite.studies.models import Action, Outcome, Study, Trial
from studysite.studies.payments import dues
from studysite.studies.proctoring import record
from studysite.studies.progress import grade


class Regraded(NamedTuple):
    trial: Trial
    before: str
    after: str
    owed_before: Decimal
    owed_after: Decimal  # once all of this participant's trials are regraded


def _without_keys(design: Design) -> Any:
    key = {"correct", "pages", "tolerance"}
    hidden = {
        "questions": {"__all__": {"tolerance": True, "answers": {"__all__": key}}},
        "sites": {"__all__": {"crawl"}},
    }
    return design.model_dump(exclude=hidden), design.cells  # type: ignore[arg-type]


def key_changes(old: Design, new: Design) -> list[str]:
    if _without_keys(old) != _without_keys(new):
        raise UserError(
            "The design is frozen. Only the answer keys (correct, pages and tolerance) and a site's crawl may change."
        )
    changes = [
        f"The crawl of {name} changed from {site.crawl or 'none'} to {new.sites[name].crawl or 'none'}."
        for name, site in old.sites.items()
        if site.crawl != new.sites[name].crawl
    ]
    for site, tasks in old.tasks.items():
        for question, task in tasks.items():
            for part in ("correct", "pages", "tolerance"):
                before, after = getattr(task, part), getattr(new.tasks[site][question], part)
                if before != after:
                    texts = [
                        (" | ".join(value) or "none") if isinstance(value, tuple) else value
                        for value in (before, after)
                    ]
                    changes.append(f"In the key of {question} on {site}, {part} changed from {texts[0]} to {texts[1]}.")
    return changes


def preview_regrade(study: Study, source: str) -> tuple[list[str], list[Regraded]]:
    """What would change in the keys, and whose trials. Stores nothing."""
    design = parse(source)
    changes = key_changes(study.design, design)
    people = study.participants.filter(version=study.version)
    owed = {due.participant.pk: due.owed for due in dues(people)}
    now_owed = dict(owed)
    flipped = []
    answered = Trial.objects.filter(participant__in=people, outcome__in=(Outcome.CORRECT, Outcome.WRONG))
    for trial in answered.select_related("participant").order_by("participant", "position"):
        site = trial.participant.site
        task = design.tasks[site][trial.question]
        outcome = grade(design, site, task, trial.answer, trial.evidence_url)
        if outcome != trial.outcome:
            flipped.append((trial, outcome))
            sign = 0 if task.practice else 1 if outcome == Outcome.CORRECT else -1
            now_owed[trial.participant_id] += sign * design.payment.per_correct
    return changes, [
        Regraded(trial, trial.outcome, outcome, owed[trial.participant_id], now_owed[trial.participant_id])
        for trial, outcome in flipped
    ]


@transaction.atomic
def regrade(study: Study, source: str, who: str) -> tuple[list[str], list[Regraded]]:
    study = locked(study)
    people = study.participants.filter(version=study.version)
    # With their rows locked, nobody answers under the old key from here on.
    list(people.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    changes, regraded = preview_regrade(study, source)
    for change in regraded:
        person = change.trial.participant
        Trial.objects.filter(pk=change.trial.pk).update(outcome=change.after)
        amounts = f"owed {change.owed_before} before and {change.owed_after} now; {person.paid} had been paid"
        record(person, who, "regrade", f"{change.trial.question}: {change.before} became {change.after}; {amounts}")
    people.update(version=add_version(study, source), changed_at=timezone.now())
    for text in changes:
        Action.objects.create(study=study, who=who, kind="correct the key", detail=text)
    return changes, regraded
