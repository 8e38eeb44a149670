import json

import pytest

from analysis.report.sort_report import sort_report
from analysis.sorts import wording
from analysis.sorts.files import Imported, read_sort
from analysis.sorts.halves import Agreement, Halves
from analysis.sorts.summary import SortSummary
from crawler.errors import UserError
from tests.support.needs import reference
from tests.support.sorts import noisy_sort, sort_of

TOPICS = {"Fruit": "adgjx", "Tools": "behkx", "Birds": "cfil"}


@pytest.mark.slow
def test_the_groups_their_names_and_the_torn_card_are_found():
    summary = SortSummary(noisy_sort(60, TOPICS, slips=0.05))
    found = summary.as_json()
    groups = {group["label"]: set(group["cards"]) - {"x"} for group in found["groups"]}
    assert groups == {name: set(cards) - {"x"} for name, cards in TOPICS.items()}
    assert found["cards"] == [card for group in found["groups"] for card in group["cards"]]
    assert found["disputed"] == ["x"]
    assert sum(found["placements"]["x"].values()) == 60
    assert wording.enough(summary).startswith("Enough people")
    assert summary.tree().paths[summary.tree().find("a")] == "Fruit > a"


@pytest.mark.slow
@pytest.mark.parametrize("people", [10, 100])
def test_people_who_sort_at_random_are_never_enough(people):
    halves = SortSummary(noisy_sort(people, TOPICS, slips=1)).halves
    assert abs(halves.groups.mean) < 0.2
    assert not halves.is_enough


def test_a_group_without_a_name_takes_none_that_people_gave_another():
    for named, unnamed in (("ab", "cd"), ("cd", "ab")):
        for name, spare in (("Group 1", "Group 2"), ("group 2", "Group 1")):
            groups = SortSummary(sort_of({name: named, "": unnamed})).groups
            assert {group.label for group in groups} == {name, spare}


@pytest.mark.parametrize("count", [1, 4])
def test_a_cut_on_which_any_halves_agree_does_not_show_that_enough_people_sorted(count):
    summary = SortSummary(sort_of(*[{"x": "ab", "y": "cd"}, {"x": "ac", "y": "bd"}] * 6), count)
    assert summary.halves is None
    assert wording.enough(summary).endswith("cannot show if enough people sorted.")


def test_ties_alone_are_no_agreement():
    alone = {card: card for card in "abcdefghijkl"}
    assert not SortSummary(sort_of(*[alone] * 10), 4).halves.is_enough


@pytest.mark.parametrize("count", [0, 3])
def test_more_groups_than_cards_or_none_are_refused(count):
    with pytest.raises(UserError, match="from 1 to 2"):
        SortSummary(sort_of({"A": "ab"}), count)


@pytest.mark.slow
@pytest.mark.parametrize("people", [[{"": "ab"}], [{"<i>": "a", "$x$": "b"}] * 4, [{"A": "abc"}] * 5])
def test_the_smallest_sorts_have_a_report(people):
    summary = SortSummary(sort_of(*people))
    json.dumps(summary.as_json(), allow_nan=False)
    html = sort_report(summary, Imported(summary.sort, [], ""), "few").html()
    assert "The dendrogram" in html
    assert "<i>" not in html


@pytest.mark.slow
def test_the_real_sort_of_clothes_has_enough_people_and_greek_labels():
    summary = SortSummary(read_sort(reference("cardsort/clothes.csv")).sort)
    assert (len(summary.sort.participants), len(summary.sort.cards)) == (210, 59)
    assert {"Αξεσουάρ", "Εσώρουχα", "Παπούτσια"} <= {found.labels[0] for found in summary.communities}
    assert summary.halves.is_enough


def test_an_agreement_just_short_of_enough_is_not_rounded_up_to_it():
    short = Agreement(people=20, mean=0.798, low=0.7, high=0.9)
    words = wording.agreement_words(Halves([short._replace(people=10), short], short))
    assert "not settled" in words and "agree at 0.79 on the dendrogram" in words
