"""What an export says about its study, so that the analysis needs neither the database nor the study file."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from analysis.site_plans import SiteChange, SnapshotPlan
from analysis.trees.outline import parse_tree
from analysis.trees.tree import Tree, TreeError

FORMAT_VERSION = 2
CHOICE_SEPARATOR = " | "  # between the choices of one reply


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class LinkPlan(_Record):
    """A link as the crawl found it. Its ends are spelt as the `page` column of the views."""

    source: str
    target: str
    text: str


class SitePlan(_Record):
    """A site's addresses, and what its crawl showed. Without a crawl it has no `figures`.

    A site that is a tree has its outline in `tree`, and its `home` is the path of the item at which people begin.
    """

    home: str
    hosts: list[str]
    title: str = ""
    tree: str | None = None
    host_groups: dict[str, list[str]] = {}
    has_search: bool = True
    is_frozen: bool = False
    snapshot: SnapshotPlan | None = None
    crawled_at: str | None = None
    gaps: list[str] = []  # why the crawl may lack pages, its exclusions included
    is_comparable: bool = True  # whether the crawl holds enough of the site to rank it
    ancestors: dict[str, list[str]] = {}  # of each answer page, from the home page downwards
    links_on_ways: list[LinkPlan] = []  # between the pages that lead to an answer
    figures: dict[str, Any] | None = None
    content_figures: dict[str, Any] | None = None

    @property
    def is_partial(self) -> bool:
        """Whether the crawl may lack pages."""
        return bool(self.gaps)


class RenamePlan(_Record):
    """The new `text` of a site's links to one page: of all of them, or of those that said `was`."""

    site: str
    target: str  # spelt as the `page` column of the views
    text: str
    was: str = ""


class HidePlan(_Record):
    """A CSS selector for what is hidden on a site."""

    site: str
    selector: str


class TreatmentPlan(_Record):
    """Where a treatment lets people browse, whether it leaves the site's search on, and what it alters."""

    browse: str
    search: bool
    title: str = ""
    adds: bool = False
    links: dict[str, list[tuple[str, str]]] = {}  # fixed ones, by site, spelt as the `page` column of the views
    link_texts: list[str] = []  # of the fixed ones, in the study file's order
    recommender: str | None = None
    learnt_from: list[str] = []
    renames: list[RenamePlan] = []
    hides: list[HidePlan] = []

    @property
    def rules(self) -> dict[str, Any]:
        """What participants could notice of it, but for the words of added links. Treatments are compared by this."""
        return self.model_dump(exclude={"title", "learnt_from", "link_texts"})


class SortPlan(_Record):
    """A card sort's cards and given groups, and the researcher's name for each name that they merged."""

    style: Literal["open", "closed", "hybrid"]
    cards: list[str]
    groups: list[str] = []
    merges: dict[str, str] = {}


class QuestionPlan(_Record):
    """A question's wording, choices, correct answers and answer pages on each site."""

    id: str
    scored: bool
    practice: bool
    title: str = ""
    texts: dict[str, str]  # by site
    pages: dict[str, list[str]]  # by site, spelt as the `page` column of the views
    choices: dict[str, list[str]] = {}  # by site
    correct: dict[str, list[str]] = {}  # by site; an older export lacks them
    kinds: dict[str, str] = {}  # likewise
    tolerances: dict[str, float] = {}  # likewise
    time_limit: float | None = None  # its own, in seconds
    start: str = "continue"  # or "home", or a path
    starts: dict[str, str] = {}  # the same, by site
    question_set: int | None = None  # from 1, where a factor varies within participants
    sort: SortPlan | None = None


class ItemPlan(_Record):
    """An item of the questionnaire, which is asked "before" the questions, "after" them or after each "block"."""

    id: str
    text: str
    when: str
    scale: int | None = None
    choices: list[str] = []
    in_sus: bool = False
    multiple: bool = False  # whether a reply may hold several choices
    expect: list[str] = []  # for an attention check: the replies that pass, or the several choices that do

    @property
    def options(self) -> list[str]:
        """The values that a reply may have. Empty for free text."""
        return [str(point) for point in range(1, self.scale + 1)] if self.scale else self.choices

    def chosen(self, value: str) -> list[str]:
        """Return the choices that the reply `value` holds. Unless the item takes several, that is the reply itself."""
        if self.multiple:
            return [choice.strip() for choice in value.split(CHOICE_SEPARATOR.strip())]
        return [value]


