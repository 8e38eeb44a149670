"""The report's words, tables and pictures for tree tests, whether navlab or another tool ran them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from analysis.report.blocks import Block, Chart, Column, Table, Text, or_else, table
from analysis.report.problem_words import quoted
from analysis.report.tree_charts import drawn_items, results_chart, row_label, tree_picture
from analysis.trees.attempts import TreeQuestion, TreeTest
from analysis.trees.figures import Figures, Share, figures, flows, share_of
from analysis.trees.labels import Trouble, drew_wrongly, passed_over
from analysis.trees.tree import Tree
from analysis.words import counted, joined, percent

_MAX_LABELS = 10
_MAX_IN_CHART = 60
_DEFINITIONS = (
    "An answer is a success, a failure or a skip. It is direct if the participant never moved back up the tree, and "
    "directness is the share of direct answers, right or wrong. Intervals are 95% adjusted Wald intervals."
)
_PICTURE = (
    "The tree as far as people opened it. The way to an answer is in bold, and an answer has a tick. Each bar divides "
    "the people who opened the item by what became of them."
)
_COLUMNS = {
    "share": Column("Share", ".0%"),
    "low": Column("95% low", ".0%"),
    "high": Column("95% high", ".0%"),
    "success": Column("Success", ".0%"),
    "directness": Column("Directness", ".0%"),
    "direct_low": Column("Its 95% low", ".0%"),
    "direct_high": Column("Its 95% high", ".0%"),
    "first_click": Column("Right first click", ".0%"),
    "seconds": Column("Median seconds", ".1f"),
    "site": Column("Tree"),
    "of": Column("Out of", ",.0f"),
}


def _on(site: str) -> str:
    return f" on {site}" if site else ""


def _summary_row(site: str, found: Figures) -> dict[str, Any]:
    return {
        "question": found.question.id,
        "site": site,
        "n": found.n,
        "success": found.success.share,
        "low": found.success.low,
        "high": found.success.high,
        "directness": found.directness.share,
        "direct_low": found.directness.low,
        "direct_high": found.directness.high,
        "first_click": found.right_first_click.share if found.question.answers else float("nan"),
        "seconds": found.times.median if found.times else float("nan"),
    }


def _overview(by_question: dict[str, dict[str, Figures]], titles: Mapping[str, str]) -> Block:
    title = "How each question ended"
    rows = [(site, found) for by_site in by_question.values() for site, found in by_site.items()]
    frame = pd.DataFrame([_summary_row(site, found) for site, found in rows])
    if not rows[0][0]:
        frame = frame.drop(columns="site")
    numbers = replace(table("Success, directness and time", frame, columns=_COLUMNS), titles={"Question": titles})
    if len(rows) > _MAX_IN_CHART:
        return numbers
    has_one_tree = len({site for site, _ in rows}) == 1
    labels = [row_label(titles[found.question.id], "" if has_one_tree else site, len(rows)) for site, found in rows]
    note = "The line under each bar is the interval of its share of successes, direct or not."
    return Chart(title, results_chart(labels, [found for _, found in rows]), numbers, note)


def _trouble_table(title: str, tree: Tree, troubles: Sequence[Trouble], rival: str, note: str) -> Table:
    rows = [
        {
            "label": tree.name(trouble.item),
            "attempts": trouble.attempts,
            "of": trouble.of,
            "share": trouble.attempts / trouble.of,
            rival: tree.labels[trouble.rival] if trouble.rival else "",
            "questions": joined(trouble.questions, most=4),
        }
        for trouble in troubles[:_MAX_LABELS]
    ]
    return table(title, pd.DataFrame(rows), columns=_COLUMNS, note=note)


def _labels(test: TreeTest) -> Iterator[Block]:
    where = _on(test.title)
    note = (
        "Opened from the way to an answer, though it leads to none. Out of the attempts that saw it as such a choice."
    )
    drew = _trouble_table(f"Labels that drew people wrongly{where}", test.tree, drew_wrongly(test), "instead of", note)
    yield or_else(drew, f"No label drew anyone off the way to an answer{where}.")
    note = "It leads to an answer, but on first seeing it people opened a wrong label, went back or stopped."
    missed = _trouble_table(
        f"Labels that were passed over{where}", test.tree, passed_over(test), "most often for", note
    )
    yield or_else(missed, f"Nobody passed over a label that leads to an answer{where}.")


def share_words(share: Share) -> str:
    """Return a share with its interval, for a sentence."""
    return f"{percent(share.share)}; 95% interval {percent(share.low)} to {percent(share.high)}"


def _in_words(site: str, found: Figures) -> str:
    question = found.question
    answers = joined(f"“{question.tree.name(item)}”" for item in sorted(question.answers)) or "not known"
    opening = "The answers{} are" if len(question.answers) > 1 else "The answer{} is"
    parts = [
        f"{opening.format(_on(site))} {answers}.",
        f"{found.success.people:,} of {counted(found.n, 'person', 'people')} succeeded ({share_words(found.success)}).",
    ]
    if times := found.times:
        parts.append(
            f"The median time was {times.median:,.1f} seconds, and the middle half took {times.lower:,.1f} to "
            f"{times.upper:,.1f}."
        )
    if found.timed_out:
        parts.append(f"The skips include {found.timed_out:,} who ran out of time.")
    return " ".join(parts)


def _first_click(question: TreeQuestion, item: int) -> str:
    if not question.answers:
        return "First click"
    return "First click, right" if item in question.on_course else "First click, wrong"


def _choices(found: Figures) -> Iterator[tuple[str, str, int]]:
    """Yield how the attempts ended, where they began and where they stopped, each with its people."""
    question = found.question
    name = question.tree.name
    for result, share in found.results.items():
        yield "Result", result.capitalize(), share.people
    for item, people in found.first_clicks.items():
        yield _first_click(question, item), name(item), people
    for item, people in found.chosen.items():
        yield "Chose, rightly" if item in question.answers else "Chose, wrongly", name(item), people
    for item, people in found.skipped_at.items():
        yield "Skipped at", name(item), people


def _choices_table(name: str, found: Figures) -> Table:
    rows = [
        {"what": what, "which": which, **share_of(people, found.n)._asdict()} for what, which, people in _choices(found)
    ]
    return table(f"Results, first clicks and choices: {name}", pd.DataFrame(rows), columns=_COLUMNS, is_folded=True)


def _picture(name: str, question: TreeQuestion) -> Chart:
    opened = flows(question)
    rows = [(question.tree.name(item), sum(flow), *flow) for item, flow in opened.items()]
    headings = ["item", "opened it", "ended further in", "turned back", "chose it", "skipped here"]
    numbers = table(f"Every item opened: {name}", pd.DataFrame(rows, columns=headings), is_folded=True)
    note = _PICTURE
    if hidden := len(opened) - len(drawn_items(question, opened)):
        note += f" The table has {counted(hidden, 'more item')} that few people opened."
    return Chart(f"Where people went and turned back: {name}", tree_picture(question, opened), numbers, note)


def question_blocks(tests: Sequence[TreeTest], question_id: str, title: str) -> Iterator[Block]:
    """Yield all that the trees show of the question with this id and this `title`."""
    for test in tests:
        for question in test.questions:
            if question.id == question_id:
                found = figures(question)
                name = f"{quoted(title)}{_on(test.title)}"
                yield from (Text(_in_words(test.title, found)), _picture(name, question), _choices_table(name, found))


def tree_blocks(tests: Sequence[TreeTest], titles: Mapping[str, str]) -> list[Block]:
    """Return the overview of the questions, in the order of their `titles`, and each tree's misleading labels."""
    by_question: dict[str, dict[str, Figures]] = {question_id: {} for question_id in titles}
    for test in tests:
        for question in test.questions:
            by_question[question.id][test.title] = figures(question)
    if not any(by_question.values()):
        return []
    blocks: list[Block] = [Text(_DEFINITIONS), _overview(by_question, titles)]
    for test in tests:
        blocks += _labels(test)
    return blocks
