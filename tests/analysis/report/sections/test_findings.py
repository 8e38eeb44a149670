import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from analysis.report import build_report
from analysis.report.sections import differences, findings
from analysis.results import analyse
from analysis.stats.power import Layout
from tests.support.datasets import dataset
from tests.support.reports import section_html, text_of
from tests.support.within import within_dataset

pytestmark = pytest.mark.slow


def verdict(data):
    return text_of(section_html(findings, data), ".verdict")


def test_the_verdict_names_the_worst_site_only_if_every_other_beat_it():
    assert verdict(dataset(["fast", "also-fast", "slow"])) == (
        "Slow did worst: people did better on Fast and Also fast, in every treatment."
    )
    assert "worst" not in verdict(dataset(["fast", "slow", "also-slow"]))
    assert verdict(dataset(["fast", "slow"], ["site"])) == "People did better on Fast than on Slow."
    assert verdict(dataset(["fast", "also-fast"], ["site"])).endswith("but the difference could be chance.")
    assert "too little data to test" in verdict(dataset(["fast", "slow"], per_cell=1))


def test_the_brief_has_two_sections_a_scorecard_and_no_cell_names():
    page = LexborHTMLParser(build_report(dataset(["fast", "also-fast", "slow"]), brief=True).html())
    assert [heading.text() for heading in page.css("h2")] == ["Findings", "What to fix"]
    assert [heading.text() for heading in page.css(".scorecard thead th")] == ["Question", "Fast", "Also fast", "Slow"]
    last = " ".join(page.css(".scorecard td")[-1].text().split())
    assert re.fullmatch(r"14 of 16 1 min \d+ s 88% \(63% to 98%\)", last)
    assert not re.search(r"\w:(site|web)", page.css_first("main").text())


def test_a_follow_up_gives_both_arms_the_direction_and_the_questions_held_out():
    data = dataset(["slow"], ["site", "more"], noise=0)
    arms = data.plan.treatments
    added = arms["more"].model_copy(update={"adds": True, "learnt_from": ["q1"]})
    trials = data.trials.assign(scored=data.trials["question"] == "q2", seconds=data.trials.index % 7 + 30.0)
    trials.loc[(trials["question"] == "q1") & (trials["treatment"] == "site"), "outcome"] = "wrong"
    questions = [question.model_copy(update={"scored": question.id == "q2"}) for question in data.plan.questions]
    plan = data.plan.model_copy(update={"treatments": arms | {"more": added}, "questions": questions})
    html = section_html(findings, data.changed(plan=plan, trials=trials))
    assert text_of(html, ".verdict").startswith("On the held-out questions, people scored")
    assert (
        "made for, right answers were 8 of 8 (100%) with the added links, against 0 of 8 (0%) on the site as it is"
        in (text_of(html))
    )
    assert "q2? held out" in text_of(html, ".scorecard")
    assert "q1? held out" not in text_of(html, ".scorecard")
    alike = dataset(["fast", "also-fast"])
    plan = alike.plan.model_copy(update={"made_for": ["q1", "q2"]})
    assert "the changes were made for, this study cannot tell" in verdict(alike.changed(plan=plan))


def test_the_differences_claim_what_the_tests_show_and_no_more():
    data = dataset(["fast", "also-fast", "slow"])
    text = text_of(section_html(differences, data))
    test = analyse(data).success.comparison.welch.set_index(["a", "b"]).loc["slow:site", "fast:site"]
    assert "Fast (Site alone) against Slow (Site alone)" in text
    assert f"a difference of {-test['diff']:.2f} (95% interval {-test['high']:.2f} to {-test['low']:.2f}" in text
    assert "against Fast" not in text
    assert "does not show that they are equal" in text
    assert "too small to find" in text


