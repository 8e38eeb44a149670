"""The report on a tree test that another tool ran."""

import pandas as pd

from analysis.cell import Cell
from analysis.names import Names
from analysis.problems import Ranked, rank_problems
from analysis.problems.in_trees import tree_case
from analysis.report.blocks import Block, Points, Section, Text, table
from analysis.report.document import Report
from analysis.report.problem_cards import problems_of, problems_section
from analysis.report.problem_words import first_fix, quoted
from analysis.report.score_grid import score_grid
from analysis.report.tree_blocks import question_blocks, tree_blocks
from analysis.scorecard import Answer, scorecard
from analysis.trees.attempts import TreeTest
from analysis.trees.elsewhere import Difference, Imported
from analysis.words import counted, percent

_THE_TREE = Cell("", "")


def _findings(imported: Imported, problems: list[Ranked], names: Names) -> Section:
    test = imported.test
    attempts = [attempt for question in test.questions for attempt in question.attempts]
    answers = [
        Answer(question.id, _THE_TREE, attempt.verdict == "success", attempt.seconds)
        for question in test.questions
        for attempt in question.attempts
    ]
    card = scorecard(answers, list(names.questions), [_THE_TREE])
    hardest = min(card.rows, key=lambda row: row.lowest_share)
    success = sum(answer.is_correct for answer in answers) / len(answers)
    directness = sum(attempt.is_direct for attempt in attempts) / len(attempts)
    opening = (
        f"{counted(test.participants, 'participant')} tried {counted(len(test.questions), 'question')} on a tree of "
        f"{counted(len(test.tree), 'item')}. Of {counted(len(attempts), 'attempt')}, {percent(success)} succeeded, and "
        f"{percent(directness)} were direct."
    )
    verdict = f"People found the right place in {percent(success)} of their tries"
    if hardest.lowest_share < success:
        verdict += f", but only {percent(hardest.lowest_share)} did for {quoted(names.questions[hardest.question])}"
    blocks: list[Block] = [Text(f"{verdict}.", "verdict"), Text(opening)]
    blocks += [Text(note, "note") for note in imported.notes]
    if problems:
        blocks.append(Text(first_fix(problems[0].problem, names), "first"))
    blocks.append(score_grid(card, ["Found it"], names.questions, {}, ""))
    return Section("Findings", blocks)


def _questions(test: TreeTest, problems: list[Ranked], names: Names) -> Section:
    sections: list[Block] = []
    for question, title in names.questions.items():
        blocks = list(question_blocks([test], question, title))
        if points := problems_of(question, problems, names):
            blocks.insert(1, Points("", points))
        sections.append(Section(title, blocks))
    return Section("Questions", sections)


def _comparison(imported: Imported) -> Section:
    blocks: list[Block] = [Text(imported.agreement)]
    if imported.differences:
        frame = pd.DataFrame(imported.differences, columns=list(Difference._fields))
        frame = frame.rename(columns={"theirs": "in the export", "ours": "from the path"})
        blocks.append(table("Rows whose result differs", frame, note="This report uses the result from the path."))
    return Section("Against the export", blocks)


def tree_report(imported: Imported, name: str, brief: bool = False) -> Report:
    """Return the report on a tree test from the file with this `name`, or if `brief` only its first two pages."""
    test = imported.test
    titles = {question.id: question.text or f"Question {question.id}" for question in test.questions}
    names = Names({}, {}, titles)
    problems = rank_problems([tree_case(question) for question in test.questions if question.answers])
    sections = [_findings(imported, problems, names), problems_section(problems, names, {})]
    if not brief:
        overview = Section("Tree test", tree_blocks([test], titles))
        sections += [_questions(test, problems, names), overview, _comparison(imported)]
    return Report(name, f"Tree test: {name}", sections, imported.cohort, "brief" if brief else "report")
