import pytest

from analysis.dataset import read_export
from analysis.replication import write_export
from analysis.report import build_report
from analysis.report.sections import departures
from analysis.stats.sizing import Aim
from studysite.design.differences import differences, digest
from studysite.design.editing import Editor
from studysite.exports.registrations import document_of, prepare, record
from studysite.exports.tables import dataset
from studysite.studies.lifecycle import load_study
from tests.support.reports import section_html, text_of
from tests.support.sorts import sort_study
from tests.support.studies import study_source
from tests.support.trees import TREE_STUDY

pytestmark = [pytest.mark.slow, pytest.mark.django_db]

SITES = {"a": "http://a.invalid/", "b": "http://b.invalid/"}


def loaded(**more):
    return load_study(study_source(SITES, within=["site"], **more)).study


def planned(study, **aim):
    registration = prepare(study, Aim(**aim))
    record(registration, "rita")
    return registration


def reported(study):
    return text_of(section_html(departures, dataset(study, "real")))


def test_the_plan_has_the_design_the_outcome_the_tests_the_exclusions_and_the_size():
    study = loaded(outcome="completion", exclude={"guessed_share": 0.5})
    document = document_of(planned(study, effect=0.5))
    text = text_of(document.html())
    for words in (
        digest(study.design),
        "2 × 1 within-subjects",
        "one outcome, the share of questions completed",
        "b:site a:site paired",
        "Anyone who guesses on 50% or more",
        "until 34 participants can be analysed",
    ):
        assert words in text
    assert "| b:site | a:site | paired |" in document.markdown()


def test_a_tree_test_has_a_plan():
    study = load_study(TREE_STUDY).study
    assert digest(study.design) in document_of(planned(study)).markdown()


def test_the_digest_follows_the_meaning_alone():
    study = loaded()
    spelt_out = Editor(study.source)
    spelt_out.put(("correction",), "bonferroni")
    assert digest(load_study(f"# A comment\n{spelt_out.source}").study.design) == digest(study.design)
    assert digest(loaded(correction="holm").design) != digest(study.design)


def test_another_order_is_a_difference():
    before = loaded().design
    after = load_study(study_source(dict(reversed(SITES.items())), within=["site"])).study.design
    assert digest(before) != digest(after)
    assert differences(before, after) == ["The order of the sites changed."]


def test_the_report_lists_each_departure_and_so_does_that_of_an_export(tmp_path):
    planned(loaded(), effect=0.5)
    study = loaded(outcome="completion")
    text = reported(study)
    assert "outcome was “success_rate”, and is now “completion”." in text
    assert "The plan was to analyse 34 participants, and the report has 0." in text
    write_export(dataset(study, "real"), study.source, tmp_path / "export")
    assert text_of(section_html(departures, read_export(tmp_path / "export"))) == text


def test_a_plan_may_be_replaced_until_someone_consents(lab):
    running = lab(treatments=("web", "site"))
    planned(running.study, effect=0.5)
    planned(running.study, effect=0.8)
    running.enrol()
    late = planned(running.study, per_cell=5)
    assert "1 real participant had already consented" in document_of(late).markdown()
    text = reported(running.study)
    assert "The plan was to analyse 52 participants" in text
    assert "1 further plan was written after the study began." in text


def test_the_command_sizes_for_a_medium_effect_by_default(navlab, tmp_path):
    (tmp_path / "study.yaml").write_text(study_source(SITES, within=["site"]))
    navlab("study", "load", tmp_path / "study.yaml")
    assert "34 people" in navlab("plan", "study", "-o", tmp_path / "plan.md")
    assert (tmp_path / "plan.md").read_text().startswith("# Analysis plan")


@pytest.mark.parametrize(("aim", "people"), [({}, 30), ({"per_cell": 50}, 50)])
def test_the_plan_of_a_card_sort_has_its_cards_and_its_method_and_no_score(aim, people):
    study = load_study(sort_study(groups=["Fruit", "Pets"])).study
    text = document_of(planned(study, **aim)).markdown()
    for words in ("things is closed", "Apple; Pear", "Fruit; Pets", "average linkage", f"until {people} participants"):
        assert words in text
    for words in ("success rate", "a tree", "Treatments", "time limit"):
        assert words not in text
    assert departures.TITLE in build_report(dataset(study, "real")).markdown()
