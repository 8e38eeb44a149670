"""Participant → Block → Trial, and what else is kept about a participant."""

from functools import cached_property

from django.db import models

from analysis.cell import Cell
from studysite.design.blocks import questions_of_block
from studysite.design.schema import Design
from studysite.questions.task import Task
from studysite.studies.models.designs import Code, Cohort, LabSession, Study, Version
from studysite.studies.models.links import Arrival


class Status(models.TextChoices):
    """How a participant stands. An exclusion is kept apart from it, so that it can be undone."""

    WAITING = "waiting"
    RUNNING = "running"
    FINISHED = "finished"
    TIMED_OUT = "timed_out"
    ABANDONED = "abandoned"
    WITHDRAWN = "withdrawn"


UNFINISHED = (Status.WAITING, Status.RUNNING)
COMPLETED = (Status.FINISHED, Status.TIMED_OUT)
# Someone who really left has the deadline that passed without them.
STOPPED_BY_EXCLUSION = models.Q(status=Status.ABANDONED, is_excluded=True, deadline=None)


class Stage(models.TextChoices):
    """The page that a participant is on."""

    BEFORE = "before"
    INSTRUCTIONS = "instructions"
    WAITING_ROOM = "waiting_room"
    QUESTION = "question"
    EASE = "ease"
    BLOCK = "block"  # what follows a block: its questionnaire, and the way on to the next
    AFTER = "after"
    DONE = "done"


class Outcome(models.TextChoices):
    """How a trial stands."""

    NOT_REACHED = "not_reached"
    OPEN = "open"
    CORRECT = "correct"
    WRONG = "wrong"
    SORTED = "sorted"  # a card sort, which is neither
    SKIPPED = "skipped"
    TIMED_OUT = "timed_out"


class Hold(models.TextChoices):
    """Why a participant's clock is paused."""

    PERSON = "person"
    ROOM = "room"
    MOVE = "move"


class Opening(models.TextChoices):
    """How far the open question has come on its way to the screen. See `participant/start_page.py`."""

    UNSEEN = "unseen"
    LOADING = "loading"
    SHOWN = "shown"


def label_of(cohort: str, number: int) -> str:
    """Return a participant's name in exports and in the console, such as P001. It is not their code."""
    prefix = {"real": "P", "pilot": "PILOT", "simulated": "SIM"}[cohort]
    return f"{prefix}{number:03}"


def shown_status_of(status: str, is_excluded: bool) -> str:
    """Return a participant's status, or `excluded`."""
    return "excluded" if is_excluded and status != Status.WITHDRAWN else status


