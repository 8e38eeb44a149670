"""Reading, locking and saving the rows of one participant, as they go through a study."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet, prefetch_related_objects

from studysite.runtime.compiled import compiled
from studysite.studies.models import Block, Participant, Trial


@compiled
def admitted_by(code: int) -> QuerySet[Participant]:
    """Return the participant whom the code with this key has admitted, in a list that is empty if there is none."""
    return Participant.objects.select_related("version").filter(code=code)


@compiled
def _locked_participants(key: int) -> QuerySet[Participant]:
    """Nothing that can change is joined. PostgreSQL would join it as it was before the wait, or find no row at all."""
    return Participant.objects.select_for_update(of=["self"], no_key=True).select_related("study").filter(pk=key)


@compiled
def _blocks(participant: int, number: int) -> QuerySet[Block]:
    return Block.objects.filter(participant=participant, number=number)


@compiled
def _trials(block: int, positions: list[int]) -> QuerySet[Trial]:
    return Trial.objects.filter(block=block, position__in=positions)


def _only(found: list[Participant]) -> Participant:
    if not found:
        raise Participant.DoesNotExist
    return with_block(found[0])


def with_block(participant: Participant) -> Participant:
    """Return the same participant, with their present block read from the database."""
    (block,) = _blocks(participant.pk, participant.block_number)
    block.participant = participant
    participant.block = block
    return participant


def with_code(code: int) -> Participant:
    """Return the participant who was `admitted_by` this code, with their block. Raises Participant.DoesNotExist."""
    return _only(admitted_by(code))


@contextmanager
def locked(participant: Participant) -> Iterator[Participant]:
    """Give the participant as they are now, locked. They and their block are saved at the end."""
    if participant.is_in_memory:
        yield participant
        return
    with transaction.atomic():
        fresh = _only(_locked_participants(participant.pk))
        if fresh.version_id == participant.version_id:
            fresh.version = participant.version  # A version never changes.
        yield fresh
        fresh.save()
        fresh.block.save()


@contextmanager
def in_memory(participant: Participant) -> Iterator[Participant]:
    """Apply every step to this very object, and save it with its blocks and trials only at the end.

    It is for a simulated participant, whom nobody else can see until the transaction that enrolled them has ended.
    """
    prefetch_related_objects([participant], "blocks__trials")
    participant.is_in_memory = True
    yield participant
    participant.is_in_memory = False
    participant.save()
    for block in participant.ordered_blocks:
        block.save()
    trials = [trial for block in participant.ordered_blocks for trial in block.trials.all()]
    fields = [field.name for field in Trial._meta.fields if not field.primary_key]
    # This updates them all in one statement, at a tenth of the cost of `bulk_update`.
    Trial.objects.bulk_create(trials, update_conflicts=True, unique_fields=["id"], update_fields=fields)


def save(participant: Participant, row: Block | Trial, fields: list[str] | None = None) -> None:
    """Save one of a locked participant's blocks or trials, or only these fields of it."""
    if not participant.is_in_memory:
        row.save(update_fields=fields)


def trials_at(participant: Participant, *positions: int) -> dict[int, Trial]:
    """Return, by their positions, those of these trials that are in the participant's present block."""
    block = participant.block
    if participant.is_in_memory:
        return {trial.position: trial for trial in block.trials.all() if trial.position in positions}
    return {trial.position: trial for trial in _trials(block.pk, list(positions))}


def trial_at(participant: Participant, position: int) -> Trial | None:
    """Return the trial at this position, or None unless it is in the participant's present block."""
    return trials_at(participant, position).get(position)


def present_trial(participant: Participant) -> Trial:
    """Return the trial that the participant is at."""
    return trials_at(participant, participant.position)[participant.position]
