"""The study's trees: how their questions ended, and which labels misled."""

from analysis.report.blocks import Block, Section, Text
from analysis.report.tree_blocks import tree_blocks
from analysis.results import Results
from analysis.results.trees import tree_tests
from analysis.words import counted


def section(results: Results) -> Section:
    """Return the results on each site that is a tree. Their tests are with those of any other site."""
    plan = results.data.plan
    tests = tree_tests(results)
    blocks: list[Block] = tree_blocks(tests, results.names.questions)
    on_trees = results.attempts[results.attempts["site"].isin(plan.trees)]
    if unplaced := len(on_trees) - sum(len(question.attempts) for test in tests for question in test.questions):
        note = f"Left out here: {counted(unplaced, 'attempt')} on items or questions that the design no longer has."
        blocks.insert(0, Text(note, "note"))
    return Section("Tree tests", blocks)
