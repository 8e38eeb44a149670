"""What a study file may say as a whole. `checks` holds the rules that span its parts."""

import hashlib
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from analysis.cell import Cell
from analysis.sequences import groups
from analysis.trees.tree import Tree
from crawler.web.urls import resolve_page
from studysite.design.questions import CONTINUE, HOME, Item, Key, Question, is_written_sort
from studysite.design.recruitment import DEFAULT_REOFFER_SECONDS, DEVICES, Devices, Recruitment, Screen
from studysite.design.sites import NoSite, Site
from studysite.design.treatments import Treatment
from studysite.design.values import (
    MAX_SECONDS,
    AnyCase,
    AnySpelling,
    Money,
    Name,
    OneOrMore,
    Part,
    Seconds,
    Text,
    Texts,
    Url,
    Zone,
    folded_keys,
    with_defaults,
)
from studysite.questions.registry import default_kind
from studysite.questions.task import Task
from studysite.questions.text import visible
from studysite.questions.tree.kind import TreeKind, answer_paths

FORMAT_VERSION = 1
MAX_QUESTIONS = 500

Factors = Annotated[
    tuple[Annotated[Literal["site", "treatment"], AnyCase], ...],
    OneOrMore,
    AfterValidator(lambda factors: tuple(sorted(set(factors)))),
]


class Exclude(Part):
    """Rules by which the analysis leaves participants out. Each means this many or more."""

    failed_checks: int | None = Field(default=None, ge=1)
    guessed_share: float | None = Field(default=None, gt=0, le=1)


class Payment(Part):
    """What a participant is paid: a flat fee, and a fee for each correct answer."""

    currency: str = Field(default="", max_length=12)
    flat: Money = Decimal("0.00")
    per_correct: Money = Decimal("0.00")

    def owed(self, correct: int) -> Decimal:
        """Return what is owed to a participant with this many correct answers."""
        return self.flat + self.per_correct * correct


class Strata(Part):
    """A question, asked at consent, by whose answer the cells are balanced."""

    text: Text
    choices: Texts = Field(min_length=2, max_length=50)


class NoWorseThan(Part):
    """A test of non-inferiority. `baseline` is a site or a treatment; `margin` is in correct answers a minute."""

    baseline: Name
    margin: float = Field(gt=0)