class Participant(models.Model):
    """Someone who has consented. Change one only inside `progress.changing`."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    session = models.ForeignKey(LabSession, models.CASCADE, related_name="participants")
    code = models.OneToOneField(Code, models.CASCADE, related_name="participant")
    cohort = models.CharField(max_length=10, choices=Cohort)
    number = models.PositiveIntegerField()
    stratum = models.TextField(blank=True)
    sequence = models.PositiveIntegerField(default=0)  # of their blocks: an index of `analysis.sequences.sequences`
    consent_version = models.CharField(max_length=12)
    consented_at = models.DateTimeField()
    # These are known only of someone who came by a link. The device is a class, or "mixed" if they changed.
    device = models.CharField(max_length=10, blank=True)
    window_width = models.PositiveIntegerField(null=True)  # in CSS pixels
    window_height = models.PositiveIntegerField(null=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    is_excluded = models.BooleanField(default=False)
    reason = models.TextField(blank=True)
    stage = models.CharField(max_length=12, choices=Stage)
    block_number = models.PositiveIntegerField(default=1)  # of the block that they are in
    position = models.PositiveIntegerField(default=0)  # of the trial that they are at
    opening = models.CharField(max_length=7, choices=Opening, default=Opening.SHOWN)
    browsing_since = models.DateTimeField(null=True)  # when a question last began afresh, with the other tabs gone
    start_url = models.TextField(blank=True)  # the open question's own start page
    question_ends = models.FloatField(null=True)  # the time used in the block at which its own limit runs out

    # While their block's clock runs, these are readings of the lab clock: see clock.py.
    running_since = models.FloatField(null=True)
    deadline = models.FloatField(null=True, db_index=True)
    holds = models.JSONField(default=list)  # each a Hold
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    seen_at = models.DateTimeField()
    is_on_withdrawal_page = models.BooleanField(default=False)
    changed_at = models.DateTimeField(auto_now=True)

    paid = models.DecimalField(max_digits=15, decimal_places=2, default=0)

    is_in_memory = False  # See `rows.in_memory`.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "cohort", "number"], name="one_participant_a_number")]

    @property
    def label(self) -> str:
        """Their name, such as P001."""
        return label_of(self.cohort, self.number)

    @property
    def design(self) -> Design:
        """The design that they were given."""
        return self.version.design

    @cached_property
    def block(self) -> "Block":
        """The block that they are in, or ended in. For many people, prefetch `blocks`."""
        return next(block for block in self.blocks.all() if block.number == self.block_number)

    @property
    def ordered_blocks(self) -> "list[Block]":
        """All their blocks, from the first. For many people, prefetch `blocks`."""
        return sorted(self.blocks.all(), key=lambda block: block.number)

    @property
    def has_next_block(self) -> bool:
        """Whether another block follows the one that they are in."""
        return self.block_number < self.design.block_count

    @property
    def place_in_block(self) -> int:
        """The number of the question that they are at, counted from 1 in each block."""
        if self.block_number == 1:
            return self.position
        return self.position - sum(block.size for block in self.ordered_blocks[: self.block_number - 1])

    @property
    def trials(self) -> "models.QuerySet[Trial]":
        """Their trials in every block, in order."""
        return Trial.objects.filter(block__participant=self)

    @property
    def shown_status(self) -> str:
        """Their status, or `excluded`."""
        return shown_status_of(self.status, self.is_excluded)

    @property
    def is_over(self) -> bool:
        """Whether their time has ended, in any way."""
        return self.status not in UNFINISHED

    @property
    def is_stopped_by_exclusion(self) -> bool:
        """Whether an exclusion ended their time while they were there. For a query, use `STOPPED_BY_EXCLUSION`."""
        return self.status == Status.ABANDONED and self.is_excluded and self.deadline is None

    @property
    def is_moving(self) -> bool:
        """Whether a proctor has closed their seat, and they have yet to go on at another."""
        return Hold.MOVE in self.holds

    @property
    def is_paused_alone(self) -> bool:
        """Whether a proctor has paused their own clock, whatever holds for the room."""
        return Hold.PERSON in self.holds

    @property
    def step(self) -> str:
        """The page that they are on. Every form names its step, so that a stale one changes nothing."""
        return f"{self.stage}-{self.position}"


class Block(models.Model):
    """A participant's time in one cell, with a time limit of its own. Between subjects, each has one."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="blocks", db_index=False)
    number = models.PositiveIntegerField()  # from 1
    site = models.CharField(max_length=64)
    treatment = models.CharField(max_length=64)
    question_set = models.PositiveIntegerField(default=1)  # from 1
    turn = models.PositiveIntegerField()  # within the cell and the set: their row of the questions' Latin square
    allowed = models.FloatField()  # seconds
    used = models.FloatField(default=0)  # seconds, up to when the clock last started or stopped
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    is_cut_short = models.BooleanField(default=False)  # it ended before its last question had closed

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "number"], name="one_block_a_number")]

    @property
    def cell(self) -> Cell:
        """The site and the treatment."""
        return Cell(self.site, self.treatment)

    @property
    def tasks(self) -> dict[str, Task]:
        """The questions as they are put on this block's site, by id."""
        return self.participant.design.tasks[self.site]

    @property
    def size(self) -> int:
        """How many questions it has."""
        return len(questions_of_block(self.participant.design, self.number, self.question_set))

    @property
    def status(self) -> str:
        """One of not_reached, running, finished, timed_out, abandoned and withdrawn."""
        if self.participant.status == Status.WITHDRAWN and self.number <= self.participant.block_number:
            return Status.WITHDRAWN.value
        if self.started_at is None:
            return "not_reached"
        if self.ended_at is None:
            return Status.RUNNING.value
        if self.participant.status == Status.ABANDONED and self.number == self.participant.block_number:
            return Status.ABANDONED.value
        return Status.TIMED_OUT.value if self.is_cut_short else Status.FINISHED.value


