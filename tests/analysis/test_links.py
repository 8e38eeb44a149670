from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.graph import load_graph
from analysis.links import evaluate_prediction, ranking, suggest
from analysis.links.features import pair_features
from analysis.links.walked import Path, clicks_saved, suggest_from_paths
from analysis.results import analyse
from tests.support.crawls import crawl
from tests.support.datasets import dataset
from tests.support.needs import manual, reference
from tests.support.sites import folder


def test_the_features_agree_with_networkx():
    graph = nx.gnm_random_graph(40, 160, seed=1, directed=True)
    pairs, plain = list(nx.non_edges(graph))[::7], graph.to_undirected()
    found = pair_features(load_graph(graph).links, *np.array(pairs).T)
    for name, measure in (
        ("jaccard", nx.jaccard_coefficient),
        ("adamic_adar", nx.adamic_adar_index),
        ("preferential_attachment", nx.preferential_attachment),
    ):
        assert found[name].tolist() == pytest.approx([value for *_, value in measure(plain, pairs)])
    matrix = nx.to_numpy_array(graph)
    assert found["katz"].tolist() == pytest.approx(
        [(matrix @ matrix + 0.005 * matrix @ matrix @ matrix)[pair] for pair in pairs]
    )
    for (source, target), most in zip(pairs, found["indirect_common_neighbours"], strict=True):
        if max(graph.in_degree[source], graph.in_degree[target]) <= 4:
            lists = [(a, b) for a in [source, *graph.pred[source]] for b in graph.pred[target] if a != b]
            assert most == max((len(graph.succ[a].keys() & graph.succ[b].keys()) for a, b in lists), default=0)


def test_kemeny_follows_the_majority_where_borda_does_not():
    votes, weights = pd.DataFrame({"most": [4, 3, 2, 1], "rest": [1, 4, 3, 2]}), np.array([3.0, 2.0])
    assert ranking.borda(votes, weights).tolist() == [9, 12, 7, 2]
    assert np.argsort(-ranking.local_kemeny(votes, weights)).tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("pages", [1500, 15_000], ids=["dense", "mostly ties"])
def test_hidden_links_leave_no_trace_in_the_features_or_the_order(pages):
    found = evaluate_prediction(nx.gnm_random_graph(pages, 20_000, seed=1, directed=True))
    assert found["auc"].tolist() == pytest.approx([0.5] * 6, abs=0.025)


@pytest.mark.parametrize("source", ["wikispeedia", "manual"])
def test_real_links_are_predicted_better_than_by_common_neighbours(serve, source):
    graph = (
        reference("wikispeedia/links.tsv")
        if source == "wikispeedia"
        else crawl(serve(folder(manual("postgres"))).url + "/index.html").name
    )
    found = evaluate_prediction(graph).set_index("method")
    for measure in ("auc", "precision_at_k"):
        assert found[measure]["Model, all features"] > found[measure]["Common neighbours"] > found[measure]["Chance"]


def test_prediction_across_time_is_tested_on_the_links_that_were_added():
    last = nx.DiGraph(nx.powerlaw_cluster_graph(300, 5, 0.9, seed=1))
    links = np.random.default_rng(1).permutation(list(last.edges)).tolist()
    first, second = (nx.DiGraph(links[count:]) for count in (250, 100))
    for graphs in ((second, last), (first, second, last)):
        found = evaluate_prediction(*graphs).set_index("method")
        assert found["k"].tolist() == [100] * 6 and found["auc"]["Model, all features"] > 0.9


def test_the_links_that_a_real_manual_gained_are_predicted_from_its_earlier_versions(serve):
    versions = ["llvm-13", "llvm-16", "llvm-19"]
    names = [crawl(serve(folder(manual(name))).url + "/index.html", name=name).name for name in versions]
    found = evaluate_prediction(*names).set_index("method")["auc"]
    assert found["Model, all features"] > found["Common neighbours"] > found["Chance"]


@settings(max_examples=20)
@given(st.integers(2, 120), st.integers(0, 99))
def test_each_suggestion_is_new_and_saves_exactly_what_it_says(pages, seed):
    graph = nx.gn_graph(pages, seed=seed).reverse()
    graph.add_edges_from(nx.gnm_random_graph(pages, pages // 2, seed=seed, directed=True).edges)
    found = suggest(graph)
    depths = nx.shortest_path_length(graph, 0)
    assert bool(len(found.links)) == (max(depths.values()) > 1)
    for link in found.links.itertuples():
        assert not graph.has_edge(int(link.source), int(link.target))
        graph.add_edge(int(link.source), int(link.target))
        before, depths = depths, nx.shortest_path_length(graph, 0)
        assert sum(before.values()) - sum(depths.values()) == link.clicks_saved > 0 and link.reason
    assert found.reachability["after"].tolist() == [
        sum(depth <= clicks for depth in depths.values()) / pages for clicks in found.reachability["clicks"]
    ]


def test_suggestions_are_not_many_ways_to_save_one_click():
    graph = nx.DiGraph()
    for branch in "abc":
        nx.add_path(graph, ["home", *(f"{branch}{step}" for step in range(5))])
        graph.add_edges_from((f"{branch}4", f"{branch}-{leaf}") for leaf in range(20 if branch == "a" else 9))
    assert sorted(suggest(graph, 3).links["target"]) == ["a4", "b4", "c4"]


def test_clicks_saved_on_a_path_count_each_stretch_once():
    path = Path("p", [0, 1, 0, 2, 3, 4, 5])
    savings = [clicks_saved(path, links) for links in ([], [(0, 3)], [(0, 3), (3, 5)], [(0, 3), (2, 5)], [(5, 0)])]
    assert savings == [0, 3, 4, 3, 0] and clicks_saved(Path("p", [0, 1, 2, 3, 1, 4]), [(0, 1)]) == 0


def test_suggestions_from_paths_are_estimated_on_people_left_out():
    data = dataset(["slow"], ["site"], per_cell=10)
    graph = data.graphs["slow"]
    # The crawl lacks the link by which everyone came to the second answer, after straying into the news.
    graph = replace(graph, links=graph.links.multiply(np.arange(4) != 3).tocsr())
    found = suggest_from_paths(analyse(data).attempts, graph)
    assert found.links[["source_title", "target_title", "participant_clicks_saved"]].values.tolist() == [
        ["Home", "Second answer", 20]
    ]
    assert (found.estimate["mean"], found.estimate["participants"]) == (2, 10)
