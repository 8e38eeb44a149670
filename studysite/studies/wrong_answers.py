"""The wrong typed answers of a study, for a researcher to look over. No rule of grading catches every right one."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from crawler.errors import UserError
from studysite.design.editing import Editor, part
from studysite.design.schema import Design
from studysite.questions.registry import kind_of
from studysite.questions.text import text_key
from studysite.studies.drafts import revision, save_draft
from studysite.studies.grader import Grader
from studysite.studies.models import Cohort, Outcome, Study, Trial
from studysite.studies.regrading import gradable


@dataclass(frozen=True)
class WrongAnswer:
    """One answer to one question on one site, in all its spellings."""

    question: str
    site: str
    text: str  # the commonest spelling
    trials: list[int]
    cited: int  # how many of them cited an answer page
    is_reviewed: bool

    @property
    def needs_review(self) -> bool:
        """Whether someone who gave it had found the page, so that it may well be right."""
        return bool(self.cited) and not self.is_reviewed


def typed_questions(design: Design) -> set[str]:
    """The ids of the questions whose wrong answers someone should look over."""
    return {task.id for tasks in design.tasks.values() for task in tasks.values() if kind_of(task).needs_review}


def wrong_answers(study: Study, cohort: str) -> list[WrongAnswer]:
    """In the order of the questions and sites. Within each, those that most often cited an answer page lead."""
    design = study.design
    groups: dict[tuple[str, str], dict[str, list[Trial]]] = defaultdict(lambda: defaultdict(list))
    wrong = Trial.objects.filter(block__participant__cohort=cohort, outcome=Outcome.WRONG)
    for trial in gradable(study, design, wrong.filter(question__in=typed_questions(design))):
        if kind_of(design.tasks[trial.site][trial.question]).needs_review:
            groups[trial.question, trial.site][text_key(trial.answer)].append(trial)
    found = []
    with Grader(design, study.digest_key) as grader:
        for question in design.questions:
            for site in design.sites:
                own = [_summed_up(grader, site, trials) for trials in groups[question.id, site].values()]
                found += sorted(own, key=lambda answer: (-answer.cited, -len(answer.trials), answer.text))
    return found


def _summed_up(grader: Grader, site: str, trials: list[Trial]) -> WrongAnswer:
    spellings = Counter(trial.answer for trial in trials)
    return WrongAnswer(
        question=trials[0].question,
        site=site,
        text=spellings.most_common(1)[0][0],
        trials=[trial.pk for trial in trials],
        cited=len([trial for trial in trials if grader.cites_answer_page(site, trial)]),
        is_reviewed=all(trial.is_reviewed for trial in trials),
    )


def count_to_review(study: Study, cohort: str) -> int:
    """How many wrong answers should be looked at before this cohort's report."""
    if cohort == Cohort.SIMULATED:
        return 0
    return len([answer for answer in wrong_answers(study, cohort) if answer.needs_review])


def find_wrong_answer(study: Study, cohort: str, trial: int) -> WrongAnswer:
    """The wrong answer that this trial gave."""
    for answer in wrong_answers(study, cohort):
        if trial in answer.trials:
            return answer
    raise UserError("That answer is no longer among the wrong ones.")


def keep_wrong(answer: WrongAnswer) -> None:
    """Note that a researcher has seen the answer, so that the report no longer asks about it."""
    Trial.objects.filter(pk__in=answer.trials).update(is_reviewed=True)


def accept(study: Study, answer: WrongAnswer) -> int:
    """Add the answer to its key. No outcome changes until the regrade.

    Gives the number of simulated participants that this outdates.
    """
    if study.draft and not study.is_frozen:
        raise UserError("The design has unfinished changes. Finish or discard them, and then accept the answer.")
    editor = Editor(study.source)
    index = [question.id for question in study.design.questions].index(answer.question)
    place = ("questions", index, "answers", answer.site, "correct")
    written = part(editor.data, *place)
    keys = [written] if isinstance(written, str) else list(written)
    if answer.text not in keys:
        editor.put(place, [*keys, answer.text])
    return save_draft(study, editor.source, revision(study))
