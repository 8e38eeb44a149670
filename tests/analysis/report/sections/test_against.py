import numpy as np
import pytest
from scipy import stats

from analysis.plan import SortPlan
from analysis.report import Report, build_report
from analysis.report.sections import against as section
from analysis.results import against, analyse
from analysis.stats.power import Layout
from crawler.errors import UserError
from tests.support.datasets import by_link
from tests.support.reports import text_of
from tests.support.within import within_dataset

pytestmark = pytest.mark.slow

LAYOUT = Layout(2, 1, ["site"])


@pytest.fixture(scope="module")
def then():
    return within_dataset(LAYOUT, per_cell=80, questions=4, effect=0, name="earlier")


@pytest.fixture(scope="module")
def now():
    return within_dataset(LAYOUT, per_cell=80, questions=4, effect=3, seed=2)


def trials_of(data):
    return data.trials.query("question == 'q1' and site == 'B'")


def test_a_question_gets_fishers_test_and_welchs(now, then):
    both = against.runs(now, then)
    row = "question == 'q1' and cell == 'B:u'"
    right = [trials_of(data)["outcome"] == "correct" for data in (now, then)]
    fisher = stats.fisher_exact([[marks.sum(), (~marks).sum()] for marks in right])
    assert against.completion_changes(both).query(row)["p"].item() == pytest.approx(fisher.pvalue)
    times = [np.log(trials_of(data).query("outcome == 'correct'")["seconds"]) for data in (now, then)]
    welch = stats.ttest_ind(*times, equal_var=False)
    found = against.time_changes(both).query(row)
    assert found["p"].item() == pytest.approx(welch.pvalue)
    assert [found["low"].item(), found["high"].item()] == pytest.approx(list(welch.confidence_interval()))


def test_only_the_site_that_changed_is_said_to_have(now, then):
    text = text_of(Report("study", "A study", [section.section(analyse(now, then))]).html())
    assert "In B:u, correct answers to q1 rose" in text
    assert "In A:u" not in text
    assert "(then: simulated data)" in text


def test_a_reworded_question_is_named(now, then):
    first, *others = then.plan.questions
    reworded = first.model_copy(update={"texts": {"A": "Where else?", "B": "Where else?"}})
    earlier = then.changed(plan=then.plan.model_copy(update={"questions": [reworded, *others]}))
    assert against.runs(now, earlier).changes == [("q0", ["wording"])]


def with_plan(data, **changes):
    return data.changed(plan=data.plan.model_copy(update=changes))


def test_a_changed_key_is_named_unless_an_older_export_lacks_it(now, then):
    def with_key(data, **key):
        first, *others = data.plan.questions
        return with_plan(data, questions=[first.model_copy(update=key), *others])

    later = with_key(now, correct={"A": ["5", "five"], "B": ["5"]})
    assert against.runs(later, then).changes == []
    assert against.runs(later, with_key(then, correct={"A": ["five", "5"], "B": ["5"]})).changes == []
    earlier = with_key(then, correct={"A": ["4"], "B": ["5"]}, pages={"A": [], "B": ["b.invalid/fees"]})
    assert against.runs(later, earlier).changes == [("q0", ["correct answer", "answer pages"])]


def test_changes_to_added_links_the_kind_of_site_and_the_procedure_are_named(now, then):
    def adding(text):
        return {"u": now.plan.treatments["u"].model_copy(update={"adds": True, "link_texts": [text]})}

    sites = then.plan.sites | {"B": then.plan.sites["B"].model_copy(update={"tree": "Bins\nParks"})}
    earlier = with_plan(then, treatments=adding("Pay"), sites=sites, within=[])
    results = analyse(by_link(with_plan(now, treatments=adding("Fees"))), earlier)
    text = text_of(Report("study", "A study", [section.section(results)]).html())
    assert "The words of the links that the treatment u adds changed." in text
    assert "The site B is a website now, but was a tree." in text
    assert "The site A" not in text
    assert "People took part in a lab then, and by a link now." in text
    assert "The factors that vary within a participant changed" in text


def test_a_study_of_only_sorts_refuses_an_earlier_run(then):
    sort = then.plan.questions[0].model_copy(update={"sort": SortPlan(style="open", cards=["a", "b"])})
    data = with_plan(within_dataset(LAYOUT, per_cell=2, questions=1), questions=[sort])
    with pytest.raises(UserError, match="only card sorts"):
        build_report(data.changed(trials=data.trials.assign(outcome="skipped")), then)


def test_a_run_is_not_compared_with_itself(now):
    with pytest.raises(UserError, match="the same participants"):
        against.runs(now, now)


def test_a_card_sort_is_not_compared_as_a_question_that_nobody_got_right(now, then):
    def with_sort(data):
        first, *others = data.plan.questions
        sort = first.model_copy(update={"scored": False, "sort": SortPlan(style="open", cards=["a", "b"])})
        trials = data.trials.copy()
        trials.loc[trials["question"] == sort.id, ["outcome", "scored"]] = ["sorted", False]
        return data.changed(plan=data.plan.model_copy(update={"questions": [sort, *others]}), trials=trials)

    changes = against.completion_changes(against.runs(with_sort(now), with_sort(then)))
    assert set(changes["question"]) == {"q1", "q2", "q3"}
    assert changes["p_adjusted"].tolist() == pytest.approx((6 * changes["p"]).clip(upper=1).tolist())