class Design(Part):
    """Everything that a study file says. Make one with `loading.parse`, which also runs the checks."""

    format: int = Field(FORMAT_VERSION, ge=1)
    name: Name
    title: str = ""
    seed: int = 0
    time_limit: Seconds
    language: Annotated[Literal["en", "de"], AnyCase] = "en"
    time_zone: Zone | None = None
    payment: Payment = Payment()
    consent: str = ""
    instructions: str = ""
    strata: Strata | None = None
    order: Annotated[Literal["fixed", "random", "latin"], AnyCase] = "fixed"
    start: Annotated[Literal["continue", "home"], AnyCase] = "continue"
    within: Factors = ()
    search_engines: Annotated[tuple[Url, ...], OneOrMore] = ()
    sites: dict[Name, Site] = Field(min_length=1, max_length=50)
    # Only a study with no website may leave them out.
    treatments: dict[Name, Treatment] = Field({"tree": Treatment(browse="site")}, min_length=1, max_length=20)
    questions: tuple[Question, ...] = Field(min_length=1, max_length=MAX_QUESTIONS)
    questionnaire: tuple[Item, ...] = Field((), max_length=200)
    outcome: Annotated[Literal["success_rate", "completion", "time"], AnySpelling] = "success_rate"
    exclude: Exclude = Exclude()
    skipped_time: Annotated[Literal["include", "exclude"], AnyCase] = "include"
    correction: Annotated[Literal["bonferroni", "holm"], AnyCase] = "bonferroni"
    made_for: Texts = ()  # in a follow-up, the questions whose problems its changes are meant to cure
    covariate: Name | None = None
    planned_effect: float | None = Field(None, gt=0, le=100)  # in standard deviations, for the sample size
    no_worse_than: NoWorseThan | None = None

    # These apply only to people who come by a link.
    recruitment: Recruitment | None = None
    screening: tuple[Screen, ...] = Field((), max_length=50)
    devices: Devices = DEVICES
    stratify_by_device: bool = False
    reoffer_after: Seconds = DEFAULT_REOFFER_SECONDS  # of silence

    @model_validator(mode="before")
    @classmethod
    def _sorts_need_no_site(cls, given: Any) -> Any:
        questions = folded_keys(given).get("questions")
        if not isinstance(questions, list) or not questions or not all(map(is_written_sort, questions)):
            return given
        defaults: dict[str, Any] = {"time_limit": f"{MAX_SECONDS}s"}
        if "sites" not in folded_keys(given):
            defaults |= {"sites": {"cards": NoSite()}, "treatments": {"sort": Treatment(browse="site")}}
        return with_defaults(given, defaults)

    @field_validator("questionnaire")
    @classmethod
    def _rate_each_block(cls, given: tuple[Item, ...], info: ValidationInfo) -> tuple[Item, ...]:
        """SUS and UMUX-Lite rate "this website", so by default they follow each block of a participant's."""
        items = []
        for item in given:
            if info.data.get("within") and item.use in ("sus", "umux_lite") and "when" not in item.model_fields_set:
                items.append(item.model_copy(update={"when": "block"}))
            else:
                items.append(item)
        return tuple(items)

    @property
    def heading(self) -> str:
        """What participants see as the study's name."""
        return self.title or self.name

    @property
    def websites(self) -> dict[str, Site]:
        """The sites that have an address, by name. Only these need a proxy or a gateway."""
        return {name: site for name, site in self.sites.items() if site.home}

    @property
    def sorts(self) -> list[Question]:
        """The questions that are card sorts."""
        return [question for question in self.questions if question.is_sort]

    @property
    def has_only_sorts(self) -> bool:
        """Whether nothing is to be found, and so nothing is right or wrong."""
        return len(self.sorts) == len(self.questions)

    @property
    def shows_clock(self) -> bool:
        """Whether participants see their time. Sorts with no limit of the study's simply end after a day."""
        return not self.has_only_sorts or self.time_limit < MAX_SECONDS or any(sort.time_limit for sort in self.sorts)

    @property
    def trees(self) -> dict[str, Tree]:
        """The tree of each site that is one, by name."""
        return {name: site.tree for name, site in self.sites.items() if site.tree}

    @cached_property
    def offers_parents(self) -> bool:
        """Whether a tree's items can be chosen even if they hold others.

        That is so once any key names such an item. It then holds for every question, and so gives nothing away.
        """
        return any(
            tree.children[tree.numbers[path]]
            for name, tree in self.trees.items()
            for question in self.questions
            for path in answer_paths(tree, question.answers.get(name, Key()).pages)
        )

    @property
    def cells(self) -> list[Cell]:
        """Every site under every treatment."""
        return [Cell(site, treatment) for site in self.sites for treatment in self.treatments]

    @cached_property
    def groups(self) -> list[tuple[Cell, ...]]:
        """The cells that one participant meets, for each group of participants. Between subjects, each has one."""
        return groups(self.cells, self.within)

    @property
    def block_count(self) -> int:
        """How many blocks each participant has."""
        return len(self.groups[0])

    @property
    def consent_version(self) -> str:
        """A short digest that changes whenever the consent text does."""
        return hashlib.sha256(self.consent.encode()).hexdigest()[:12]

    @property
    def most_owed(self) -> Decimal:
        """What is owed to a participant who answers every paid question correctly."""
        paid = [question for question in self.questions if not question.practice and not question.is_sort]
        return self.payment.owed(len(paid))

    @property
    def asks_ease(self) -> bool:
        """Whether each question is followed by the Single Ease Question."""
        return any(item.use == "seq" for item in self.questionnaire)

    @cached_property
    def tasks(self) -> dict[str, dict[str, Task]]:
        """Every question as it is put on each site, by the site's name and then by the question's id."""
        tasks = {}
        for name in self.sites:
            tasks[name] = {question.id: self._task(question, name) for question in self.questions}
        return tasks

    def _task(self, question: Question, name: str) -> Task:
        site = self.sites[name]
        key = question.answers.get(name, Key())
        choices = tuple(map(site.fill, key.choices or question.choices))
        pages = [resolve_page(visible(page), site.home) for page in key.pages]
        tolerance = question.tolerance if key.tolerance is None else key.tolerance
        task = Task(
            id=question.id,
            text=site.fill(question.text),
            kind=question.kind or default_kind(choices),
            choices=choices,
            correct=tuple(map(site.fill, key.correct)),
            pages=tuple(url for url in pages if url),
            tolerance=tolerance or Decimal(0),
            scored=question.counts,
            practice=question.practice,
            language=self.language,
            start=key.start or question.start or self.start,
            time_limit=question.time_limit,
        )
        if question.is_sort:
            return task._replace(deck=question.deck, start=CONTINUE)
        return self._on_tree(task, site.tree, key) if site.tree else task

    def _on_tree(self, task: Task, tree: Tree, key: Key) -> Task:
        """A tree holds no facts to read off, so every question asks for the place, and begins at the top."""
        return task._replace(
            kind=TreeKind.name,
            tree=tree,
            offers_parents=self.offers_parents,
            pages=answer_paths(tree, key.pages),
            choices=(),
            correct=(),
            start=HOME,
        )
