"""One place for each question: its results, its problems, and the ways that people took."""

from collections.abc import Iterator

import pandas as pd

from analysis.plan import QuestionPlan
from analysis.report import tree_blocks
from analysis.report.blocks import Block, Column, Points, Section, Table, Text, table
from analysis.report.completion import completion_table
from analysis.report.naming import WRONG_TURN, partial_crawls, sentences
from analysis.report.path_blocks import LEGEND, path_blocks
from analysis.report.problem_cards import problems_of
from analysis.results import Results
from analysis.results.findings import closed_attempts
from analysis.results.questions import completion, trouble_spots
from analysis.results.study import in_design_order
from analysis.results.trees import tree_tests
from analysis.trees.attempts import TreeTest
from analysis.words import counted

TITLE = "Questions"
_MAX_SPOTS = 15
_MAX_UNFOLDED = 10


def _wrong_turns(results: Results) -> Iterator[Block]:
    spots = trouble_spots(results).head(_MAX_SPOTS)
    if not spots.empty:
        titles = results.titles
        spots = spots.assign(
            title=[titles.of(spot.site, spot.page) for spot in spots.itertuples()],
            to=[titles.of(spot.site, spot.to) for spot in spots.itertuples()],
        )
        columns = {"title": Column("Page"), "page": Column("Address"), "to": Column("Most often to")}
        note = partial_crawls(results.data.plan, spots["site"], results.names)
        yield table(
            "Pages where people took wrong turns",
            spots,
            "site title page people attempts to",
            columns,
            note,
            is_folded=True,
        )
    if unjudged := int(results.attempts["wrong_turns"].isna().sum()):
        attempts = counted(len(results.attempts), "attempt")
        yield Text(
            f"In {unjudged:,} of {attempts}, wrong turns could not be counted. Each picture’s note says why.", "note"
        )


def _unviewed_evidence(results: Results) -> Iterator[Block]:
    unviewed = results.attempts[results.attempts["unviewed_evidence"]]
    if unviewed.empty:
        return
    yield table(
        "Evidence that was never viewed",
        unviewed,
        "participant question outcome evidence_url",
        {"evidence_url": Column("Evidence")},
        note="The participant cited an address that their log does not show.",
        is_folded=len(unviewed) > _MAX_UNFOLDED,
    )


def _cell_results(results: Results, question: str, cells: pd.DataFrame) -> Table:
    levels = results.data.levels
    names = [factor for factor in ("site", "treatment") if len(levels[factor]) > 1]
    names += ["n completion low high reached seconds skipped"]
    caveat = ""
    if cells["lostness"].count():
        names += ["walks lostness"]
        if not results.data.plan.has_only_trees:  # A tree test has a directness of its own, which is a share.
            names += ["directness"]
        caveat = partial_crawls(results.data.plan, cells["site"], results.names)
    return completion_table(f"Results for {question}", cells, " ".join([*names, "ease"]), note=caveat)


def _question(
    results: Results, question: QuestionPlan, tried: pd.DataFrame, cells: pd.DataFrame, tests: list[TreeTest]
) -> Section:
    title = results.names.questions[question.id]
    text = next(iter(question.texts.values()), title)
    blocks: list[Block] = [] if text == title else [Text(text, "quote")]
    blocks.append(_cell_results(results, question.id, cells))
    if problems := problems_of(question.id, results.problems, results.names):
        blocks.append(Points("", problems))
    blocks += path_blocks(results, question.id, tried[~tried["site"].isin(results.data.plan.trees)])
    blocks += tree_blocks.question_blocks(tests, question.id, title)
    return Section(title if question.scored else f"{title} (not scored)", blocks)


def _tree_definitions(tried: pd.DataFrame) -> str:
    return (
        "Lostness is 0 on a way straight down to the answer. It covers only the walks: attempts that opened an answer, "
        f"{tried['lostness'].count():,} of {counted(len(tried), 'attempt')} here. Shares have adjusted Wald intervals."
    )


def _definitions(tried: pd.DataFrame) -> list[str]:
    ancestors = "A page’s ancestors are the home page and those in its breadcrumb, or else its address’s folders."
    lostness = (
        "Lostness is 0 and directness 1 on a way with no wrong turn and no loop. Both cover only the walks: attempts "
        "that reached an answer page by links and Back alone, by a way that the crawl can measure, "
        f"{tried['lostness'].count():,} of {counted(len(tried), 'attempt')} here. Shares have adjusted Wald intervals."
    )
    return [LEGEND, sentences(WRONG_TURN, ancestors), lostness]


def section(results: Results) -> Section:
    """Return a subsection for each question that someone reached, and then what they have in common."""
    attempts = closed_attempts(results)
    if attempts.empty:
        return Section(TITLE)
    plan = results.data.plan
    has_websites = not plan.has_only_trees
    definitions = _definitions(attempts) if has_websites else [_tree_definitions(attempts)]
    blocks: list[Block] = [Text(paragraph, "note") for paragraph in definitions]
    tests = tree_tests(results)
    cells = in_design_order(completion(attempts, ["question", "treatment", "site"]), results)
    by_question = dict(list(attempts.groupby("question")))
    for question in plan.questions:
        if question.id in by_question:
            own = cells[cells["question"] == question.id]
            blocks.append(_question(results, question, by_question[question.id], own, tests))
    if has_websites and (shared := [*_wrong_turns(results), *_unviewed_evidence(results)]):
        blocks.append(Section("Over all the questions", shared))
    return Section(TITLE, blocks)
