"""Grading stored answers again: after a key was corrected, or under the rules of a newer navlab."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from analysis.words import counted
from crawler import __version__
from crawler.errors import UserError
from studysite.design.loading import parse
from studysite.design.schema import Design
from studysite.questions.task import Task
from studysite.studies.grader import Grader
from studysite.studies.lifecycle import add_version, locked
from studysite.studies.models import Action, Cohort, Outcome, Participant, Study, Trial
from studysite.studies.payments import dues
from studysite.studies.proctoring import record

_KEY_PARTS = ("correct", "pages", "tolerance")
_RESPONSE = ("site", "question", "answer", "evidence_url", "evidence_digest", "outcome")


class Regraded(NamedTuple):
    """A trial whose outcome a regrade changes."""

    trial: Trial
    before: str
    after: str
    owed_before: Decimal
    owed_after: Decimal  # once all of this participant's trials are regraded
    paid: Decimal

    @property
    def participant(self) -> Participant:
        """Whose trial it is."""
        return self.trial.block.participant


class Regrade(NamedTuple):
    """All that a regrade changes."""

    key_changes: list[str]  # as sentences
    regraded: list[Regraded]


def differs_only_in_keys(old: Design, new: Design) -> bool:
    """Whether the designs are the same, apart from answer keys and the sites' crawls."""
    hidden: Any = {
        "questions": {"__all__": {"tolerance": True, "answers": {"__all__": set(_KEY_PARTS)}}},
        "sites": {"__all__": {"crawl"}},
    }
    return old.model_dump(exclude=hidden) == new.model_dump(exclude=hidden) and old.cells == new.cells


def key_changes(old: Design, new: Design) -> list[str]:
    """A sentence for each corrected key or crawl. Raises UserError if anything else differs."""
    if not differs_only_in_keys(old, new):
        raise UserError(
            "The design is frozen. Only the answer keys (correct, pages and tolerance) and a site's crawl may change."
        )
    for name, site in old.sites.items():
        if site.frozen and site.crawl != new.sites[name].crawl:
            raise UserError(f"Participants have seen {name} as the crawl {site.crawl} kept it, so that cannot change.")
    if old.offers_parents != new.offers_parents:
        raise UserError(
            "Items of a tree that hold others can be chosen only while some key names one. So this correction would "
            "change what participants are offered, and the design is frozen."
        )
    changes = [
        f"The crawl of {name} changed from {site.crawl or 'none'} to {new.sites[name].crawl or 'none'}."
        for name, site in old.sites.items()
        if site.crawl != new.sites[name].crawl
    ]
    for name, tasks in old.tasks.items():
        for question, task in tasks.items():
            changes.extend(_task_changes(name, task, new.tasks[name][question]))
    return changes


def _task_changes(site: str, old: Task, new: Task) -> Iterator[str]:
    for part in _KEY_PARTS:
        before = getattr(old, part)
        after = getattr(new, part)
        if before != after:
            yield f"In the key of {old.id} on {site}, {part} changed from {_worded(before)} to {_worded(after)}."


def _worded(value: tuple[str, ...] | Decimal) -> str:
    if isinstance(value, tuple):
        return " | ".join(value) or "none"
    return str(value)


def gradable(study: Study, design: Design, trials: QuerySet[Trial]) -> QuerySet[Any]:
    """Those of the trials whose question was put as this design puts it, in order, each with its `site`.

    A pilot may have answered an earlier design, whose other questions its keys say nothing about.
    """
    placed = trials.filter(block__participant__study=study).annotate(site=F("block__site"))
    for version in study.versions.filter(pk__in=study.participants.values("version")):
        for site, tasks in version.design.tasks.items():
            others = [task.id for task in tasks.values() if not _is_comparable(task, site, version.design, design)]
            if others:
                placed = placed.exclude(block__participant__version=version, site=site, question__in=others)
    return placed.order_by("block__participant", "position")


def _is_comparable(task: Task, site: str, old: Design, new: Design) -> bool:
    return _is_put_alike(task, new.tasks.get(site, {}).get(task.id)) and old.sites[site].home == new.sites[site].home


def _is_put_alike(old: Task, new: Task | None) -> bool:
    return new is not None and (old.text, old.kind, old.choices, old.tree) == (
        new.text,
        new.kind,
        new.choices,
        new.tree,
    )


