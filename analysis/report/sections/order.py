"""Whether the order of the blocks was balanced, and whether it mattered."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from analysis.report.blocks import Block, Column, Section, Table, Text, or_else, table
from analysis.report.outcome_words import words_for
from analysis.results import Results, order
from analysis.results.contrasts import cells_of
from analysis.stats.distributions import ALPHA
from analysis.stats.order_effects import CARRY_OVER

_TERMS = {"block": "Position of the block", "question_set": "Question set", CARRY_OVER: "Carry-over"}
_MEANINGS = {
    "block": "Scores changed from block to block, as with practice or tiredness. The paired tests allow for that.",
    "question_set": "Some sets of questions were harder than others. The paired tests allow for that.",
    CARRY_OVER: (
        "People’s mean scores differ by the cell that they met first. One block may have changed how they did in the "
        "next, and the paired tests cannot allow for that."
    ),
}
_MAX_UNFOLDED = 12


def _meanings(tests: pd.DataFrame) -> Iterator[Block]:
    found = tests.loc[tests["p"] < ALPHA, "term"].tolist()
    for term in found:
        yield Text(_MEANINGS[term], "warning" if term == CARRY_OVER else "")
    if len(tests) and not found:
        yield Text("No effect of order passed its test. The paired tests allow for position and question set anyway.")


def _sequences(results: Results) -> Table:
    sequences = order.sequence_counts(results.data)
    columns = {"cells": Column("Cells, in order"), "sets": Column("Their question sets")}
    counts = table("People in each sequence", sequences, columns=columns, is_folded=len(sequences) > _MAX_UNFOLDED)
    cell_titles = {str(cell): results.names.cell(cell) for cell in cells_of(results.success.comparison)}
    titles = {}
    for sequence in sequences["cells"]:
        titles[sequence] = " → ".join(cell_titles.get(cell, cell) for cell in sequence.split(", "))
    return replace(counts, titles={columns["cells"].title: titles})


def section(results: Results) -> Section:
    """Return the tests of position, question set and carry-over, and the people in each sequence."""
    if not results.data.within or results.success.scored.empty:
        return Section("Order effects")
    tests = order.order_tests(results)
    note = (
        "Position and set are tested within participants, after each other and the cells. Carry-over compares people’s "
        "mean scores by the cell that they met first, and has little power."
    )
    named = tests.assign(term=tests["term"].map(_TERMS))
    name = words_for(results.success.outcome).name.capitalize()
    blocks = [
        *_meanings(tests),
        or_else(table("Tests of order effects", named, note=note), "Too few took part to test for order effects."),
        table(f"{name} by position", order.by_position(results), "cell n mean sd low high", {"cell": Column("Block")}),
        _sequences(results),
    ]
    return Section("Order effects", blocks)
