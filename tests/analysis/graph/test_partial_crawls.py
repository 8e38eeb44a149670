import pytest

from analysis.graph import compare_crawls, structure
from analysis.graph.formats import read_graph
from analysis.report.sections.structure import section
from analysis.results import analyse
from analysis.results.structure import ranks
from tests.support.crawls import crawl
from tests.support.datasets import dataset
from tests.support.sites import page, redirect, reply

SITE = {
    "/": page("/a", "/b", "/print/"),
    "/a": page("/a/1", "/a/2"),
    "/b": page("/b/1", "/moved"),
    "/a/1": page("/deep"),
    "/a/2": page("/gone"),
    "/b/1": page(),
    "/moved": redirect("/a"),
    "/deep": page("/"),
    "/print/": page("/only-printed", "/deep"),
    "/only-printed": page(),
}
CHANGES = ("pages_added", "pages_removed", "links_added", "links_removed", "moved_deeper")


def paths(table):
    return sorted("/" + url.split("/", 3)[3] for url in table["page"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "limits", [{"max_pages": 3}, {"max_pages": 6, "order": "focused"}, {"depth": 1}, {"exclude": ["print/"]}]
)
def test_a_partial_crawl_of_an_unchanged_site_shows_no_change(serve, limits):
    site = serve(SITE)
    whole = crawl(site.url)
    partial = crawl(site.url, **limits)
    missed = sorted(whole.depths.keys() - partial.depths.keys())
    later = compare_crawls(whole.name, partial.name)
    earlier = compare_crawls(partial.name, whole.name)
    assert missed and paths(later.not_reached_after) == paths(earlier.not_reached_before) == missed
    for change in (later, earlier):
        assert {name: len(change.lists()[name]) for name in CHANGES} == dict.fromkeys(CHANGES, 0)
    assert set(paths(structure(partial.name).dead_ends)) <= set(paths(structure(whole.name).dead_ends))
    assert structure(partial.name).to_json()["omissions"]


@pytest.mark.slow
def test_a_partial_crawl_still_shows_what_it_saw_change(serve):
    site = serve(SITE)
    before = crawl(site.url)
    site.pages = SITE | {"/b": reply(404)}
    cut = compare_crawls(before.name, crawl(site.url, depth=1).name)
    assert paths(cut.pages_removed) == ["/b"] and "/b/1" in paths(cut.not_reached_after)
    excluding = compare_crawls(before.name, crawl(site.url, exclude=["print/"]).name)
    assert paths(excluding.pages_removed) == ["/b", "/b/1"]
    assert paths(excluding.not_reached_after) == ["/only-printed", "/print/"]


def test_the_commands_say_that_a_crawl_is_partial(serve, navlab, tmp_path):
    site = serve(SITE)
    crawl(site.url, "whole")
    crawl(site.url, "cut", depth=1)
    shown = navlab("structure", "cut", "--against", "whole")
    assert "Pages known to be gone: none" in shown and "cut did not reach" in shown
    assert "removed" not in shown
    assert navlab.json("suggest", "cut")["stop_reason"] == "depth"
    navlab("graph", "cut", "-o", "cut.gexf")
    assert "may have missed pages" in (tmp_path / "cut.gexf").read_text()
    navlab("graph", "cut", "-o", "cut.graphml")
    navlab("graph", "whole", "-o", "whole.graphml")
    for name, is_partial in {"cut.gexf": True, "cut.graphml": True, "whole.graphml": False}.items():
        assert ("may have missed pages" in " ".join(read_graph(tmp_path / name).remarks)) == is_partial


@pytest.mark.slow
@pytest.mark.parametrize("cut", [["fast"], ["fast", "slow"]])
def test_a_study_gives_a_cut_crawl_no_rank_by_structure(cut):
    data = dataset(["fast", "slow"])
    for name in cut:
        marks = {"gaps": ["It was stopped."], "is_comparable": False}
        data.plan.sites[name] = data.plan.sites[name].model_copy(update=marks)
    results = analyse(data)
    by_size = ranks(results).set_index("Site").reindex(columns=["Pages"])["Pages"]
    assert by_size.index[by_size.isna()].tolist() == cut
    assert "may be missing for a rank by structure" in repr(section(results))
