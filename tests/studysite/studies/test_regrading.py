from decimal import Decimal

import pandas as pd
import pytest

from analysis.replication import write_export
from crawler.errors import UserError
from studysite.exports.tables import dataset
from studysite.studies import payments
from studysite.studies.drafts import revision
from studysite.studies.lifecycle import find_study, load_study
from studysite.studies.models import Trial
from studysite.studies.regrading import preview_regrade, regrade
from tests.support.console import signed_in
from tests.support.grading import SITE, STUDY, days_question, outcome_of, page_question, view


def test_a_frozen_design_can_still_have_its_key_corrected(lab):
    room = lab()
    original = room.study.source
    room.start(cohort="pilot")
    load_study(original.replace("10m", "20m"))
    room.study = load_study(original)[0]
    right, wrong = room.start(), room.start()
    room.answer(right), room.answer(wrong, "wrong")
    payments.mark_paid(right, Decimal("5.10"), "pat", room.now)
    with pytest.raises(UserError, match="frozen"):
        load_study(original.replace("10m", "20m"))
    with pytest.raises(UserError, match="Only the answer keys"):
        preview_regrade(room.study, original.replace("10m", "20m"))
    corrected = original.replace('"correct": "right"', '"correct": "wrong"', 1)
    changes, affected = preview_regrade(room.study, corrected)
    assert [row[1:] for row in affected] == [
        ("correct", "wrong", Decimal("5.10"), Decimal("5.00"), Decimal("5.10")),
        ("wrong", "correct", Decimal("5.00"), Decimal("5.10"), 0),
    ]
    assert room.trials(right)[0][0] == "correct"
    regrade(room.study, corrected, "rita")
    assert [room.trials(person)[0][0] for person in (right, wrong)] == ["wrong", "correct"]
    assert "5.10 had been paid" in right.actions.get(kind="regrade").detail
    assert dataset(find_study("study"), "real").plan.changes[0].endswith(changes[0])


def test_a_regrade_tells_masked_addresses_apart_and_an_export_hides_how(lab, tmp_path):
    room = lab(questions=[page_question("/parcel?pin=1001")])
    people = [room.start() for _ in range(3)]
    for person, pin in zip(people, (1001, 2002, 1001), strict=True):
        view(room, person, f"{SITE}/parcel?pin={pin}")
        room.answer(person, "", evidence=f"{SITE}/parcel?pin={pin}")
    people[2].trials.update(evidence_digest="")  # As the first release stored it.
    write_export(dataset(room.study, "real"), room.study.source, tmp_path / "export")
    assert pd.read_csv(tmp_path / "export/trials.csv")["reached"].tolist() == [True, False, True]
    exported = "".join(path.read_text() for path in tmp_path.glob("export/*.*") if path.name != "design.yaml")
    secrets = ["pin=2002", "pin=1001", room.study.digest_key, people[1].trials.get().evidence_digest]
    assert [secret for secret in secrets if secret in exported] == []
    regrade(room.study, room.study.source.replace("1001", "2002"), "rita")
    assert [room.trials(person)[0][0] for person in people] == ["wrong", "correct", "correct"]


def test_outcomes_of_earlier_rules_stay_until_the_offered_regrade(lab):
    room = lab(questions=[days_question()])
    assert outcome_of(room, "28 days") == "correct"
    Trial.objects.update(outcome="wrong")
    client = signed_in()
    assert "1 stored answer would now be graded differently" in " ".join(client.get(STUDY).text.split())
    assert dataset(room.study, "real").participants["payment"].tolist() == ["5.00"]
    assert "28 days" in client.get(f"{STUDY}design/regrade").text
    client.post(f"{STUDY}design/regrade", {"revision": revision(room.study)})
    data = dataset(find_study("study"), "real")
    assert data.participants["payment"].tolist() == ["5.10"]
    assert "changed 1 outcome" in data.plan.changes[0]
    assert "graded differently" not in client.get(STUDY).text


def test_a_key_corrected_during_a_pilot_offers_to_regrade_the_pilots(lab):
    room = lab(questions=[days_question("14"), page_question("/", name="last")])
    assert outcome_of(room, "28", cohort="pilot") == "wrong"
    source = room.study.source.replace('"14"', '"28"').replace("10m", "20m")
    study = load_study(source)[0]
    assert f"{STUDY}design/regrade" in signed_in().get(STUDY).text
    (row,) = regrade(study, source, "rita").regraded
    assert row[1:] == ("wrong", "correct", Decimal("5.00"), Decimal("5.10"), 0)

    reworded = source.replace('"28"', '"7"').replace("do you have", "does it take")
    assert preview_regrade(load_study(reworded)[0], reworded).regraded == []
