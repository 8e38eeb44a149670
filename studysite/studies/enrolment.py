"""From a code to a participant: consent and assignment."""

import random
from collections import Counter
from itertools import count

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from analysis.cell import Cell
from analysis.sequences import choose_sequence, sequences
from crawler.errors import UserError
from studysite.design.assignment import choose_cell, question_order
from studysite.design.blocks import questions_of_block
from studysite.design.questionnaire import items
from studysite.runtime.compiled import compiled, first
from studysite.studies import places, progress, rows, stages
from studysite.studies.clock import Moment
from studysite.studies.codes import issue_codes
from studysite.studies.lifecycle import locked
from studysite.studies.models import Block, Code, Cohort, LabSession, Participant, Seat, Stage, Study, Trial
from studysite.studies.models.participants import Hold
from studysite.studies.seats import new_seat

PREVIEW_SESSION = "preview"


@compiled
def _last_numbers(study: int, cohort: str) -> QuerySet[Participant, int]:
    return (
        Participant.objects.filter(study=study, cohort=cohort).order_by("-number").values_list("number", flat=True)[:1]
    )


@compiled
def _pauses(session: int) -> QuerySet[LabSession, bool]:
    return LabSession.objects.filter(pk=session).values_list("is_paused", flat=True)


@transaction.atomic
def enrol(code: Code, now: Moment, stratum: str = "", cell: Cell | None = None) -> Participant:
    """Enrol the holder of this code, who has consented, beginning in `cell` or else where they are assigned to.

    Doing it again changes nothing.
    """
    study = locked(code.session.study)
    if existing := first(rows.admitted_by(code.pk)):
        return existing
    assert study.version is not None
    if code.cohort == Cohort.REAL and study.draft and not study.is_frozen:
        # These edits never made a valid study, and now cannot. From here on, a draft holds corrected keys only.
        Study.objects.filter(pk=study.pk).update(draft="", set_aside_draft=study.draft)
    design = study.design
    last_number = first(_last_numbers(study.pk, code.cohort)) or 0
    participant = Participant.objects.create(
        study=study,
        version=study.version,
        session=code.session,
        code=code,
        cohort=code.cohort,
        number=last_number + 1,
        stratum=stratum,
        consent_version=design.consent_version,
        consented_at=now.at,
        seen_at=now.at,
        stage=Stage.BEFORE if items(design, "before") else Stage.INSTRUCTIONS,
        holds=[Hold.ROOM] if first(_pauses(code.session_id)) else [],
    )
    rng = random.Random(f"{design.seed} {code.cohort} {participant.number}")
    counted = _blocks_of_cohort(participant)
    in_stratum = counted.filter(number=1, participant__stratum=stratum)
    if cell:
        group = next(group for group in design.groups if cell in group)
    else:
        group = _assign_group(participant, in_stratum, rng)
    if design.within:
        if cell:
            participant.sequence = _starting_in(cell, group, rng)
        else:
            participant.sequence = _assign_sequence(participant, group, in_stratum, rng)
        participant.save(update_fields=["sequence"])
    _add_blocks(participant, group, counted, rng)
    return participant


def _blocks_of_cohort(participant: Participant) -> QuerySet[Block]:
    """The blocks that count towards the balance of this participant's cohort."""
    cohort = participant.study.participants.filter(cohort=participant.cohort)
    counted = places.counted_in_balance(cohort, participant.design, participant.consented_at)
    return Block.objects.filter(participant__in=counted)