def test_many_differences_are_summed_up_before_their_sizes():
    page = LexborHTMLParser(section_html(differences, dataset(["fast", "also-fast", "fast-too", "slow"])))
    summary, sizes = ([point.text() for point in points.css("li")] for points in page.css("#section-1 ul")[:2])
    assert sorted(summary) == [
        f"People did better on {site} than on Slow in every treatment." for site in ("Also fast", "Fast", "Fast too")
    ]
    assert sizes[4:] == ["The table of Welch tests has 2 more pairs."]


def test_guessers_are_flagged_and_a_changed_verdict_is_prominent():
    data = dataset(["fast", "slow"], guessers=2)
    assert len(analyse(data).success.without_guessers.people) == 2
    assert "flagged for guessing" in text_of(section_html(findings, data), "#section-1 .warning")


def test_a_small_difference_is_not_reported_as_none():
    data = dataset(["fast", "slow"], treatments=["site"])
    slower = data.changed(trials=data.trials.assign(seconds=1000 * data.trials["seconds"]))
    text = text_of(section_html(findings, slower))
    assert "0.002 against 0.001 correct answers a minute, a difference of 0.001 (95% interval 0.001 to" in text


def by_completion(data, outcome, where):
    """Return the study with completion as its outcome, and with this `outcome` on the trials that `where` picks."""
    trials = data.trials.assign(outcome=data.trials["outcome"].mask(data.trials.eval(where), outcome))
    return data.changed(trials=trials, plan=data.plan.model_copy(update={"outcome": "completion"}))


def test_everyone_right_against_everyone_wrong_is_not_put_down_to_too_little_data():
    data = by_completion(dataset(["a", "b"], ["site"], per_cell=12), "wrong", "site == 'b'")
    html = section_html(findings, data)
    assert text_of(html, ".verdict").endswith("there is too little spread in the scores to test any difference.")
    assert "On A everyone scored 100% of the questions completed, and on B everyone scored 0%." in text_of(html)


def test_a_pair_that_was_not_tested_is_not_put_down_to_chance():
    data = by_completion(dataset(["a", "b", "c"], ["site"], per_cell=3), "wrong", "site == 'b' or index in [12, 16]")
    html = section_html(findings, data)
    assert text_of(html, ".verdict") == "No test told the sites apart, but not every pair could be tested."
    assert "The widest gap that could be tested was" in text_of(html)
    assert "1 of 3 planned comparisons could not be tested" in text_of(html)
    assert "On A everyone scored 100% of the questions completed, and on B everyone scored 0%." in text_of(html)


def test_the_counts_of_right_answers_own_up_to_questions_that_were_never_reached():
    unreached = "site == 'b' and question == 'q2' and participant != 'SIM013'"
    data = by_completion(dataset(["a", "b"], ["site"], per_cell=12), "not_reached", unreached)
    text = text_of(section_html(findings, data))
    assert "100% against 54% of the questions completed" in text
    assert "against 13 of 13 (100%) on B, where 11 more were never reached." in text
    assert "The counts leave out 11 cases in which someone never reached the question." in text


def test_an_edge_that_only_the_allowance_for_order_gives_is_called_so():
    data = within_dataset(Layout(2, 1, ["site"]), per_cell=7, questions=4, effect=0, seed=8, outcome="completion")
    html = section_html(findings, data)
    assert "57% against 57% of the questions completed" in text_of(html)
    assert text_of(html, ".verdict").startswith("People scored better on A than on B once order and questions are")
    assert "so its difference is not quite that of these means" in text_of(html)


def test_no_limit_is_beyond_what_the_outcome_can_be():
    data = by_completion(dataset(["a", "b"], ["site"], per_cell=2), "wrong", "index in [0, 4, 5]")
    assert "a difference of up to 100 percentage points" in text_of(section_html(findings, data))
    alone = dataset(["a"], ["site"], per_cell=3)
    alone = alone.changed(
        trials=alone.trials.assign(outcome=alone.trials["outcome"].where(lambda own: own.index < 2, "wrong"))
    )
    assert "(95% interval 0.00 to 3.37)" in text_of(section_html(differences, alone))
