"""Within-subject designs and questions' own limits, from assignment to the export."""

import random
from collections import Counter
from contextlib import nullcontext
from decimal import Decimal

import pytest

from analysis.dataset import read_export
from analysis.export.writing import write_data
from analysis.results.participants import stays
from crawler.errors import UserError
from studysite.exports.tables import dataset
from studysite.studies import payments, proctoring, progress, rows, stages
from studysite.studies.enrolment import start_preview
from studysite.studies.lifecycle import load_study
from studysite.studies.models import Outcome
from studysite.studies.regrading import regrade
from studysite.studies.seats import new_seat, passes
from tests.support.studies import study_source

TWO_SITES = {"a": "http://a.invalid/", "b": "http://b.invalid/"}
CHECK = {"id": "check", "text": "Choose green.", "choices": ["red", "green"], "expect": "green", "when": "block"}


def questions(*extras, sites="ab"):
    answers = {site: {"correct": "right"} for site in sites}
    return [{"id": f"q{number}", "text": "Why?", "answers": answers} | more for number, more in enumerate(extras, 1)]


def sequence(person):
    return tuple((str(block.cell), block.question_set) for block in person.ordered_blocks)


def next_block(room, person, **replies):
    progress.reply(room.fresh(person), "block", replies, room.now)
    progress.ready(person, room.now)


def finish(room, person):
    for block in person.ordered_blocks:
        for _ in range(block.size):
            room.answer(person, after=0)
        next_block(room, person)


@pytest.mark.slow
def test_every_set_meets_every_site_and_place_equally_and_nobody_meets_a_question_twice(lab):
    asked = questions({"practice": True}, {}, {"scored": False}, {}, {}, {})
    room = lab(sites=TWO_SITES, treatments=("site", "links"), questions=asked, within="site", order="latin")
    people = [room.enrol(session=f"day {number // 3}") for number in range(16)]
    assert list(Counter(map(sequence, people)).values()) == [2] * 8
    for person in people:
        first, second = ([trial.question for trial in block.trials.all()] for block in person.ordered_blocks)
        assert first[0] == "q1"
        assert {frozenset(first[1:]), frozenset(second)} == {frozenset({"q2", "q5", "q3"}), frozenset({"q4", "q6"})}
        assert [trial.position for trial in person.trials] == [1, 2, 3, 4, 5, 6]


@pytest.mark.slow
def test_those_who_finish_are_balanced_however_the_others_left(lab):
    room = lab(sites=TWO_SITES, within="site", time_limit="60s")
    ways_out = [
        lambda person: room.wait(600),
        lambda person: proctoring.withdraw(person, "x", room.now),
        lambda person: proctoring.exclude(person, "why", "x", room.now),
        lambda person: proctoring.end_early(person, "why", "x", room.now),
        lambda person: (room.answer(person), room.wait(3600)),  # between the blocks
    ]
    rng = random.Random(1)
    finished = Counter()
    while finished.total() < 12:
        person = room.start(session=f"day {room.study.participants.count() // 4}")
        if ways_out and (person.sequence == 0 or rng.random() < 0.2):
            ways_out.pop()(person)
            progress.settle_overdue(room.now)
        else:
            finish(room, person)
            finished[sequence(person)] += 1
    assert not ways_out
    assert list(finished.values()) == [3, 3, 3, 3]


