import pytest

from studysite.design.checks import doubts
from studysite.design.editing import Editor
from studysite.design.loading import DesignError, parse
from tests.support.trees import TREE_STUDY


def mistakes_in(source):
    with pytest.raises(DesignError) as refusal:
        parse(source)
    return str(refusal.value)


def test_a_study_of_trees_needs_no_treatments():
    design = parse(TREE_STUDY)
    assert [str(cell) for cell in design.cells] == ["today:tree", "proposal:tree"]
    assert design.tasks["proposal"]["sofa"].pages == ("Bins and recycling > Bulky items",)
    assert not design.offers_parents


def test_a_website_beside_a_tree_needs_treatments_and_keeps_its_kind_of_question():
    source = TREE_STUDY.replace("sites:\n", "sites:\n  live: {home: 'http://a.test/'}\n")
    source = source.replace("    answers:\n", "    answers:\n      live: {correct: '12', pages: [/a]}\n")
    assert "expected the key `treatments`" in mistakes_in(source)
    design = parse(source + "treatments: {site: {browse: site}}\n")
    assert [tasks["sofa"].kind for tasks in design.tasks.values()] == ["typed", "tree", "tree"]
    assert "http://a.test/" not in design.sites["today"].scope


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[Bulky items]", "[Sofas]", "line 25: questions.1.answers.proposal.pages: the tree has no item “Sofas”"),
        ("[Bulky items]", "[Parking > Bulky items]", "but it has “Bins and recycling > Bulky items”"),
        ("[Bulky items]", "[Contact]", "several places, so give its whole path: “Bins and recycling > Contact” and"),
        ("{pages: [Bulky items]}", "{correct: x}", "expected `pages`: the items that count as found"),
        ("  proposal:\n", "  proposal:\n    home: http://a.test/\n", "one with a `tree` takes no `home`"),
        (
            "        Permits\n        Contact",
            "        Permits\n       Contact",
            "on line 6 of the tree, lines up with no",
        ),
    ],
)
def test_mistakes_name_their_cause(old, new, message):
    assert message in mistakes_in(TREE_STUDY.replace(old, new))


def test_an_answer_whose_label_lies_elsewhere_too_is_doubted():
    design = parse(TREE_STUDY.replace("[Bulky items]", "[Parking > Contact]"))
    (doubt,) = doubts(design)
    assert "also at “Bins and recycling > Contact”" in doubt.message


def test_one_key_that_names_a_parent_offers_all_parents():
    assert parse(TREE_STUDY.replace("[Bulky items]", "[Parking]")).offers_parents


def test_a_question_that_differs_from_another_only_in_its_id_is_doubted():
    editor = Editor(TREE_STUDY)
    editor.append(("questions",), dict(editor.data["questions"][0]) | {"id": "again"})
    editor.append(("questions",), dict(editor.data["questions"][0]) | {"id": "rehearsed", "practice": "true"})
    (doubt,) = doubts(parse(editor.source))
    assert doubt == (("questions", 2, "text"), "this repeats the question sofa, with the same answers")


def test_a_link_cannot_be_added_to_a_tree():
    editor = Editor(TREE_STUDY)
    links = [{"site": "today", "target": "/bins", "text": "Bins"}]
    editor.put(("treatments",), {"more": {"browse": "site", "add": {"links": links}}})
    with pytest.raises(DesignError, match="the tree today cannot be changed"):
        parse(editor.source)
