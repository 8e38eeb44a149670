"""Generated sites with the shape of a large government site."""

from pathlib import Path

import numpy as np
from scipy import sparse

from analysis.graph.sitegraph import adjacency
from benchmarks.common import WORK

MENU = 5


def site_graph(pages: int, links: int, seed: int = 2006) -> sparse.csr_array:
    """A tree with links down and up, a short menu, and dead ends. Other links are near, or favour popular pages."""
    chance, numbers = np.random.default_rng(seed), np.arange(pages)
    parents = np.maximum(numbers - 1, 0) // 6
    live = numbers[(numbers <= parents[-1]) | (chance.random(pages) > 0.2)]
    sources = np.concatenate([parents, live, np.repeat(live, MENU)])
    targets = np.concatenate([numbers, parents[live], np.tile(np.arange(MENU), len(live))])
    graph, popular = adjacency(pages, sources, targets), chance.permutation(pages)
    busy = chance.pareto(2, len(live)) + 0.2
    while lacking := max(links - graph.nnz, 0):
        sources = chance.choice(live, lacking, p=busy / busy.sum())
        near = (sources + chance.integers(-200, 200, lacking)) % pages
        far = popular[(pages * chance.random(lacking) ** 3).astype(int)]
        graph = graph + adjacency(pages, sources, np.where(chance.random(lacking) < 0.7, near, far))
    return graph


def site_folder(pages: int, links: int, seed: int = 2006) -> Path:
    folder = WORK / f"site-{pages}-{links}-{seed}"
    if not (folder / "index.html").exists():
        graph = site_graph(pages, links, seed)
        paths = ["index.html", *(f"part{page % 97}/page{page}.html" for page in range(1, pages))]
        for page in reversed(range(pages)):
            anchors = [
                (to < MENU, f'<a href="/{paths[to]}">Topic {to}</a>')
                for to in graph.indices[graph.indptr[page] : graph.indptr[page + 1]]
            ]
            menu, text = (
                "".join(anchor for in_menu, anchor in anchors if in_menu == wanted) for wanted in (True, False)
            )
            (folder / paths[page]).parent.mkdir(parents=True, exist_ok=True)
            (folder / paths[page]).write_text(
                f"<!doctype html><title>Topic {page}</title><nav>{menu}</nav><main>{text}</main>"
            )
    return folder
