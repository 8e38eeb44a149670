"""How a participant moves from one stage to the next. Call these only inside `progress.changing`."""

from studysite.design.blocks import own_start_page, starts_afresh
from studysite.design.questionnaire import items
from studysite.studies import rows
from studysite.studies.clock import Moment, log_change, used_by, wind
from studysite.studies.models import Event, Outcome, Participant, Stage, Status, Trial
from studysite.studies.models.participants import Hold, Opening


def start(participant: Participant, now: Moment) -> None:
    """Open the first question of the participant's block, and start its clock."""
    participant.status = Status.RUNNING
    participant.started_at = participant.started_at or now.at
    participant.block.started_at = now.at
    _open_next(participant, now)


def _open_next(participant: Participant, now: Moment) -> None:
    block = participant.block
    wind(participant, now)
    participant.position += 1
    participant.stage = Stage.QUESTION
    trial = rows.present_trial(participant)
    trial.outcome = Outcome.OPEN
    trial.opened_at = now.at
    trial.used_before = block.used
    rows.save(participant, trial, ["outcome", "opened_at", "used_before"])
    task = block.tasks[trial.question]
    participant.question_ends = block.used + task.time_limit if task.time_limit else None
    wind(participant, now)
    _set_start(participant, trial, now)


def _set_start(participant: Participant, trial: Trial, now: Moment) -> None:
    """Note where the trial begins. The seat, or the page of a link, sees that and opens the page."""
    design = participant.design
    block = participant.block
    task = block.tasks[trial.question]
    participant.start_url = own_start_page(design.sites[block.site], task)
    participant.opening = Opening.SHOWN
    if tree := task.tree:
        # A tree is drawn with its question, so no recorder reports its start.
        participant.events.create(
            reporter=Event.Reporter.SERVER,
            key=f"tree-{trial.position}",
            at=now.at,
            kind="start",
            url=tree.paths[tree.start],
            title=tree.labels[tree.start],
        )
    is_first = participant.place_in_block == 1
    # In the lab, the site's window is open already. By a link, its frame opens with the first question.
    opens_frame = is_first and bool(participant.device)
    if block.site not in design.websites or not (opens_frame or starts_afresh(design, task, is_first)):
        return
    participant.browsing_since = now.at
    # The whole web begins on a page of navlab's own, which takes no time to load.
    if participant.start_url or design.treatments[block.treatment].browse == "site":
        participant.opening = Opening.UNSEEN


def close_trial(participant: Participant, trial: Trial, outcome: Outcome, now: Moment) -> None:
    """Give an open trial its outcome and its time, and save it."""
    trial.outcome = outcome
    # Rounding keeps a question that ran to its limit from seeming to outlast it.
    trial.seconds = round(used_by(participant, now) - (trial.used_before or 0), 6)
    rows.save(participant, trial)


def move_on(participant: Participant, now: Moment) -> None:
    """Go on from a closed trial, to the ease rating, the next question or what follows the block."""
    is_last = participant.place_in_block == participant.block.size
    if is_last:
        _end_block(participant, now)
        participant.stage = Stage.BLOCK
        if not participant.has_next_block:
            end(participant, _final_status(participant), now)
    elif not participant.design.asks_ease:
        _open_next(participant, now)
    else:
        log_change(participant, Event.Clock.STOP, now.at)
    if participant.design.asks_ease:
        participant.stage = Stage.EASE
    wind(participant, now)


def leave_ease(participant: Participant, now: Moment) -> None:
    """Go on from an ease rating, to the next question or to what follows the block."""
    if participant.block.ended_at:
        participant.stage = _stage_after_block(participant)
    else:
        _open_next(participant, now)


def _end_block(participant: Participant, now: Moment) -> None:
    block = participant.block
    if block.started_at is None or block.ended_at is not None:
        return
    if trial := next((trial for trial in block.trials.all() if trial.outcome == Outcome.OPEN), None):
        close_trial(participant, trial, Outcome.TIMED_OUT, now)
        block.is_cut_short = True
    elif participant.place_in_block < block.size:
        block.is_cut_short = True
    block.ended_at = now.at
    participant.opening = Opening.SHOWN


def _stage_after_block(participant: Participant) -> Stage:
    goes_on = participant.has_next_block and not participant.is_over
    is_rated = participant.block.started_at and items(participant.design, "block")
    return Stage.BLOCK if goes_on or is_rated else _closing_stage(participant)


def _closing_stage(participant: Participant) -> Stage:
    return Stage.AFTER if items(participant.design, "after") else Stage.DONE


def leave_questionnaire(participant: Participant) -> None:
    """Go on to whatever follows the questionnaire of the participant's stage."""
    if participant.stage == Stage.BEFORE:
        participant.stage = Stage.INSTRUCTIONS
    elif participant.stage == Stage.AFTER:
        participant.stage = Stage.DONE
    elif participant.is_over:
        participant.stage = _closing_stage(participant)
    else:
        _enter_next_block(participant)


def _enter_next_block(participant: Participant) -> None:
    participant.position += participant.block.size - participant.place_in_block  # past any that were not reached
    rows.save(participant, participant.block)
    participant.block_number += 1
    del participant.block
    participant.stage = Stage.INSTRUCTIONS
    participant.question_ends = None
    participant.start_url = ""


def apply_deadline(participant: Participant, deadline: Moment) -> None:
    """Close the question or block whose time ran out. A block that ends so is abandoned until the browser reports."""
    block = participant.block
    if participant.question_ends is not None and participant.question_ends <= block.allowed:
        close_trial(participant, rows.present_trial(participant), Outcome.TIMED_OUT, deadline)
        if participant.place_in_block == block.size or participant.question_ends < block.allowed:
            move_on(participant, deadline)
            if block.ended_at is None:
                return
    is_rating = participant.stage == Stage.EASE
    end(participant, Status.ABANDONED, deadline)
    if is_rating:
        participant.stage = Stage.EASE
    participant.deadline = deadline.lab


def come_back(participant: Participant) -> None:
    """Undo an abandonment, since the participant was there when their block's time ran out."""
    if not participant.has_next_block or participant.is_excluded:
        participant.status = _final_status(participant)
        return
    participant.status = Status.RUNNING
    participant.ended_at = None
    participant.deadline = None
    participant.holds = [Hold.ROOM] if participant.session.is_paused else []
    if participant.stage != Stage.EASE:
        participant.stage = Stage.BLOCK


def _final_status(participant: Participant) -> Status:
    """Someone has timed out if any of their blocks did, or was never reached."""
    if participant.block.is_cut_short or participant.has_next_block:
        return Status.TIMED_OUT
    if any(block.is_cut_short for block in participant.ordered_blocks):
        return Status.TIMED_OUT
    return Status.FINISHED


def end(participant: Participant, status: Status, now: Moment) -> None:
    """End the participant's time with this status, closing any open trial."""
    _end_block(participant, now)
    participant.status = status
    participant.ended_at = now.at
    participant.holds = []
    participant.stage = _stage_after_block(participant) if participant.started_at else Stage.DONE
    wind(participant, now)


def hold(participant: Participant, why: Hold, is_held: bool, now: Moment) -> None:
    """Add or lift one `Hold`. The clock runs only while there is none."""
    if participant.is_over:
        return
    holds = set(participant.holds)
    if is_held:
        holds.add(why)
    else:
        holds.discard(why)
    if participant.stage == Stage.QUESTION and bool(holds) != bool(participant.holds):
        log_change(participant, Event.Clock.STOP if holds else Event.Clock.RESUME, now.at)
    participant.holds = sorted(holds)
    wind(participant, now)
