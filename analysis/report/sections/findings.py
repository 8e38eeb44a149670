"""The first page: the verdict, the first thing to fix, and the scorecard."""

from collections.abc import Iterator

from analysis.report.blocks import Block, Points, Section, Text
from analysis.report.cautions import cautions
from analysis.report.naming import participant_words, sentences
from analysis.report.problem_words import first_fix
from analysis.report.score_grid import score_grid
from analysis.report.verdict import grounds, verdict, where
from analysis.results import Results, findings
from analysis.results.added_links import on_learnt_questions
from analysis.words import counted, joined, noun, p_equals, percent

TITLE = "Findings"
_MAX_NAMED = 6


def _arms(results: Results, questions: list[str]) -> str:
    """Return each cell's right answers to these questions, for a sentence."""
    best_first = sorted(findings.tallies(results, questions).items(), key=lambda pair: -pair[1].right / pair[1].of)
    unreached = findings.unreached(results, questions)
    counts = []
    for cell, tally in best_first:
        count = f"{tally.right:,} of {tally.of:,} ({percent(tally.right / tally.of)}) {where(results.names, cell)}"
        if unreached[cell]:
            count += f", where {counted(unreached[cell], 'more was', 'more were')} never reached"
        counts.append(count)
    return f"right answers were {', against '.join(counts)}" if counts else "nobody has answered yet"


def _second_test(results: Results, questions: list[str]) -> str:
    """Return what the planned test would say of these questions, if there is one such test."""
    tests = on_learnt_questions(results, questions)
    if len(tests) != 1:
        return ""
    return f"Tested by themselves, and not as planned, they give {p_equals(tests['p_adjusted'].iloc[0])}."


def _follow_up(results: Results) -> Iterator[Block]:
    """Yield both arms' results on the questions that the changes were made for, and on those that were held out."""
    plan = results.data.plan
    split = findings.follow_up_split(plan)
    if split is None or results.attempts.empty:
        return
    scored = {question.id for question in plan.questions if question.scored}

    def weight(questions: list[str]) -> str:
        if scored.isdisjoint(questions):
            return _second_test(results, questions)
        return "The verdict rests on these." if scored <= set(questions) else ""

    made_for = f"On the {counted(len(split.made_for), 'question')} that the changes were made for"
    points = [sentences(f"{made_for}, {_arms(results, split.made_for)}.", weight(split.made_for))]
    if split.held_out:
        count = len(split.held_out)
        held_out = (
            f"On the {counted(count, 'question')} that {noun(count, 'was', 'were')} held out, and so marked below"
        )
        points.append(sentences(f"{held_out}, {_arms(results, split.held_out)}.", weight(split.held_out)))
    else:
        points.append("No question was held out, so this says nothing of the changes’ effect on other tasks.")
    yield Points("", points)


def _both_arms(results: Results) -> str:
    """Return the right answers in a study of two cells, which is easier to grasp than their scores."""
    scored = [question.id for question in results.data.plan.questions if question.scored]
    if len(findings.tallies(results, scored)) != 2 or findings.follow_up_split(results.data.plan):
        return ""
    return f"In all, {_arms(results, scored)}."


def _scorecard(results: Results) -> Iterator[Block]:
    card = findings.study_scorecard(results)
    if not card.rows:
        return
    plan = results.data.plan
    names = results.names
    tags = {question.id: "not scored" for question in plan.questions if not question.scored}
    if split := findings.follow_up_split(plan):
        tags = dict.fromkeys(split.held_out, "held out")
    note = f"From {participant_words(len(results.data.analysed), plan)}."
    if plan.within:
        note += f" Each tried every {joined(plan.within)}, on different questions."
    if not card.columns[0].treatment:
        pooled = joined((label.heading for label in names.treatments.values()), most=_MAX_NAMED)
        note += f" Each site pools its treatments: {pooled}."
    tasks = [question.id for question in plan.questions if not question.practice and not question.sort]
    if unreached := findings.unreached(results, tasks).total():
        note += f" The counts leave out {counted(unreached, 'case')} in which someone never reached the question."
    yield score_grid(card, [names.cell(cell) for cell in card.columns], names.questions, tags, note)


def section(results: Results) -> Section:
    """Return the first page."""
    blocks: list[Block] = [Text(verdict(results), "verdict")]
    if figures := sentences(grounds(results), _both_arms(results)):
        blocks.append(Text(figures))
    blocks += _follow_up(results)
    blocks += [Text(caution, "warning") for caution in cautions(results)]
    if results.problems:
        blocks.append(Text(first_fix(results.problems[0].problem, results.names), "first"))
    blocks += _scorecard(results)
    return Section(TITLE, blocks)