@pytest.mark.slow
def test_each_block_has_its_own_clock_rules_and_replies_and_the_export_reads_back(lab, tmp_path):
    asked = [{"use": "UMUX-Lite"}, CHECK, {"id": "end", "text": "More?"}]
    rule = {"failed_checks": 1}
    room = lab(sites=TWO_SITES, questions=4, within="site", time_limit="60s", questionnaire=asked, exclude=rule)
    person = room.start()
    first, second = (block.site for block in person.ordered_blocks)
    token = new_seat(person.code).token
    began = passes([token])[token]
    room.wait(61)
    assert progress.attend(room.fresh(person), room.now).status == "running"
    assert progress.respond(person, 1, "draft", "half typ", "", room.now)
    room.wait(500)
    assert not passes([token])[token].is_live and not passes([token])[token].is_over
    proctoring.add_time(person, 1, "x", room.now)
    stale = room.fresh(person)
    next_block(room, person, umux1="1", umux2="1", check="")
    now = passes([token])[token]
    assert (began.site, now.site, now.block) == (first, second, 2) and now.start > began.start
    room.answer(person, after=100)
    room.answer(person, "wrong")
    progress.reply(stale, "block", {"umux1": "4"}, room.now)
    progress.reply(room.fresh(person), "block", {"umux1": "7", "umux2": "7", "check": "green"}, room.now)
    progress.reply(room.fresh(person), "after", {"end": "No"}, room.now)

    write_data(dataset(room.study, "real"), tmp_path)
    data = read_export(tmp_path)
    assert data.trials[["block", "site", "outcome", "answer"]].values.tolist() == [
        [1, first, "timed_out", "half typ"],
        [1, first, "not_reached", ""],
        [2, second, "correct", "right"],
        [2, second, "wrong", "wrong"],
    ]
    assert data.blocks[["site", "status", "correct", "umux_lite"]].values.tolist() == [
        [first, "timed_out", 0, 0],
        [second, "finished", 1, 100],
    ]
    assert (60 * data.blocks["minutes"]).tolist() == pytest.approx([60, 110])
    row = data.participants.iloc[0]
    assert [row.site, row.treatment, row.status, row.payment, row.failed_checks] == ["", "site", "timed_out", "5.10", 1]
    assert row.excluded_by == "failed_checks" and payments.due_to(person).owed == Decimal("5.10")
    assert sorted(data.questionnaire["block"].fillna(0)) == [0, 1, 1, 1, 2, 2, 2]


def test_a_block_that_ends_with_the_browser_gone_ends_the_study(lab):
    room = lab(sites=TWO_SITES, within="site", time_limit="60s")
    person = room.start()
    room.wait(600)
    person = progress.attend(room.fresh(person), room.now)
    assert (person.status, person.stage) == ("abandoned", "done")
    assert [block.status for block in person.ordered_blocks] == ["abandoned", "not_reached"]


def test_a_question_closes_at_its_own_limit_without_pauses_and_the_next_begins(lab):
    room = lab(questions=questions({"time_limit": "30s"}, {"time_limit": "30s"}, {}, sites="a"), time_limit="100s")
    person = room.start()
    room.wait(10)
    proctoring.pause(person, True, "x", room.now)
    room.wait(500)
    proctoring.pause(person, False, "x", room.now)
    room.wait(21)
    assert not progress.respond(person, 1, "answer", "right", "", room.now)
    room.answer(person, after=28)
    room.answer(person, after=40)
    assert room.trials(person) == [("timed_out", 30), ("correct", 29), ("correct", 40)]
    assert person.trials.first().answer == "right"
    assert room.fresh(person).status == "finished"
    assert payments.due_to(person).owed == Decimal("5.20")


@pytest.mark.parametrize(
    ("block_limit", "trials", "status"),
    [
        ("100s", [("timed_out", 30), ("timed_out", 30)], "finished"),
        ("40s", [("timed_out", 30), ("timed_out", 10)], "timed_out"),
        ("30s", [("timed_out", 30), ("not_reached", None)], "timed_out"),
    ],
)
def test_only_someone_who_sat_through_every_limit_is_analysed(lab, block_limit, trials, status):
    room = lab(questions=questions({"time_limit": "30s"}, {"time_limit": "30s"}, sites="a"), time_limit=block_limit)
    there = room.start()
    gone = room.start()
    room.wait(70)
    progress.settle_overdue(room.now)
    progress.attend(room.fresh(there), room.now)
    assert room.trials(there) == room.trials(gone) == trials
    assert [room.fresh(person).status for person in (there, gone)] == [status, "abandoned"]


def test_a_question_that_timed_out_is_rated_too_even_at_the_end_of_a_block(lab):
    asked = questions({"time_limit": "30s"}, {"time_limit": "30s"})
    room = lab(sites=TWO_SITES, questions=asked, within="site", questionnaire=[{"use": "seq"}])
    person = room.start()
    for position in (1, 2):
        room.wait(31)
        assert progress.attend(room.fresh(person), room.now).stage == "ease"
        progress.rate_ease(person, position, position, room.now)
        next_block(room, person)
    assert list(person.trials.values_list("ease", flat=True)) == [1, 2]
    assert (room.fresh(person).status, room.fresh(person).stage) == ("finished", "done")