def outdated_outcomes(study: Study, design: Design) -> list[tuple[Trial, Outcome]]:
    """The trials that this design's keys, under the present rules, grade otherwise than they are stored."""
    answered = gradable(study, design, Trial.objects.filter(outcome__in=(Outcome.CORRECT, Outcome.WRONG)))
    with Grader(design, study.digest_key) as grader:

        def is_outdated(response: Any) -> bool:
            return grader.outcome(response.site, response) not in (None, response.outcome)

        # Many people give the same response, and usually none is outdated.
        if not any(map(is_outdated, answered.order_by().values_list(*_RESPONSE, named=True).distinct())):
            return []
        graded = [(trial, grader.outcome(trial.site, trial)) for trial in answered if is_outdated(trial)]
    return [(trial, outcome) for trial, outcome in graded if outcome]


def preview_regrade(study: Study, source: str) -> Regrade:
    """What would change in the keys, and in whose trials. Stores nothing."""
    design = parse(source)
    if not study.is_frozen and not differs_only_in_keys(study.design, design):
        raise UserError("This changes more than the answer keys. Load it first, and then regrade.")
    changes = key_changes(study.design, design)
    outdated = outdated_outcomes(study, design)
    return Regrade(changes, _with_payments(study, outdated) if outdated else [])


def _with_payments(study: Study, outdated: list[tuple[Trial, Outcome]]) -> list[Regraded]:
    """The new outcomes, with what each participant is owed before and after all of theirs."""
    everyone = dues(study.participants.all())
    blocks = {block.pk: block for due in everyone for block in due.participant.blocks.all()}
    before = {due.participant: due for due in everyone}
    after = dict(before)
    for trial, outcome in outdated:
        trial.block = blocks[trial.block_id]
        person = trial.block.participant
        if not trial.block.tasks[trial.question].practice:
            gain = 1 if outcome == Outcome.CORRECT else -1
            after[person] = replace(after[person], correct=after[person].correct + gain)
    regraded = []
    for trial, outcome in outdated:
        due = before[trial.block.participant]
        regraded.append(Regraded(trial, trial.outcome, outcome, due.owed, after[due.participant].owed, due.paid))
    return regraded


@transaction.atomic
def regrade(study: Study, source: str, who: str) -> Regrade:
    """Put the keys of `source` in force, grade every stored answer by them, and record what changed."""
    study = locked(study)
    # With their rows locked, nobody answers under the old key from here on.
    list(study.participants.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    done = preview_regrade(study, source)
    by_rules_alone = outdated_outcomes(study, study.design) if study.is_frozen else []
    for change in done.regraded:
        person = change.participant
        Trial.objects.filter(pk=change.trial.pk).update(outcome=change.after, is_reviewed=False)
        amounts = f"owed {change.owed_before} before and {change.owed_after} now; {change.paid} had been paid"
        record(person, who, "regrade", f"{change.trial.question}: {change.before} became {change.after}; {amounts}")
    _put_in_force(study, source)
    for text in [*done.key_changes, *_rule_changes(done.regraded, {trial.pk for trial, _ in by_rules_alone})]:
        Action.objects.create(study=study, who=who, kind="correct the key", detail=text)
    return done


def _put_in_force(study: Study, source: str) -> None:
    """Pilots of an earlier design move on to these keys too, if nothing else has changed for them."""
    assert study.version is not None
    version = study.version if study.version.source == source else add_version(study, source)
    in_use = study.versions.filter(pk__in=study.participants.values("version"))
    alike = [other.pk for other in in_use if differs_only_in_keys(other.design, version.design)]
    study.participants.filter(version__in=alike).update(version=version)
    study.participants.update(changed_at=timezone.now())  # Stored reports are out of date.


def _rule_changes(regraded: list[Regraded], by_rules_alone: set[int]) -> list[str]:
    """For the report, which must say why real outcomes changed though their keys did not."""
    real = [row for row in regraded if row.trial.pk in by_rules_alone and row.participant.cohort == Cohort.REAL]
    if not real:
        return []
    outcomes = counted(len(real), "outcome")
    return [f"Grading again, by the rules of navlab {__version__} and the present crawl, changed {outcomes}."]
