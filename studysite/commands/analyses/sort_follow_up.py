"""`navlab analyse card-sort --tree-test`: a study that tries a sort's groups as a tree."""

from pathlib import Path

from analysis.trees.drafting import draft_tree
from analysis.trees.files import read_tree
from analysis.trees.tree import Tree
from crawler.crawl import Crawl
from studysite.commands.sources import fetch_shared
from studysite.design.sort_studies import tree_test_of
from studysite.runtime.terminal import note


def _todays_tree(source: str) -> Tree:
    if Path(source).is_file():
        return read_tree(Path(source))
    fetch_shared(source)
    with Crawl.named(source) as crawl:
        return draft_tree(crawl).tree


def write_tree_test(proposal: Tree, today: str | None, path: Path) -> None:
    """Write a study file that tests the `proposal`, against any tree of `today`, which is a file or a crawl."""
    source = tree_test_of("tree-test", proposal, _todays_tree(today) if today else None)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(source, encoding="utf-8")
    note(f"Wrote a tree test to {path}. Its questions name their items, so reword them before you load it.")
