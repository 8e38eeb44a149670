"""Generated sites with the shape of a large government site."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy import sparse

from analysis.graph.sitegraph import adjacency
from benchmarks.common import WORK

MENU = 5  # The first pages are in a menu.
_CHILDREN = 6
_DEAD_END_SHARE = 0.2  # of the tree's leaves
_NEAR_SHARE = 0.7
_NEAR_PAGES = 200
_FOLDERS = 97
_LINKS_TO_BROKEN = 3
_SCRIPTED_SHARE = 0.05
_SITE_SCRIPT = """
document.documentElement.classList.add("has-script");
const box = document.getElementById("listing");
if (box) fetch(box.dataset.source).then((reply) => reply.json()).then((html) => (box.innerHTML = html));
"""


def site_graph(pages: int, links: int, seed: int = 2006) -> sparse.csr_array:
    """Return the link matrix of a site with so many pages, and at least so many links.

    It is a tree with links down and up, a short menu, and dead ends. Other links are near, or favour popular pages.
    """
    rng = np.random.default_rng(seed)
    numbers = np.arange(pages)
    parents = np.maximum(numbers - 1, 0) // _CHILDREN
    has_children = numbers <= parents[-1]
    linking = numbers[has_children | (rng.random(pages) > _DEAD_END_SHARE)]
    downward = adjacency(pages, parents, numbers)
    upward = adjacency(pages, linking, parents[linking])
    menus = adjacency(pages, np.repeat(linking, MENU), np.tile(np.arange(MENU), len(linking)))
    graph = downward + upward + menus

    by_popularity = rng.permutation(pages)
    busyness = rng.pareto(2, len(linking)) + 0.2
    while graph.nnz < links:
        lacking = links - graph.nnz
        sources = rng.choice(linking, lacking, p=busyness / busyness.sum())
        near = (sources + rng.integers(-_NEAR_PAGES, _NEAR_PAGES, lacking)) % pages
        far = by_popularity[(pages * rng.random(lacking) ** 3).astype(int)]
        targets = np.where(rng.random(lacking) < _NEAR_SHARE, near, far)
        graph = graph + adjacency(pages, sources, targets)
    return graph


def site_folder(pages: int, links: int, seed: int = 2006, broken: int = 0) -> Path:
    """Return a folder that holds `site_graph` as HTML files. It is written on first use.

    Its pages also link to so many `broken` targets, each from a few of them.
    """
    folder = WORK / (f"site-{pages}-{links}-{seed}" + (f"-{broken}" if broken else ""))
    if (folder / "index.html").exists():
        return folder
    graph = site_graph(pages, links, seed)
    paths = ["index.html", *(f"part{page % _FOLDERS}/page{page}.html" for page in range(1, pages))]
    paths += [f"part{target % _FOLDERS}/gone{target}.html" for target in range(broken)]
    gone = np.repeat(np.arange(pages, len(paths)), _LINKS_TO_BROKEN)
    sources = np.random.default_rng(seed).integers(pages, size=len(gone))
    # The home page is written last, so it marks a finished folder.
    for page in reversed(range(pages)):
        targets = graph.indices[graph.indptr[page] : graph.indptr[page + 1]]
        menu = _anchors(targets[targets < MENU], paths)
        text = _anchors([*targets[targets >= MENU], *gone[sources == page]], paths)
        file = folder / paths[page]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"<!doctype html><title>Topic {page}</title><nav>{menu}</nav><main>{text}</main>")
    return folder


def partly_scripted_folder(pages: int, links: int, seed: int = 2006) -> Path:
    """Return a folder like `site_folder`, all of whose pages load one script.

    On a random 5% of them, that script fetches the links of the content.
    """
    folder = WORK / f"scripted-{pages}-{links}-{seed}"
    if (folder / "site.js").exists():
        return folder
    shutil.copytree(site_folder(pages, links, seed), folder, dirs_exist_ok=True)
    files = sorted(folder.rglob("*.html"))
    scripted = set(np.random.default_rng(seed).choice(pages, round(_SCRIPTED_SHARE * pages), replace=False))
    for number, file in enumerate(files):
        start, _, content = file.read_text().removesuffix("</main>").partition("<main>")
        if number in scripted:
            (folder / f"{number}.json").write_text(json.dumps(content))
            content = f'<div id="listing" data-source="/{number}.json"></div>'
        file.write_text(f'{start}<main>{content}</main><script src="/site.js"></script>')
    (folder / "site.js").write_text(_SITE_SCRIPT)
    return folder


def _anchors(targets: Iterable[int], paths: list[str]) -> str:
    return "".join(f'<a href="/{paths[target]}">Topic {target}</a>' for target in targets)
