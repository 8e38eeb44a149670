from itertools import pairwise

import pandas as pd

from analysis.graph import SiteGraph
from analysis.paths import Goal, SiteMap, Step, measure_walk
from analysis.report.path_picture import drawn_moves
from analysis.results.paths import paths


def test_the_picture_follows_the_shortest_path_that_people_took_and_going_home_is_no_first_click():
    labels = ["home", "index", "part", "chapter", "answer", "earlier"]
    graph = SiteGraph.from_links(labels, [0, 0, 1, 2, 2, 3, 5], [1, 2, 4, 4, 3, 4, 0])
    goal = Goal(["answer"], SiteMap(graph))
    steps = [Step(*move, "link") for move in pairwise(["earlier", "home", "part", "chapter", "answer"])]
    tried = pd.DataFrame({"walk": [measure_walk("earlier", steps, goal)], "queries": [[]]})
    found = paths(tried, goal, "home")
    assert found.shortest == ["home", "part", "answer"]
    assert found.first_clicks == {"part": 1}
    assert drawn_moves(found)["chapter", "answer"].people == 1
