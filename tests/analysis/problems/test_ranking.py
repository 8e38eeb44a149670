import io
import re
from dataclasses import replace
from datetime import date

import pytest
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from analysis.plan import HidePlan
from analysis.problems import cure_for, rank_problems
from analysis.report import build_report
from analysis.results import analyse
from analysis.results.problems import page_key
from analysis.screenshots import LinkBox, Screenshot
from tests.support.planted import HOME, KINDS, planted
from tests.support.reports import text_of

pytestmark = pytest.mark.slow


def first_problem(data):
    return analyse(data).problems[0].problem


@pytest.mark.parametrize("kind", [*KINDS, "scattered"])
def test_a_planted_problem_comes_first_in_a_pilot_and_in_a_study(kind):
    for seed, people in enumerate([4, 8, 20, 40]):
        problem = first_problem(planted(kind, people, seed))
        assert problem.case.question == "q0"
        if kind != "scattered":
            assert problem.kind == kind
        elif people > 8:  # A few people may well scatter to the same place.
            assert problem.kind == "no_link"


def test_a_sound_site_has_no_problem_though_people_slip():
    for seed, people in enumerate([4, 8, 8, 20, 40]):
        assert analyse(planted(None, people, seed)).problems == []
    assert "No problem stands out" in text_of(build_report(planted(), brief=True).html())


@pytest.mark.parametrize("kind", ["rival", "left", "agreed", "search"])
def test_the_diagnosis_needs_no_crawl(kind):
    assert first_problem(planted(kind, crawled=False)).kind == kind


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("rival", r"6 of 8 people on the home page chose “\w+” over the right link, “\w+”\..* Why: .*by shared words"),
        ("left", r"6 of 8 people who reached “[\w ]+” missed the answer: \d left it and \d answered wrongly there"),
        ("agreed", r"which lacks the answer.* 6 of 8 people looked for the answer on .* or add a link from"),
        ("search", r"6 of 6 people who searched the site found nothing.* Their words were .*“prices”"),
        ("no_link", r"No sensible link leads to .* 8 of 8 people .* no way by links .* Add a link from"),
    ],
)
def test_each_kind_has_its_own_words_with_a_count_and_a_change(kind, words):
    card = text_of(build_report(planted(kind, slips=0), brief=True).html(), ".problem")
    assert re.search(words, card), card
    assert "Find out about" in card
    assert "Change:" in card


def test_those_who_took_the_rival_and_still_answered_correctly_are_accounted_for():
    data = planted("rival", slips=0)
    problem = first_problem(data)
    lucky = next(tried for tried in problem.tries if tried.is_correct)
    is_own = data.views["participant"] == lucky.participant
    data = data.changed(views=data.views[~(is_own & data.views["page"].isin(problem.case.goal.answers))])
    card = text_of(build_report(data, brief=True).html(), ".problem")
    assert re.search(r"5 of 8 people on the home page chose .* 1 more chose it, and answered correctly without", card)


def test_one_cause_is_one_problem_and_failure_costs_more_than_a_detour():
    (agreed,) = analyse(planted("agreed", slips=0)).problems
    (rival,) = analyse(planted("rival", slips=0)).problems
    assert agreed.problem.failed == 6 > rival.problem.failed
    assert agreed.cost > rival.cost > rival.lost_seconds > 0


def test_the_cure_for_a_rival_names_the_answer_in_the_right_link():
    problem = first_problem(planted("rival"))
    cure = cure_for(problem)
    assert (cure.page, cure.target) == (HOME, problem.right)
    assert cure.text == f"{cure.was}, including {problem.case.title_of(problem.case.answer)}"


def test_a_document_goes_by_the_text_of_its_link():
    data = planted("left", slips=0)
    graph = data.graphs["now"]
    answer = data.plan.questions[0].pages["now"][0]
    graph.titles[graph.numbers[answer]] = ""
    views = data.views.assign(link_text=data.views["link_text"].mask(data.views["page"] == answer, "Fees (PDF)"))
    page = LexborHTMLParser(build_report(data.changed(views=views), brief=True).html())
    assert "“Fees (PDF)”" in page.css_first(".problem h3").text()


def test_a_link_with_several_of_the_questions_words_is_not_called_senseless():
    case = first_problem(planted("scattered", 20, slips=0)).case
    (ranked,) = rank_problems([case])
    assert ranked.problem.kind == "no_link"
    words = "Information sheet about parking permit renewal"
    worded = replace(
        case,
        text="What does a parking permit cost?",
        tries=[tried for tried in case.tries if not tried.is_correct],
        title_of=lambda page: words if page == ranked.problem.right else case.title_of(page),
    )
    assert rank_problems([worded])[0].problem.kind == "rival"


def test_where_the_key_names_no_page_no_page_is_said_to_lack_the_answer():
    def without_pages(data):
        questions = [question.model_copy(update={"pages": {"now": []}}) for question in data.plan.questions]
        return data.changed(plan=data.plan.model_copy(update={"questions": questions}))

    agreed = build_report(without_pages(planted("agreed", slips=0)), brief=True).html()
    assert "which may lack the answer" in text_of(agreed, ".problem")
    on_the_right_page = planted(slips=0)
    trials = on_the_right_page.trials
    is_wrong = (trials["question"] == "q0") & (trials["participant"] != "SIM000")
    misread = on_the_right_page.changed(trials=trials.assign(outcome=trials["outcome"].mask(is_wrong, "wrong")))
    assert analyse(without_pages(misread)).problems == []


def test_a_page_that_has_changed_since_is_not_pictured_as_the_one_that_people_saw():
    data = planted("rival", slips=0)
    problem = first_problem(data)
    right, rival = (problem.case.link(HOME, target).text for target in (problem.right, problem.rival))
    image = io.BytesIO()
    Image.new("RGB", (700, 400)).save(image, "JPEG")

    def marks(texts):
        boxes = [LinkBox(target, text, 10, 10, 50, 20) for target, text in texts.items()]
        data.screenshots[page_key(problem)] = Screenshot(image.getvalue(), boxes, date(2027, 1, 1))
        picture = LexborHTMLParser(build_report(data, brief=True).html()).css_first(".problem svg")
        return picture and [tag.text() for tag in picture.css("text")]

    assert marks({problem.right: right.upper(), problem.rival: rival}) == ["✓ 2", "✗ 6"]
    assert marks({problem.right: right, problem.rival: "Other words"}) == ["✓ 2"]
    assert marks({problem.right: cure_for(problem).text, problem.rival: rival}) is None
    assert marks({f"{HOME}redesigned": right}) is None


def test_a_problem_names_its_version_of_the_site_where_another_was_tried():
    data = planted("rival", slips=0)
    arms = data.plan.treatments
    hiding = arms["site"].model_copy(update={"hides": [HidePlan(site="now", selector=".carousel")]})
    plan = data.plan.model_copy(update={"treatments": arms | {"changed": hiding}})
    text = text_of(build_report(data.changed(plan=plan), brief=True).html())
    assert "The first thing to fix (As it is): A rival" in text
    assert "no effect" not in text  # A simulation hides links too.
