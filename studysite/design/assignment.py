"""Who goes in which cell, and in what order they meet the questions."""

import random
from collections import Counter
from collections.abc import Sequence

from studysite.design.schema import Cell, Design


def choose_cell(
    cells: Sequence[Cell], in_session: Counter[Cell], in_study: Counter[Cell], chance: random.Random
) -> Cell:
    """The cell with the fewest in this lab session, then the fewest in the study, then by chance."""
    fewest = min((in_session[cell], in_study[cell]) for cell in cells)
    return chance.choice([cell for cell in cells if (in_session[cell], in_study[cell]) == fewest])


def latin_row(size: int, row: int) -> list[int]:
    """A row of a Williams square, in which each question follows each other equally often.

    An odd size needs twice as many rows: the second half mirrors the first.
    """
    first = [(step + 1) // 2 if step % 2 else -(step // 2) for step in range(size)]
    order = [(place + row) % size for place in first]
    return order[::-1] if size % 2 and row // size % 2 else order


def question_order(design: Design, row: int, chance: random.Random) -> list[str]:
    """Practice comes first. `row` is the participant's turn within their cell."""
    practice = [question.id for question in design.questions if question.practice]
    rest = [question.id for question in design.questions if not question.practice]
    if design.order == "random":
        chance.shuffle(rest)
    elif design.order == "latin" and rest:
        rest = [rest[place] for place in latin_row(len(rest), row)]
    return practice + rest