def _assign_group(participant: Participant, in_stratum: QuerySet[Block], rng: random.Random) -> tuple[Cell, ...]:
    """Return the cells that the participant will meet. Between subjects, that is one.

    `in_stratum` are the first blocks of those who count in their stratum.
    """
    groups = {group[0]: group for group in participant.design.groups}
    name_of = {cell: name for name, group in groups.items() for cell in group}
    in_session = Counter(dict.fromkeys(groups, 0))
    in_all = in_session.copy()
    here = Count("pk", filter=Q(participant__session=participant.session_id))
    sizes = in_stratum.values_list("site", "treatment").annotate(everywhere=Count("pk"), here=here)
    for site, treatment, size, size_here in sizes:
        if name := name_of.get(Cell(site, treatment)):  # A pilot's earlier design may have had other cells.
            in_all[name] += size
            in_session[name] += size_here
    return groups[choose_cell(list(groups), in_session, in_all, rng)]


def _assign_sequence(
    participant: Participant, group: tuple[Cell, ...], in_stratum: QuerySet[Block], rng: random.Random
) -> int:
    in_group = in_stratum.filter(
        site__in={cell.site for cell in group}, treatment__in={cell.treatment for cell in group}
    )
    in_session = in_group.filter(participant__session=participant.session)
    return choose_sequence(len(group), count_sequences(in_group), count_sequences(in_session), rng)


def _starting_in(cell: Cell, group: tuple[Cell, ...], rng: random.Random) -> int:
    """Return any sequence whose first block is in this cell."""
    everyone = sequences(len(group))
    return rng.choice([index for index, sequence in enumerate(everyone) if group[sequence[0].level] == cell])


def count_sequences(first_blocks: QuerySet[Block]) -> Counter[int]:
    """How many of the participants whose first blocks these are have each sequence."""
    return Counter(dict(first_blocks.values_list("participant__sequence").annotate(Count("pk"))))


def count_cells(blocks: QuerySet[Block]) -> Counter[Cell]:
    """How many of these blocks lie in each cell."""
    sizes = blocks.values_list("site", "treatment").annotate(Count("pk"))
    return Counter({Cell(site, treatment): size for site, treatment, size in sizes})


def _add_blocks(
    participant: Participant, group: tuple[Cell, ...], counted: QuerySet[Block], rng: random.Random
) -> None:
    """Give the participant the blocks of their sequence, with all their trials."""
    design = participant.design
    trials: list[Trial] = []
    for number, slot in enumerate(sequences(len(group))[participant.sequence], 1):
        block = _add_block(participant, number, group[slot.level], slot.question_set + 1, counted)
        asked = questions_of_block(design, number, block.question_set)
        for question in question_order(design, block.turn, rng, asked):
            trials.append(Trial(block=block, question=question, position=len(trials) + 1))
    Trial.objects.bulk_create(trials)


def _add_block(participant: Participant, number: int, cell: Cell, question_set: int, counted: QuerySet[Block]) -> Block:
    """Its turn is the first free row of the Latin square of those questions in that cell, among the `counted`."""
    alike = counted.filter(site=cell.site, treatment=cell.treatment, question_set=question_set)
    taken_turns = set(alike.values_list("turn", flat=True))
    return participant.blocks.create(
        number=number,
        site=cell.site,
        treatment=cell.treatment,
        question_set=question_set,
        turn=next(turn for turn in count() if turn not in taken_turns),
        allowed=participant.design.time_limit,
    )


def check_cell(study: Study, cell: Cell) -> None:
    """Raise UserError unless the study has this cell."""
    design = study.design
    if cell.site not in design.sites:
        raise UserError(f"The study {study.name} has no site {cell.site}. It has: {', '.join(design.sites)}.")
    if cell.treatment not in design.treatments:
        known = ", ".join(design.treatments)
        raise UserError(f"The study {study.name} has no treatment {cell.treatment}. It has: {known}.")


@transaction.atomic
def start_preview(study: Study, cell: Cell, now: Moment) -> Seat:
    """A seat whose pilot participant is on the first question of this cell."""
    check_cell(study, cell)
    (code,) = issue_codes(study, PREVIEW_SESSION, 1, Cohort.PILOT)
    code.is_preview = True
    code.save()
    with progress.changing(enrol(code, now, cell=cell), now) as participant:
        participant.holds = []
        stages.start(participant, now)
    return new_seat(code)
