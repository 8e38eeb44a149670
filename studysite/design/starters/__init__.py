"""Study files to start from. Each lacks only what is particular to the sites."""

from pathlib import Path

from studysite.design.editing import Editor

STARTERS = {
    "benchmark": "A benchmark of a single site",
    "before-and-after": "Before and after: each person tries both versions of a site, so far fewer people are needed",
    "ab": "An A/B test of two versions of a site",
    "tree-test": "A tree test of a menu, which needs no website",
    "card-sort": "A card sort, to learn how people group a site's topics",
    "thesis": "Three sites in three treatments: the whole web, the site only, and the site without its search",
}


def starter(kind: str, name: str) -> str:
    """Return the text of a new study file with this name. `kind` is a key of STARTERS."""
    editor = Editor(Path(__file__).with_name(f"{kind}.yaml").read_text(encoding="utf-8"))
    editor.put(("name",), name)
    return editor.source
