"""Where another tool's own result differs from the one that its path gives, and why."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analysis.trees.attempts import Attempt, TreeQuestion, never_goes_up
from analysis.trees.tree import Tree
from analysis.trees.walking import Walked


class Difference(NamedTuple):
    """A row on which the export's own result is not the one that its path gives."""

    line: int
    participant: str
    question: str
    theirs: str
    ours: str
    path: str
    reason: str


def find_differences(question: TreeQuestion, own: Sequence[Walked], is_given: bool) -> Iterator[Difference]:
    """Yield the differences on one question. `own` has the record of each of its attempts, in their order.

    `is_given` says whether its answers came from a file of answers, and not from the export.
    """
    for walked, attempt in zip(own, question.attempts, strict=True):
        reasons = []
        if walked.stated.verdict not in (None, attempt.verdict):
            reasons.append(_why_verdict(question, attempt, is_given))
        if walked.stated.is_direct not in (None, attempt.is_direct):
            reasons.append(_why_way(question.tree, attempt))
        if reasons:
            record = walked.record
            reason = " ".join(reasons)
            yield Difference(
                record.line, record.participant, question.id, record.result, attempt.result, record.path, reason
            )


def _why_verdict(question: TreeQuestion, attempt: Attempt, is_given: bool) -> str:
    tree = question.tree
    if not attempt.has_chosen:
        return "The path ends at no item."
    ending = f"The path ends at “{tree.name(attempt.end)}”"
    if not attempt.is_correct:
        return f"{ending}, but the answers that were given are {tree.listed(sorted(question.answers))}."
    if is_given:
        return f"{ending}, which is among the answers that were given."
    return f"{ending}, which the export calls a success on other rows."


def _why_way(tree: Tree, attempt: Attempt) -> str:
    if attempt.is_direct and not attempt.has_chosen:
        return "The path never goes back up. Other tools call a skip indirect after any click."
    if attempt.is_direct:
        return "The path never goes back up."
    route = attempt.route
    turn = next(place for place in range(1, len(route)) if not never_goes_up(tree, route[place - 1 : place + 1]))
    return f"The path goes back up from “{tree.name(route[turn - 1])}”."