class ExclusionPlan(_Record):
    """The design's rules for leaving people out of the analysis. Each is met at its threshold or above."""

    failed_checks: int | None = None
    guessed_share: float | None = None

    @property
    def rules(self) -> dict[str, float]:
        """The threshold of each rule that is declared, by the column of the participants' table that it reads."""
        return self.model_dump(exclude_none=True)


class LinksPlan(_Record):
    """How people came by the study's links. Those who never consented are counted only here."""

    arrived: int
    turned_away: dict[str, int] = {}  # by the reason, in words
    reoffer_after: float  # seconds of silence
    devices: list[str]
    stratify_by_device: bool = False


class RegistrationPlan(_Record):
    """The analysis plan that `navlab plan` wrote, and what has happened to the design since."""

    at: str
    digest: str  # of the design then
    total: int  # the people to analyse
    size_title: str
    size_rows: list[tuple[str, str]]  # the reasons for that number, each with its label
    size_note: str = ""
    participants_before: int = 0  # real ones who had already consented
    changes: list[str] = []  # a sentence for each key of the study file that differs now
    later_plans: int = 0


class Plan(_Record):
    """A study's design and its settings for the analysis, as an export stores them in study.json."""

    format: int = FORMAT_VERSION
    name: str
    title: str
    cohort: str
    time_limit: float  # of one block, in seconds
    within: list[str] = []  # the factors that vary within a participant
    outcome: Literal["success_rate", "completion", "time"] = "success_rate"
    exclude: ExclusionPlan = ExclusionPlan()
    order: Literal["fixed", "random", "latin"] = "fixed"
    # An older export lacks these four.
    language: str | None = None
    instructions: str | None = None
    asks_ease: bool | None = None
    search_engines: list[str] | None = None

    strata: str | None = None
    currency: str = ""
    flat_fee: str = "0"
    fee_per_correct: str = "0"
    codes_issued: int = 0  # not counting those that a link made
    links: LinksPlan | None = None  # if anyone came by one
    sites: dict[str, SitePlan]
    treatments: dict[str, TreatmentPlan]
    questions: list[QuestionPlan]
    items: list[ItemPlan] = []
    skipped_time: Literal["include", "exclude"] = "include"
    correction: Literal["bonferroni", "holm"] = "bonferroni"
    made_for: list[str] = []  # in a follow-up, the questions whose problems its changes are meant to cure
    covariate: str | None = None
    baseline: str | None = None
    margin: float | None = None
    changes: list[str] = []  # corrected answer keys, and answer pages that changed on the live site
    digest: str = ""  # of the design
    registration: RegistrationPlan | None = None
    scent: str = ""  # a sentence on the model by which simulated participants chose their links
    site_changes: list[SiteChange] = []
    versions: dict[str, str] = {}
    content_graphs: list[str] = []  # the sites whose links outside menus are in the export

    @model_validator(mode="after")
    def _trees_hold_their_answers(self) -> Self:
        try:
            trees = self.trees
        except TreeError as error:
            raise ValueError(str(error)) from None
        for site, tree in trees.items():
            for question in self.questions:
                if site not in question.pages or not all(path in tree.numbers for path in question.pages[site]):
                    raise ValueError(f"the tree {site} lacks an answer to {question.id}")
        return self

    @property
    def sorts(self) -> list[QuestionPlan]:
        """The questions that are card sorts."""
        return [question for question in self.questions if question.sort]

    @property
    def has_only_sorts(self) -> bool:
        """Whether nothing was to be found, and so nobody has a score."""
        return 0 < len(self.sorts) == len(self.questions)

    def alters(self, treatment: str, site: str) -> bool:
        """Return whether the treatment with this name adds to, renames or hides anything on `site`."""
        arm = self.treatments.get(treatment)
        if arm is None:
            return False
        changed = {link.site for link in arm.renames} | {element.site for element in arm.hides}
        return site in changed or site in arm.links or arm.recommender is not None

    @property
    def has_only_trees(self) -> bool:
        """Whether every site is a tree, so that no treatment has anything to do."""
        return all(site.tree for site in self.sites.values())

    @property
    def trees(self) -> dict[str, Tree]:
        """The tree of each site that is one, by name."""
        return {name: parse_tree(site.tree) for name, site in self.sites.items() if site.tree}