def test_a_room_that_is_made_to_wait_starts_its_second_block_together(lab):
    room = lab(sites=TWO_SITES, within="site")
    person = room.start()
    proctoring.set_waiting_room(person.session, True, "x", room.now)
    room.answer(person)
    next_block(room, person)
    assert room.fresh(person).stage == "waiting_room"
    proctoring.set_waiting_room(person.session, False, "x", room.now)
    assert room.fresh(person).step == "question-2"
    assert room.fresh(person).started_at == person.started_at


def test_a_preview_begins_in_the_cell_that_was_asked_for(lab):
    room = lab(sites=TWO_SITES, treatments=("site", "links"), questions=4, within=["treatment", "site"])
    for cell in room.study.design.cells:
        assert start_preview(room.study, cell, room.now).code.participant.block.cell == cell


def test_withdrawing_erases_the_times_of_every_block(lab):
    room = lab(sites=TWO_SITES, within="site", start="home")
    person = room.start()
    finish(room, person)
    proctoring.withdraw(person, "x", room.now)
    assert set(person.blocks.values_list("used", "started_at", "ended_at")) == {(0, None, None)}
    assert room.fresh(person).browsing_since is None


@pytest.mark.parametrize(("has_begun_second", "left_in"), [(False, 1), (True, 2)])
def test_a_withdrawal_counts_in_the_last_block_that_was_begun(lab, tmp_path, has_begun_second, left_in):
    room = lab(sites=TWO_SITES, within="site", start="home")
    person = room.start()
    with progress.changing(person, room.now) as changed:
        while changed.block.ended_at is None:
            stages.close_trial(changed, rows.present_trial(changed), Outcome.SKIPPED, room.now)
            stages.move_on(changed, room.now)
        stages.leave_questionnaire(changed)
        if has_begun_second:
            stages.start(changed, room.now)
    for _ in range(2):  # as after a double click
        proctoring.withdraw(person, "x", room.now)
    write_data(dataset(room.study, person.cohort), tmp_path)
    data = read_export(tmp_path)
    assert stays(data).query("dropped")["block"].tolist() == [left_in]
    assert data.trials.empty and data.blocks["minutes"].isna().all()


@pytest.mark.parametrize(
    "change",
    [
        {"outcome": "completion"},
        {"exclude": {"guessed_share": 0.5}},
        {"within": "site"},
        {"start": "home"},
        {"questions": questions({"time_limit": "1m"}, {})},
        {"questions": questions({"answers": {site: {"correct": "right", "start": "/x"} for site in "ab"}}, {})},
    ],
)
def test_these_keys_freeze_with_the_design(lab, change):
    design = {"sites": TWO_SITES, "questions": questions({}, {})}
    room = lab(**design)
    room.enrol()
    with pytest.raises(UserError, match="frozen"):
        load_study(study_source(**design | change))
    with pytest.raises(UserError, match="frozen"):
        regrade(room.study, study_source(**design | change), "x")


def stored_after_random_steps(room, keeping, seed):
    """All that is stored of someone who answers, skips, rates and runs out of time at random."""
    rng = random.Random(seed)
    now = room.now
    with keeping(room.enrol()) as person:
        for _ in range(16):
            now = now.plus(rng.choice([1, 5, 25, 70]))
            seen = progress.attend(person if person.is_in_memory else room.fresh(person), now)
            if seen.stage == "instructions":
                progress.ready(person, now)
            elif seen.stage == "question":
                action = rng.choice(["answer", "answer", "skip", "draft"])
                progress.respond(person, seen.position, action, rng.choice(["right", "wrong"]), "", now)
            elif seen.stage == "ease":
                progress.rate_ease(person, seen.position, rng.randint(1, 7), now)
            else:
                progress.reply(seen, seen.stage, {}, now)
    ignored = {"id", "code_id", "participant_id", "block_id", "changed_at", "seen_at"}
    rows = [*room.study.participants.values(), *person.blocks.order_by("number").values(), *person.trials.values()]
    person.delete()
    return [{name: value for name, value in row.items() if name not in ignored} for row in rows]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_steps_in_memory_store_the_same_as_steps_that_are_each_saved(lab, seed):
    asked = questions({"time_limit": "20s"}, {}, {}, {"time_limit": "20s"})
    room = lab(
        sites=TWO_SITES,
        questions=asked,
        within="site",
        time_limit="90s",
        questionnaire=[{"use": "seq"}] if seed % 2 else [],
    )
    in_memory = stored_after_random_steps(room, rows.in_memory, seed)
    assert in_memory == stored_after_random_steps(room, nullcontext, seed)
    assert any(row.get("seconds") for row in in_memory)
