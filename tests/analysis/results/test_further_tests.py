from dataclasses import replace

import pytest

from analysis.plan import HidePlan
from analysis.results import analyse, further_tests
from tests.support.datasets import dataset


def test_two_identical_arms_are_an_a_a_check():
    data = dataset(["fast"])
    data = replace(
        data,
        plan=data.plan.model_copy(update={"treatments": dict.fromkeys(["web", "site"], data.plan.treatments["site"])}),
    )
    assert further_tests.identical_arms(analyse(data))[["a", "b"]].values.tolist() == [["fast:site", "fast:web"]]


def twins(site=None, treatment=None, starts=None):
    """The identical cells among two sites that are the same, but for these changes to the second and the treatment."""
    data = dataset(["fast", "slow"])
    plan = data.plan
    first = plan.sites["fast"]
    questions = [
        question.model_copy(
            update={part: dict.fromkeys(plan.sites, getattr(question, part)["fast"]) for part in ("texts", "pages")}
            | {"starts": starts or {}}
        )
        for question in plan.questions
    ]
    changed = {
        "sites": {"fast": first, "slow": first.model_copy(update=site)},
        "treatments": plan.treatments | {"site": plan.treatments["site"].model_copy(update=treatment)},
        "questions": questions,
    }
    found = further_tests.identical_arms(analyse(replace(data, plan=plan.model_copy(update=changed))))
    return [{row.a, row.b} for row in found.itertuples()]


@pytest.mark.slow
def test_sites_at_one_address_are_no_a_a_check_if_participants_can_tell_them_apart():
    pair = {"fast:site", "slow:site"}
    assert pair in twins(site={"title": "The same again"})
    assert pair not in twins(site={"is_frozen": True})
    assert pair not in twins(treatment={"hides": [HidePlan(site="slow", selector=".carousel")]})
    assert {"fast:site", "fast:web"} in twins(treatment={"browse": "web", "title": "The same again"})
    assert pair not in twins(starts={"fast": "home", "slow": "/parking"})


def test_arms_that_add_links_are_no_a_a_check_since_the_links_words_may_differ():
    data = dataset(["fast"])
    adding = data.plan.treatments["site"].model_copy(update={"adds": True})
    plan = data.plan.model_copy(update={"treatments": dict.fromkeys(["web", "site"], adding)})
    assert further_tests.identical_arms(analyse(replace(data, plan=plan))).empty
