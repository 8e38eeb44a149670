"""Writing the study file of a tree test, and keeping its keys right when a tree is edited."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from analysis.trees.tree import Tree, TreeError
from crawler.errors import UserError
from studysite.design.editing import Editor, as_list, part
from studysite.design.references import members
from studysite.design.starters import starter
from studysite.questions.page.kind import PageKind

_USUAL_QUESTIONS = 10


class Target(NamedTuple):
    """Something to find: the question that asks for it, and its items in each tree, by the tree's name."""

    id: str
    text: str
    items: Mapping[str, Sequence[int]]


def shared_targets(trees: Mapping[str, Tree], most: int = _USUAL_QUESTIONS) -> list[Target]:
    """Return a question for each of up to `most` labels that all the trees have, spread over the last tree's groups.

    The labels are those of the last tree's leaves. A question names its label, and so is a draft to reword. Raises
    UserError if the trees share none.
    """
    last = list(trees.values())[-1]
    leaves = [item for item in last.items if not last.children[item]]
    random.Random(0).shuffle(leaves)
    turns: dict[int, int] = {}
    taken: Counter[int] = Counter()
    found: dict[int, dict[str, list[int]]] = {}
    for leaf in leaves:
        items = {name: tree.labelled(last.labels[leaf]) for name, tree in trees.items()}
        is_first_of_label = last.labelled(last.labels[leaf])[0] == leaf
        if is_first_of_label and all(own and trees[name].start not in own for name, own in items.items()):
            found[leaf] = items
            turns[leaf] = taken[last.parents[leaf]]
            taken[last.parents[leaf]] += 1
    if not found:
        raise UserError("The trees have no item in common, so there is nothing to ask on both.")
    chosen = sorted(sorted(found, key=turns.__getitem__)[:most])
    return [
        Target(f"q{number}", f"Where would you look for “{last.labels[leaf]}”?", found[leaf])
        for number, leaf in enumerate(chosen, 1)
    ]


def tree_test_source(name: str, trees: Mapping[str, Tree], targets: Sequence[Target]) -> str:
    """Return a study file that compares the `trees`, by their names, with a question for each of the `targets`."""
    editor = Editor(starter("tree-test", name))
    editor.replace(("sites",), {site: {"tree": tree.text} for site, tree in trees.items()})
    for target in targets:
        answers = {site: {"pages": [trees[site].paths[item] for item in target.items[site]]} for site in trees}
        editor.append(("questions",), {"id": target.id, "text": target.text, "kind": PageKind.name, "answers": answers})
    return editor.source


def _new_path(written: str, old: Tree, new: Tree) -> str:
    """Return the path of an answer that has moved, or else what was written.

    An answer is known by its label, and so is followed only if that label was and is the only one of its kind.
    """
    try:
        label = old.labels[old.find(written)]
    except TreeError:
        return written
    namesakes = new.labelled(label)
    if len(old.labelled(label)) != 1 or len(namesakes) != 1:
        return written
    try:
        new.find(written)
    except TreeError:
        return new.paths[namesakes[0]]
    return written


def follow_moved_answers(editor: Editor, site: str, old: Tree, new: Tree) -> int:
    """Rewrite the keys on `site` whose items lie elsewhere in the `new` tree. Return how many keys changed."""
    changed = 0
    for question in members(editor.data, "questions"):
        written = as_list(part(question.value, "answers", site, "pages"))
        paths = [_new_path(path, old, new) for path in written]
        if paths != written:
            editor.put(("questions", question.key, "answers", site, "pages"), paths)
            changed += 1
    return changed
