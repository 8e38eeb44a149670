import zlib
from collections import Counter

import networkx as nx
import numpy as np
import pytest

from analysis.graph import SiteGraph
from analysis.scent import by_meaning, meaning
from analysis.scent.by_meaning import NetworkScent
from analysis.scent.meaning import DIMENSIONS, Meaning
from analysis.scent.sites import ShownLink
from tests.support.graphs import random_graph

PAGES = 60
TITLES = [f"Subject{page}" for page in range(PAGES)]
LINKS = random_graph(PAGES, 1.5)


def vector(text):
    drawn = np.random.default_rng(zlib.crc32(text.encode())).normal(size=DIMENSIONS)
    return drawn / np.linalg.norm(drawn)


class CountingEncoder:
    def __init__(self):
        self.asked = Counter()

    def embed(self, texts):
        self.asked.update(texts)
        return np.array([vector(text) for text in texts], np.float32)


def scent_by(encoder):
    sources, targets = zip(*LINKS.edges, strict=True)
    graph = SiteGraph.from_links([f"/{page}" for page in range(PAGES)], sources, targets, titles=TITLES)
    return NetworkScent(Meaning(encoder), graph)


def surroundings(page):
    usual = np.mean([vector(title) for title in TITLES], axis=0)
    apart = sum((vector(TITLES[other]) - usual for other in set(nx.all_neighbors(LINKS, page))), np.zeros(DIMENSIONS))
    return apart / (np.linalg.norm(apart) or 1)


def test_each_link_in_a_network_has_the_features_of_its_own_target():
    assert list(nx.isolates(LINKS))
    links = [ShownLink("/not-crawled", "More"), *(ShownLink(f"/{page}", TITLES[page]) for page in range(PAGES))]
    asked, here = vector(TITLES[7]), vector(TITLES[3])
    expected = [[vector("More") @ asked, 0, 0, vector("More") @ here]]
    for page, title in enumerate(TITLES):
        fame = np.log1p(LINKS.in_degree[page])
        expected.append([vector(title) @ asked, surroundings(page) @ surroundings(7), fame, vector(title) @ here])
    assert scent_by(CountingEncoder()).features(TITLES[7], "/3", links) == pytest.approx(np.array(expected), abs=1e-4)


def test_a_page_with_no_links_has_no_scent():
    assert len(scent_by(CountingEncoder()).of("Where?", "/3", [])) == 0


def test_a_site_with_more_titles_than_the_model_remembers_has_each_read_once(monkeypatch):
    monkeypatch.setattr(meaning, "_MAX_REMEMBERED", 5)
    monkeypatch.setattr(by_meaning, "_MAX_TITLES", 10)
    encoder = CountingEncoder()
    scent = scent_by(encoder)
    for page in range(PAGES):
        scent.of("Where?", "/not-crawled", [ShownLink(f"/{page}", "More")])
    assert {encoder.asked[title] for title in TITLES[10:]} <= {0, 1}
    assert sum(encoder.asked[title] for title in TITLES[10:]) > 40
