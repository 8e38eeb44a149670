"""What an export says about its study's questions and questionnaire."""

from analysis.plan import (
    ItemPlan,
    QuestionPlan,
    SortPlan,
)
from analysis.sorts.deck import Deck
from studysite.design.blocks import question_sets
from studysite.design.questionnaire import items
from studysite.design.questions import Question
from studysite.design.schema import Design
from studysite.studies.merged_names import merges_of
from studysite.studies.models import Study
from studysite.studies.pages import SitePages


def _question_plan(design: Design, question: Question, answer_pages: dict[str, dict[str, list[str]]]) -> QuestionPlan:
    tasks = {site: own[question.id] for site, own in design.tasks.items()}
    return QuestionPlan(
        id=question.id,
        scored=question.counts,
        practice=question.practice,
        title=question.title,
        texts={site: task.text for site, task in tasks.items()},
        pages={site: answer_pages[site][question.id] for site in tasks},
        choices={site: list(task.choices) for site, task in tasks.items() if task.choices},
        correct={site: list(task.correct) for site, task in tasks.items()},
        kinds={site: task.kind for site, task in tasks.items()},
        tolerances={site: float(task.tolerance) for site, task in tasks.items()},
        time_limit=question.time_limit,
        start=_start_in_words({site: tasks[site].start for site in design.websites or tasks}),
        starts={site: task.start for site, task in tasks.items()},
        question_set=_set_of(design, question),
        sort=_sort_plan(question.deck) if question.deck else None,
    )


def _sort_plan(deck: Deck) -> SortPlan:
    return SortPlan(style=deck.style, cards=list(deck.cards), groups=list(deck.groups))


def _with_merges(question: QuestionPlan, study: Study, cohort: str) -> QuestionPlan:
    if question.sort is None:
        return question
    sort = question.sort.model_copy(update={"merges": merges_of(study, cohort, question.id)})
    return question.model_copy(update={"sort": sort})


def _start_in_words(by_site: dict[str, str]) -> str:
    starts = set(by_site.values())
    if len(starts) == 1:
        return starts.pop()
    return ", ".join(f"{start} on {site}" for site, start in by_site.items())


def _set_of(design: Design, question: Question) -> int | None:
    if not design.within or question.practice:
        return None
    return next(number for number, ids in enumerate(question_sets(design), 1) if question.id in ids)


def question_plans(study: Study, cohort: str, pages: dict[str, SitePages]) -> list[QuestionPlan]:
    """Return the study's questions, with this cohort's merged names. It tells each site's `pages` the answer keys."""
    design = study.design
    answer_pages = {site: pages[site].answer_pages(tasks.values()) for site, tasks in design.tasks.items()}
    plans = [_question_plan(design, question, answer_pages) for question in design.questions]
    return [_with_merges(plan, study, cohort) for plan in plans]


def item_plans(design: Design) -> list[ItemPlan]:
    """Return the screening questions, and then the questionnaire's items."""
    screening = [
        ItemPlan(id=asked.id, text=asked.text, when="before", choices=list(asked.choices)) for asked in design.screening
    ]
    return screening + [
        ItemPlan(
            id=item.id or "",
            text=item.text or "",
            when=item.when,
            scale=item.scale,
            choices=list(item.choices),
            in_sus=item.use == "sus",
            multiple=item.multiple,
            expect=list(item.expect),
        )
        for item in items(design)
    ]
