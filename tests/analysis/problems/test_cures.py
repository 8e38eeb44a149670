import pytest

from analysis.graph import SiteGraph
from analysis.paths import Goal, SiteMap
from analysis.paths.measures import Move
from analysis.problems import Case, Kind, Problem, cure_for


@pytest.mark.parametrize(
    ("title", "is_renamed"),
    [("Chapter 26. Backup", False), ("26. Backup of a database", True), ("Keeping your data safe", True)],
)
def test_a_link_is_not_renamed_to_a_title_that_only_pads_its_text(title, is_renamed):
    goal = Goal(["answer"], SiteMap(SiteGraph.from_links(["home", "rival", "answer"], [0, 0], [1, 2])))
    texts = {Move("home", "answer"): "26. Backup"}
    case = Case("copy", "How do you copy a database?", "site", "", "home", goal, [], lambda page: title, texts)
    cure = cure_for(Problem(Kind.RIVAL, case, "home", [], 3, right="answer", rival="rival"))
    assert cure.page == ("home" if is_renamed else "rival")
    assert cure.was == ("26. Backup" if is_renamed else "")
