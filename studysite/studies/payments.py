"""What each participant is owed, and what they were paid."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property
from typing import Any, NamedTuple

from django.db.models import Count, Func, OuterRef, QuerySet, Subquery, TextField
from django.db.models.functions import Cast

from studysite.design.schema import Design, Payment
from studysite.studies import progress
from studysite.studies.clock import Moment
from studysite.studies.models import Outcome, Participant, RoomAction, Trial, Version
from studysite.studies.proctoring import record

_NOTHING = Decimal("0.00")


@dataclass(frozen=True)
class Balance:
    """Someone's terms of payment, the number of their paid answers, and what they were paid."""

    terms: Payment
    correct: int
    paid: Decimal

    @cached_property
    def owed(self) -> Decimal:
        """What they have earned in all."""
        return self.terms.owed(self.correct)

    @cached_property
    def outstanding(self) -> Decimal:
        """What is still to be paid."""
        return max(self.owed - self.paid, _NOTHING)

    @cached_property
    def overpaid(self) -> Decimal:
        """What they were given beyond what they are now owed, as after a regrade or a withdrawal."""
        return max(self.paid - self.owed, _NOTHING)

    @cached_property
    def bonus(self) -> Decimal:
        """What is still to be paid, if a panel pays the flat fee."""
        return max(self.owed - max(self.terms.flat, self.paid), _NOTHING)


@dataclass(frozen=True)
class Due(Balance):
    """A participant's balance."""

    participant: Participant


class Totals(NamedTuple):
    """The sums over several participants."""

    owed: Decimal
    paid: Decimal
    outstanding: Decimal
    overpaid: Decimal


def totals(participants: QuerySet[Participant]) -> Totals:
    """Sum up what these participants are due. One person's overpayment is never set against what another is owed."""
    designs = _designs(participants)
    alike = _with_correct(participants, designs).values_list("version", "correct", "paid").annotate(Count("pk"))
    sums = dict.fromkeys(Totals._fields, _NOTHING)
    for version, correct, paid, people in alike.order_by():
        balance = Balance(designs[version].payment, correct, paid)
        sums["owed"] += people * balance.owed
        sums["paid"] += people * paid
        sums["outstanding"] += people * balance.outstanding
        sums["overpaid"] += people * balance.overpaid
    return Totals(**sums)


def dues(participants: QuerySet[Participant]) -> list[Due]:
    """What each of these participants is owed. Unscored questions are paid too; practice questions are not."""
    people = participants.select_related("code", "session").prefetch_related("version", "blocks")
    counted = _with_correct(people, _designs(participants))
    return [Due(person.design.payment, person.correct, person.paid, person) for person in counted]


def listed_dues(participants: QuerySet[Participant], *fields: str) -> Iterator[tuple[Balance, list[Any]]]:
    """Yield each participant's balance, and the values of these fields. For lists of everyone, `dues` is too slow."""
    designs = _designs(participants)

    @cache  # Few balances differ, and making each person's Decimal would cost more than the query.
    def balance(version: int, correct: int, paid: str) -> Balance:
        return Balance(designs[version].payment, correct, Decimal(paid).quantize(_NOTHING))

    rows = _with_correct(participants, designs).values_list("version", "correct", Cast("paid", TextField()), *fields)
    for version, correct, paid, *values in rows:
        yield balance(version, correct, paid), values


def _designs(participants: QuerySet[Participant]) -> dict[int, Design]:
    """Those that the participants were given, by the id of their version."""
    return {version.pk: version.design for version in Version.objects.filter(pk__in=participants.values("version"))}


def _with_correct(participants: QuerySet[Participant], designs: dict[int, Design]) -> QuerySet[Any]:
    """Each gains `correct`, the number of their paid answers."""
    right = Trial.objects.filter(block__participant=OuterRef("pk"), outcome=Outcome.CORRECT)
    for version, design in designs.items():
        if practice := [question.id for question in design.questions if question.practice]:
            right = right.exclude(block__participant__version=version, question__in=practice)
    return participants.annotate(correct=Subquery(right.order_by().values(count=Func("pk", function="COUNT"))))


def due_to(participant: Participant) -> Due:
    """What this participant is owed."""
    return dues(Participant.objects.filter(pk=participant.pk))[0]


def mark_paid(participant: Participant, amount: Decimal, who: str, now: Moment) -> None:
    """Record that they have been given `amount` in all, so that marking twice pays once."""
    with progress.changing(participant, now) as person:
        if person.paid != amount:
            record(person, who, RoomAction.PAY, f"{amount} in all; it was {person.paid}")
            person.paid = amount
