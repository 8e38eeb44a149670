"""A table of the right answers to a tree test that was run elsewhere."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from analysis.tables import column_key, read_table
from analysis.tables.names import plain_id
from analysis.trees.result_files import SYNONYMS, plain_text
from analysis.trees.tree import Tree, TreeError, label_key
from analysis.words import joined
from crawler.errors import UserError

_ANSWER_HEADINGS = "answers correct correctanswer correctanswers correctpath destination path page pages item"
_SYNONYMS = {other: name for other, name in SYNONYMS.items() if name == "question"}
_SYNONYMS |= dict.fromkeys(("id", "text", "tasktext", "questiontext"), "question")
_SYNONYMS |= dict.fromkeys(_ANSWER_HEADINGS.split(), "answer")
_FURTHER_ANSWER = re.compile(r"(?:correct)?(?:answer|path|destination)\d+")


def _items(tree: Tree, cell: str) -> list[int]:
    """Return the items in a cell, which stand on lines of their own or between bars."""
    try:
        return [tree.find(cell)]
    except TreeError:
        return [tree.find(path) for path in re.split(r"[|\n]", cell) if path.strip()]


def read_answers(path: Path, tree: Tree, texts: Mapping[str, str]) -> dict[str, set[int]]:
    """Return the right items by question id, from a table with the columns `question` and `answer`.

    `texts` has each question's text by its id, and the table may name a question by either. Raises UserError.
    """
    ids = {label_key(text): question for question, text in texts.items() if text}
    ids |= {label_key(spelling): question for question in texts for spelling in (f"task {question}", question)}
    table = read_table(path, ["question", "answer"], _SYNONYMS | {"answer1": "answer"})
    question_place = table.keys.index("question")
    places = [
        place
        for place, heading in enumerate(table.header.cells)
        if table.keys[place] == "answer" or _FURTHER_ANSWER.fullmatch(column_key(heading))
    ]
    answers: dict[str, set[int]] = defaultdict(set)
    for row in table.rows:
        named = row.cell(question_place)
        question = ids.get(label_key(plain_text(named))) or ids.get(label_key(plain_id(named)))
        if question is None:
            raise UserError(f"{path}, line {row.line}: the results have no question “{named}”, only {joined(texts)}.")
        try:
            for cell in filter(None, map(row.cell, places)):
                answers[question].update(_items(tree, cell))
        except TreeError as error:
            raise UserError(f"{path}, line {row.line}: {error}.") from None
    return dict(answers)
