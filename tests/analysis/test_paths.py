import math
import random
from functools import cache
from itertools import pairwise

import networkx as nx
import pytest

from analysis.graph import load_graph
from analysis.paths import Step, clicks_to, measure_walk
from tests.support.needs import reference

CLICKS = {"home": 2, "news": 3, "a": 1, "b": 1, "answer": 0, "stuck": -1}


def walk(*moves):
    pages = ["home", *(move.split()[-1] for move in moves)]
    steps = [
        Step(*pair, move.split()[0] if " " in move else "link")
        for pair, move in zip(pairwise(pages), moves, strict=True)
    ]
    return measure_walk("home", steps, CLICKS.get)


def test_lostness_counts_back_and_not_reload_up_to_the_first_answer_page():
    found = walk("news", "back home", "reload home", "a", "answer", "home")
    assert (found.lostness, found.directness) == (math.hypot(4 / 5 - 1, 3 / 4 - 1), 3 / 5)
    assert found.backed_out_of == ["news"] and walk("a", "answer").lostness == 0


def test_lostness_is_undefined_unless_links_led_there():
    assert [walk(*moves).lostness for moves in (["a"], ["typed answer"], ["search a", "answer"], ["answer"])] == [
        None
    ] * 4


def test_a_wrong_turn_is_a_click_that_gets_no_nearer():
    assert [step.page for step in walk("a", "b", "stuck", "back b", "answer").wrong_turns] == ["b", "stuck"]


def shown_pages(path):
    """Wikispeedia writes Back as <."""
    stack = []
    for name in path.split(";"):
        stack.pop() if name == "<" else stack.append(name)
        yield stack[-1], "back" if name == "<" else "link"


def test_a_longer_way_that_works_is_a_wrong_turn_but_no_setback():
    clicks = {"home": 2, "part": 1, "chapter": 1, "answer": 0}
    pages = ["home", "part", "chapter", "answer"]
    straight = [Step(source, page, "link") for source, page in zip(pages, pages[1:], strict=False)]
    backed_out = [*straight[:2], Step("chapter", "part", "back"), Step("part", "answer", "link")]
    for steps, setbacks in ((straight, []), (backed_out, [straight[1]]), (straight[:2], [straight[1]])):
        walk = measure_walk("home", steps, clicks.get)
        assert (walk.wrong_turns, walk.setbacks) == ([straight[1]], setbacks)


def test_real_human_paths_agree_with_networkx():
    graph = load_graph(reference("wikispeedia/links.tsv"))
    lines = reference("wikispeedia/paths_unfinished.tsv").read_text().splitlines()
    paths = [list(shown_pages(line.split("\t")[3])) for line in lines if line and line[0] != "#"]
    clicks = cache(lambda goal: clicks_to(graph.links, [graph.numbers[goal]]).astype("int8"))

    def measured(path):
        goal = path[-1][0]

        def distance(page):
            known = page in graph.numbers and goal in graph.numbers
            return 0 if page == goal else int(clicks(goal)[graph.numbers[page]]) if known else None

        return measure_walk(path[0][0], [Step(before[0], *view) for before, view in pairwise(path)], distance)

    walks = list(map(measured, paths))
    assert len(walks) == 24_875 and sum(walk.lostness is not None for walk in walks) > 24_800
    plain = nx.read_edgelist(reference("wikispeedia/links.tsv"), delimiter="\t", create_using=nx.DiGraph)
    for number in random.Random(1).sample([number for number, walk in enumerate(walks) if walk.shortest], 300):
        pages = [page for page, _ in paths[number]]
        seen, far = pages[: pages.index(pages[-1]) + 1], nx.shortest_path_length(plain, target=pages[-1])
        needed, different = far[pages[0]] + 1, len(set(seen))
        if different < needed:
            assert walks[number].lostness is None
            continue
        assert walks[number].lostness == pytest.approx(math.hypot(different / len(seen) - 1, needed / different - 1))
        assert walks[number].directness == needed / len(seen)
        clicked = [(a, b) for (a, _), (b, how) in pairwise(paths[number][: len(seen)]) if how == "link"]
        assert len(walks[number].wrong_turns) == sum(a in far and far.get(b, 99) >= far[a] for a, b in clicked)
