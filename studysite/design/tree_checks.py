"""What is doubtful in a design that has trees. The rules for a question's key are in `questions/tree`."""

from collections.abc import Iterator

from analysis.trees.tree import Tree
from studysite.design.schema import Design
from studysite.questions.findings import Finding
from studysite.questions.task import Task


def doubts(design: Design) -> Iterator[Finding]:
    """Yield a finding for treatments that a tree ignores, and for an answer that also lies outside its key."""
    if len(design.treatments) > 1:
        for name in design.trees:
            yield Finding(("sites", name), "a tree is the same in every treatment, so its cells will not differ")
    for name, tree in design.trees.items():
        for index, task in enumerate(design.tasks[name].values()):
            if others := _namesakes(tree, task):
                message = f"an answer's label is also at {tree.listed(others)}; if that is the same item, list it too"
                yield Finding(("questions", index, "answers", name, "pages"), message)


def _namesakes(tree: Tree, task: Task) -> list[int]:
    answers = [tree.numbers[path] for path in task.pages]
    alike = {other for item in answers for other in tree.labelled(tree.labels[item])}
    return sorted(alike.difference(answers))
