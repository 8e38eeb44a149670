"""A plan says enough of its design for a report to tell how two runs differ."""

import pytest

from analysis.cell import Cell
from analysis.report.sections.against import differences
from analysis.results.against import Runs
from studysite.exports.tables import dataset

pytestmark = pytest.mark.slow

KEY = {"correct": "5", "pages": "/fees"}
QUESTION = {"id": "fee", "text": "What is the fee?", "answers": {"a": KEY}}
OTHER = QUESTION | {"id": "other"}
CELL = Cell("a", "site")


def asking(**changes):
    return {"questions": [QUESTION | changes, OTHER]}


def run_of(lab, **changes):
    return dataset(lab(**asking() | changes).study, "real")


def between(now, then):
    return differences(Runs(now, then, {CELL: CELL}, [question.id for question in now.plan.questions], set()))


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        (asking(tolerance=1), "The tolerance of fee changed."),
        (asking(answers={"a": KEY | {"tolerance": 1}}), "The tolerance of fee changed."),
        (asking(kind="page"), "The kind of fee changed."),
        (asking(scored=False), "The scoring of fee changed."),
        (asking(answers={"a": KEY | {"start": "/fees"}}), "The start of fee changed."),
        ({"language": "de"}, "The language changed, and with it the reading of typed numbers."),
        ({"instructions": "Hurry."}, "The instructions changed."),
        ({"search_engines": ["https://find.invalid/"]}, "The search engines that people were offered changed."),
        ({"order": "random"}, "The order of the questions changed."),
        ({"questions": [OTHER, QUESTION]}, "The order of the questions changed."),
        ({"payment": {"per_correct": "1.00"}}, "The fee for a correct answer changed."),
        ({"exclude": {"guessed_share": 0.5}}, "The rules for leaving people out changed, and each run keeps its own."),
        ({"questionnaire": [{"use": "seq"}]}, "Only one run asked how easy each question was."),
    ],
)
def test_whatever_changes_the_task_or_its_grading_is_named(lab, changes, said):
    assert between(run_of(lab, **changes), run_of(lab)) == [said]


def test_a_start_on_a_site_that_only_one_run_has_is_no_difference(lab):
    sites = {"a": "http://a.invalid/", "b": "http://b.invalid/"}
    questions = [asked | {"answers": {"a": KEY, "b": KEY | {"start": "home"}}} for asked in (QUESTION, OTHER)]
    assert between(run_of(lab, sites=sites, questions=questions), run_of(lab)) == []


def test_a_fee_or_a_tolerance_that_is_only_spelt_otherwise_is_no_difference(lab):
    now = run_of(lab, payment={"per_correct": "0.1"}, **asking(tolerance="1.0"))
    assert between(now, run_of(lab, **asking(tolerance=1))) == []


def test_what_an_older_export_does_not_say_is_no_difference(lab):
    now = run_of(lab, language="de", instructions="Hurry.", **asking(tolerance=1))
    newer = {"language": True, "instructions": True, "questions": {"__all__": {"kinds", "tolerances", "starts"}}}
    older = now.plan.model_validate(now.plan.model_dump(exclude=newer))
    assert between(now, now.changed(plan=older)) == []
