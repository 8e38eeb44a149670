"""What each participant is owed, and what they were paid."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from functools import cache, cached_property
from typing import Any, NamedTuple

from django.db.models import Case, Count, Func, OuterRef, Q, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Cast

from studysite.design.schema import Design, Payment
from studysite.studies import progress
from studysite.studies.clock import Moment
from studysite.studies.models import Outcome, Participant, RoomAction, Trial, Version
from studysite.studies.models.participants import COMPLETED, STOPPED_BY_EXCLUSION
from studysite.studies.proctoring import record

_NOTHING = Decimal("0.00")


class Payer(StrEnum):
    """Who pays a participant."""

    RESEARCHER = "researcher"
    PANEL = "panel"  # It pays the flat fee, and the researcher pays the rest as a bonus.
    NOBODY = "nobody"  # They came from a panel, and have not earned its completion code.


def panel_pays_fee(design: Design) -> bool:
    """Whether the design has a panel that pays the flat fee itself. Sona gives only credit."""
    return design.recruitment is not None and design.recruitment.platform != "sona"


@dataclass(frozen=True)
class Balance:
    """Someone's terms of payment, the number of their paid answers, what was marked as paid, and who pays them."""

    terms: Payment
    correct: int
    marked: Decimal
    payer: str  # a Payer

    @property
    def is_payable(self) -> bool:
        """Whether the terms apply to them."""
        return self.payer != Payer.NOBODY

    @cached_property
    def owed(self) -> Decimal:
        """What they have earned in all."""
        return self.terms.owed(self.correct) if self.is_payable else _NOTHING

    @cached_property
    def paid(self) -> Decimal:
        """What they were given in all, with any flat fee that their panel pays."""
        if self.payer == Payer.PANEL:
            return max(self.marked, self.terms.flat)
        return self.marked

    @cached_property
    def outstanding(self) -> Decimal:
        """What is still to be paid."""
        return max(self.owed - self.paid, _NOTHING)

    @cached_property
    def overpaid(self) -> Decimal:
        """What they were given beyond what they are now owed, as after a regrade or a withdrawal."""
        return max(self.paid - self.owed, _NOTHING)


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
    alike = _with_claims(participants, designs).values_list("version", "correct", "paid", "payer").annotate(Count("pk"))
    sums = dict.fromkeys(Totals._fields, _NOTHING)
    for version, correct, marked, payer, people in alike.order_by():
        balance = Balance(designs[version].payment, correct, marked, payer)
        sums["owed"] += people * balance.owed
        sums["paid"] += people * balance.paid
        sums["outstanding"] += people * balance.outstanding
        sums["overpaid"] += people * balance.overpaid
    return Totals(**sums)


def dues(participants: QuerySet[Participant]) -> list[Due]:
    """What each of these participants is owed. Unscored questions are paid too; practice questions are not."""
    people = participants.select_related("code", "session").prefetch_related("version", "blocks")
    counted = _with_claims(people, _designs(participants))
    return [Due(person.design.payment, person.correct, person.paid, person.payer, person) for person in counted]


def listed_dues(participants: QuerySet[Participant], *fields: str) -> Iterator[tuple[Balance, list[Any]]]:
    """Yield each participant's balance, and the values of these fields. For lists of everyone, `dues` is too slow."""
    designs = _designs(participants)

    @cache  # Few balances differ, and making each person's Decimal would cost more than the query.
    def balance(version: int, correct: int, marked: str, payer: str) -> Balance:
        return Balance(designs[version].payment, correct, Decimal(marked).quantize(_NOTHING), payer)

    claims = _with_claims(participants, designs)
    rows = claims.values_list("version", "correct", Cast("paid", TextField()), "payer", *fields)
    for version, correct, marked, payer, *values in rows:
        yield balance(version, correct, marked, payer), values


def _designs(participants: QuerySet[Participant]) -> dict[int, Design]:
    """Those that the participants were given, by the id of their version."""
    return {version.pk: version.design for version in Version.objects.filter(pk__in=participants.values("version"))}


def _with_claims(participants: QuerySet[Participant], designs: dict[int, Design]) -> QuerySet[Any]:
    """Each gains `correct`, the number of their paid answers, and their `payer`."""
    right = Trial.objects.filter(block__participant=OuterRef("pk"), outcome=Outcome.CORRECT)
    for version, design in designs.items():
        if practice := [question.id for question in design.questions if question.practice]:
            right = right.exclude(block__participant__version=version, question__in=practice)
    correct = Subquery(right.order_by().values(count=Func("pk", function="COUNT")))
    return participants.annotate(correct=correct, payer=_payer(designs))


def _payer(designs: dict[int, Design]) -> Case | Value:
    """The expression for a participant's `Payer`."""
    with_panel = [version for version, design in designs.items() if design.recruitment]
    if not with_panel:  # This spares the joins.
        return Value(Payer.RESEARCHER.value)
    with_paying_panel = [version for version in with_panel if panel_pays_fee(designs[version])]
    is_from_panel = Q(version__in=with_panel, session__link__uses_panel=True)
    has_code = Q(status__in=COMPLETED) | STOPPED_BY_EXCLUSION
    has_id = Q(code__arrival__panel_id__gt="")  # A pilot may come by the panel's link without one.
    return Case(
        When(is_from_panel & ~has_code, then=Value(Payer.NOBODY.value)),
        When(has_id, version__in=with_paying_panel, then=Value(Payer.PANEL.value)),
        default=Value(Payer.RESEARCHER.value),
    )


def due_to(participant: Participant) -> Due:
    """What this participant is owed."""
    return dues(Participant.objects.filter(pk=participant.pk))[0]


def mark_paid(participant: Participant, amount: Decimal, who: str, now: Moment) -> None:
    """Record that they have been given `amount` in all, so that marking twice pays once."""
    with progress.changing(participant, now) as person:
        if person.paid != amount:
            record(person, who, RoomAction.PAY, f"{amount} in all; it was {person.paid}")
            person.paid = amount
