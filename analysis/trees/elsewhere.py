"""A tree test that another tool ran. Each result is worked out afresh from its path, and compared with the tool's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from analysis.ordering import natural_key
from analysis.tables import is_marker
from analysis.trees.answer_files import read_answers
from analysis.trees.attempts import Attempt, TreeQuestion, TreeTest, never_goes_up
from analysis.trees.differences import Difference, find_differences
from analysis.trees.result_files import Record, plain_text, read_records
from analysis.trees.tree import Tree
from analysis.trees.walking import Walked, walk
from analysis.words import counted, joined, noun
from crawler.errors import UserError


@dataclass(frozen=True, eq=False)
class Imported:
    """A tree test from a file. `compared` counts the rows that had a result of their own."""

    test: TreeTest
    compared: int
    differences: list[Difference]
    notes: list[str]
    cohort: str  # such as simulated, if the file is from an export of navlab's

    @property
    def agreement(self) -> str:
        """A sentence on how the results that the paths give compare with the export's own."""
        opening = "Each result was worked out from its path."
        if not self.compared:
            return f"{opening} The export has no results of its own to compare."
        if not self.differences:
            return f"{opening} The export’s own result agrees on all {counted(self.compared, 'row')}."
        return f"{opening} The export’s own result differs on {len(self.differences):,} of {self.compared:,} rows."


def read_results(path: Path, tree: Tree, answers: Path | None = None, site: str = "") -> Imported:
    """Return the tree test whose results are in the file at `path`. Raises UserError.

    The right answers are in the file `answers`. For a question that it lacks, they are the destinations that the
    export calls successes. `site` picks the rows of one tree, from a file that has several.
    """
    export = read_records(path)
    records = _of_one_tree(export.records, site, path)
    _check_repeats(records, path)
    by_question: dict[str, list[Walked]] = defaultdict(list)
    for walked in walk(records, tree, path):
        by_question[walked.record.question].append(walked)
    texts = {question: _text(by_question[question]) for question in sorted(by_question, key=natural_key)}
    given = read_answers(answers, tree, texts) if answers else {}
    trusts_paths = _paths_show_going_back([walked for own in by_question.values() for walked in own], tree)

    questions = []
    differences: list[Difference] = []
    for question_id, text in texts.items():
        own = by_question[question_id]
        right = frozenset(given.get(question_id) or _successful_ends(own, path))
        attempts = [_attempt(walked, tree, right, trusts_paths) for walked in own]
        questions.append(TreeQuestion(question_id, text, tree, right, attempts))
        differences += find_differences(questions[-1], own, is_given=question_id in given)

    notes = list(_notes(questions, given, export.left_out, trusts_paths))
    if export.cohort == "simulated":
        notes.insert(0, "Simulated data: a program played these participants.")
    compared = len([record for record in records if not is_marker(record.result)])
    return Imported(TreeTest("", tree, questions), compared, sorted(differences), notes, export.cohort)


def _of_one_tree(records: list[Record], site: str, path: Path) -> list[Record]:
    if not records:
        raise UserError(f"{path} holds no results below its header.")
    sites = list(dict.fromkeys(record.site for record in records))
    if site and site not in sites:
        raise UserError(f"{path} has no rows for the tree {site}, only for {joined(sites) or 'one with no name'}.")
    if not site and len(sites) > 1:
        raise UserError(f"{path} has results for the trees {joined(sites)}. Choose one with --site.")
    return [record for record in records if not site or record.site == site]


def _check_repeats(records: Sequence[Record], path: Path) -> None:
    lines: dict[tuple[str, str], int] = {}
    for record in records:
        if not record.participant or not record.question:
            raise UserError(f"{path}, line {record.line} names no {'task' if record.participant else 'participant'}.")
        first = lines.setdefault((record.participant, record.question), record.line)
        if first != record.line:
            raise UserError(
                f"{path}, lines {first} and {record.line} both hold question {record.question} of the participant "
                f"{record.participant}. Remove one, or give different people different names."
            )


def _text(own: Sequence[Walked]) -> str:
    return plain_text(next((walked.record.text for walked in own if walked.record.text), ""))


def _paths_show_going_back(everyone: Sequence[Walked], tree: Tree) -> bool:
    """Some tools write only the way to the last item. Such paths are all direct, though some results are not."""
    has_indirect_answer = any(walked.has_chosen and walked.stated.is_direct is False for walked in everyone)
    return not has_indirect_answer or not all(never_goes_up(tree, walked.route) for walked in everyone)


def _successful_ends(own: Sequence[Walked], path: Path) -> set[int]:
    if not any(walked.stated.verdict for walked in own):
        question = own[0].record.question
        raise UserError(f"{path} does not say who succeeded on question {question}. Give its answers with --answers.")
    return {walked.route[-1] for walked in own if walked.has_chosen and walked.stated.verdict == "success"}


def _attempt(walked: Walked, tree: Tree, answers: frozenset[int], trusts_paths: bool) -> Attempt:
    return Attempt(
        participant=walked.record.participant,
        route=walked.route,
        has_chosen=walked.has_chosen,
        is_correct=walked.has_chosen and walked.route[-1] in answers,
        is_direct=never_goes_up(tree, walked.route) if trusts_paths else walked.stated.is_direct is not False,
        seconds=walked.record.seconds,
    )


def _notes(
    questions: Sequence[TreeQuestion], given: dict[str, set[int]], left_out: set[str], trusts_paths: bool
) -> Iterator[str]:
    inferred = [question.id for question in questions if question.id not in given]
    if inferred and given:
        yield (
            f"The file of answers lacks {noun(len(inferred), 'question')} {joined(inferred)}, so there the answers are "
            "the destinations that the export calls successes."
        )
    elif inferred:
        yield "The answers are the destinations that the export calls successes. One that nobody chose is not known."
    if unknown := [question.id for question in questions if not question.answers]:
        yield (
            f"Nobody succeeded on {noun(len(unknown), 'question')} {joined(unknown)}, so the right way is not known "
            "there, and no click is judged. Give it with --answers."
        )
    if not trusts_paths:
        yield "No path in this file goes back up, though some results are indirect. So directness is the export's own."
    if left_out:
        yield f"The export gives {counted(len(left_out), 'participant')} as unfinished or excluded. They are left out."