class Trial(models.Model):
    """One question put to one participant."""

    block = models.ForeignKey(Block, models.CASCADE, related_name="trials", db_index=False)
    question = models.CharField(max_length=64)
    position = models.PositiveIntegerField()  # from 1, through all of the participant's blocks
    outcome = models.CharField(max_length=12, choices=Outcome, default=Outcome.NOT_REACHED)
    answer = models.TextField(blank=True)
    evidence_url = models.TextField(blank=True)
    evidence_digest = models.CharField(max_length=32, blank=True)  # of what was masked in the address; never exported
    is_reviewed = models.BooleanField(default=False)  # a researcher has seen this wrong answer, and kept it wrong
    ease = models.PositiveSmallIntegerField(null=True)
    used_before = models.FloatField(null=True)
    seconds = models.FloatField(null=True)
    hidden_seconds = models.FloatField(null=True)  # with a remote participant's tab hidden or closed
    opened_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["block", "position"], name="one_trial_a_position")]
        # Payments and the scorecard read everyone's trials, and find all that they need in this.
        indexes = [models.Index(fields=["block", "outcome", "question", "seconds"], name="trials_by_outcome")]


class Reply(models.Model):
    """An answer to one item of the questionnaire."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="replies")
    item = models.CharField(max_length=64)
    block_number = models.PositiveIntegerField(default=0)  # of the block that it followed, or 0 if it is asked once
    value = models.TextField()  # empty only for an attention check that was left out

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "item", "block_number"], name="one_reply_an_item_and_block")
        ]


class Seat(models.Model):
    """One browser profile. It serves one code, and is never used again.

    A remote seat is one that has an `arrival`. Its `token` can only browse, and only at the gateway.
    """

    token = models.CharField(max_length=64, unique=True)
    code = models.ForeignKey(Code, models.CASCADE, null=True, related_name="seats")
    is_revoked = models.BooleanField(default=False)
    uses_proxy = models.BooleanField(default=False)
    clock_skew = models.FloatField(null=True)  # the server's clock less the seat's
    created_at = models.DateTimeField(auto_now_add=True)

    arrival = models.ForeignKey(Arrival, models.CASCADE, null=True, related_name="seats")
    browser = models.CharField(max_length=64, blank=True)  # a keyed digest of the cookie by which a remote seat answers
    device = models.CharField(max_length=10, blank=True)
    window_width = models.PositiveIntegerField(null=True)
    window_height = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["arrival", "browser"], name="one_seat_a_browser")]


class RoomAction(models.TextChoices):
    """The kinds of `Action` that a proctor takes, and so may read."""

    HOLD_START = "hold the start"
    START_EVERYONE = "start everyone"
    PAUSE_ROOM = "pause the room"
    RESUME_ROOM = "resume the room"
    NOTE = "note"
    PAUSE = "pause"
    RESUME = "resume"
    ADD_TIME = "add time"
    MOVE = "move"
    END = "end"
    EXCLUDE = "exclude"
    INCLUDE = "include again"
    WITHDRAW = "withdraw"
    PAY = "pay"


class Action(models.Model):
    """Who did what to a study, a lab session or a participant, and when."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="actions")
    session = models.ForeignKey(LabSession, models.CASCADE, null=True, related_name="actions")
    participant = models.ForeignKey(Participant, models.CASCADE, null=True, related_name="actions")
    who = models.CharField(max_length=150)
    kind = models.CharField(max_length=20)
    detail = models.TextField(blank=True)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
