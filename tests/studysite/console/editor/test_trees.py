import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from selectolax.lexbor import LexborHTMLParser

from analysis.trees.outline import parse_tree
from analysis.trees.tree import MAX_ITEMS
from studysite.studies.drafts import revision
from studysite.studies.lifecycle import find_study, load_study
from tests.support.console import faults_by_name, signed_in, text_of
from tests.support.crawls import crawl
from tests.support.forms import submit
from tests.support.sites import page
from tests.support.trees import TREE_STUDY

BASE = "/console/studies/menus/design/"


@pytest.fixture
def client(db):
    load_study(TREE_STUDY)
    return signed_in()


def post(client, address, **fields):
    fields = {"revision": revision(find_study("menus", or_draft=True)), "name": "proposal"} | fields
    return client.post(BASE + address, fields, follow=True)


def outline_in(response):
    return LexborHTMLParser(response.text).css_first("[data-outline]").text()


@pytest.mark.slow
def test_the_template_lacks_only_its_tree_and_its_questions(client):
    base = "/console/studies/mine/design/"
    outline = client.post("/console/new-study", {"name": "mine", "start": "tree-test"}, follow=True)
    assert "2 things below need your attention" in text_of(outline)
    assert "Tree: this is still to be given." in text_of(outline)
    empty = text_of(client.get(f"{base}sites/0", follow=True))
    assert empty.index("Import the tree") < empty.index("Edit the tree")
    submit(client, f"{base}tree/0", tree="Bins\n  Bulky items")
    submit(client, f"{base}questions/", id="sofa", text="An old sofa", **{"answers-menu-pages": "Bulky items"})
    assert find_study("mine").design.tasks["menu"]["sofa"].pages == ("Bins > Bulky items",)


@pytest.mark.slow
def test_answers_follow_their_items_unless_the_label_is_ambiguous(client):
    assert outline_in(client.get(f"{BASE}sites/1", follow=True)).startswith("Bins and recycling\n  Bulky items\n")
    saved = post(client, "tree/1", tree="\tWaste\r\n\t\tBulky items\r\n\tCars\r\n\t\tPermits\r\n")
    assert "The answers to 1 question followed" in saved.text
    assert [task.pages for task in find_study("menus").design.tasks["proposal"].values()] == [
        ("Waste > Bulky items",),
        ("Cars > Permits",),
    ]
    kept = post(client, "tree/1", tree="Waste\n Bulky items\n Permits\nRoads\n Permits")
    assert "Kept as a draft" in kept.text
    assert "the tree has no item “Cars > Permits”" in text_of(kept)


@pytest.mark.slow
def test_a_file_or_a_crawl_is_shown_before_it_is_saved(client, serve):
    shown = post(
        client, "tree/", name="third", file=SimpleUploadedFile("menu.csv", "1;2\nMüll;\n;Glas\n".encode("cp1252"))
    )
    assert outline_in(shown) == "Müll\n  Glas\n"
    assert 'value="third"' in shown.text
    crawl(serve({"/": page("/a"), "/a": page(title="Fees")}).url, "ours")
    assert outline_in(post(client, "tree/1", tree="Old", crawl="ours")) == "Fees\n"
    assert find_study("menus").source == TREE_STUDY


@pytest.mark.slow
def test_a_mistake_is_named_and_loses_nothing(client):
    refused = post(client, "tree/1", tree="A\n    B\n  C", file=SimpleUploadedFile("menu.csv", b"A,,\n,,B\n"))
    assert faults_by_name(refused)["file"].startswith("menu.csv: “B”, on line 2, has no parent")
    refused = post(client, "tree/1", tree="A\n    B\n  C")
    assert "“C”, on line 3 of the tree" in faults_by_name(refused)["tree"]
    assert outline_in(refused) == "A\n    B\n  C"


@pytest.mark.slow
def test_the_largest_tree_is_saved_and_offered_for_picking(client):
    lines = [f"  Item number {item}" if item % 100 else f"Group {item}" for item in range(MAX_ITEMS)]
    post(client, "tree/", name="large", tree="\n".join(lines))
    address = LexborHTMLParser(client.get(f"{BASE}questions/0").text).css("[data-tree]")[-1].attributes["data-tree"]
    assert client.get(BASE + address.removeprefix("../")).json()["paths"] == parse_tree("\n".join(lines)).paths
    refused = post(client, "tree/2", name="large", tree="\n".join([*lines, "One more"]))
    assert "at most 10,000 items" in faults_by_name(refused)["tree"]
