"""What the diagnosis looks at: everyone's try at one question on one version of a site or a tree."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from analysis.columns import ANSWERED
from analysis.paths import Goal, Step, Walk
from analysis.paths.measures import CLICKS, Move, PressedLink
from analysis.scent.terms import terms


@dataclass(frozen=True, eq=False)
class Try:
    """One participant's try. `steps` go on past the first answer page, where those of the `walk` end."""

    participant: str
    outcome: str
    seconds: float
    walk: Walk
    steps: Sequence[Step]
    evidence: str = ""  # the page that they gave with their answer

    @property
    def is_correct(self) -> bool:
        """Whether their answer was right."""
        return self.outcome == "correct"

    @property
    def has_answered(self) -> bool:
        """Whether they gave an answer, right or wrong."""
        return self.outcome in ANSWERED

    @cached_property
    def pages(self) -> list[str]:
        """Every page that they saw, in order and with repeats."""
        return [self.walk.start, *(step.page for step in self.steps)]

    @property
    def end(self) -> str:
        """The page that they cited, or else their last."""
        return self.evidence if self.evidence and self.evidence in self.pages else self.pages[-1]

    @cached_property
    def first_moves(self) -> dict[str, Step]:
        """The step by which they first left each page."""
        first: dict[str, Step] = {}
        for step in self.steps:
            if step.page != step.source:
                first.setdefault(step.source, step)
        return first


@dataclass(frozen=True, eq=False)
class Case:
    """One question on one site. `treatment` is empty unless it altered the site, which makes a case of its own."""

    question: str
    text: str
    site: str
    treatment: str
    home: str
    goal: Goal
    tries: Sequence[Try]
    title_of: Callable[[str], str]
    link_texts: Mapping[Move, str] = field(default_factory=dict)  # of links that perhaps nobody pressed
    is_tree: bool = False
    unaltered_in: str = ""  # the one treatment that left the site as it is, where others altered it

    @cached_property
    def visits(self) -> Counter[str]:
        """How many people saw each page."""
        return Counter(page for tried in self.tries for page in dict.fromkeys(tried.pages))

    @cached_property
    def results_pages(self) -> frozenset[str]:
        """The pages that showed a search's results, less any that people also reached by a link."""
        searched = {step.page for tried in self.tries for step in tried.steps if step.how == "search"}
        return frozenset(searched - {move.page for move in self._pressed})

    @cached_property
    def _winning_moves(self) -> Counter[Move]:
        """The clicks of those who reached an answer page, less their loops."""
        moves: Counter[Move] = Counter()
        for walk in (tried.walk for tried in self.tries if tried.walk.arrived):
            clicked = {step.move for step in walk.clicks}
            moves.update(Move(*pair) for pair in pairwise(walk.own_path) if pair in clicked)
        return moves

    @cached_property
    def way(self) -> frozenset[str]:
        """The pages through which the site means people to reach the answer."""
        if self.goal.lack:
            return frozenset({self.home, *(move.page for move in self._winning_moves)})
        return frozenset({self.home, *self.goal.ancestors, *self.goal.shortest_path(self.home, self.visits)})

    @cached_property
    def is_unlinked(self) -> bool:
        """Whether no chain of links leads from the home page to the answer, by the crawl and by what people did."""
        is_walked = any(move.page in self.goal.answers and move.source in self.way for move in self._winning_moves)
        return self.goal.is_cut_off_from(self.home) and not is_walked

    def is_wrong_turn(self, tried: Try, step: Step) -> bool:
        """Return whether a step is a click off course. Without a crawl, the course is what successful people took."""
        if step.how not in CLICKS or step.page == self.home:
            return False
        if self.goal.lack:
            return step.source in self.way and step.page not in self.way
        return tried.walk.verdicts.get(step.move) is False

    def right_link(self, page: str) -> str:
        """Return the target of the link that should be taken from `page`, or "" if it has none but that to home.

        Of several that are on course, it is the one that most successful people took, or else the nearest the answer.
        """
        taken = {move.page: people for move, people in self._winning_moves.items() if move.source == page}
        targets = list(taken)
        if not self.goal.lack:
            targets = [target for target in self.goal.links_from(page) if self.goal.is_on_course(page, target)]

        def merit(target: str) -> tuple[int, int]:
            return taken.get(target, 0), -(self.goal.distance(target) or 0)

        return max((target for target in targets if target != self.home), key=merit, default="")

    @cached_property
    def answer(self) -> str:
        """The answer page that most people saw, or "" if the key names none."""
        return max(sorted(self.goal.answers), key=self.visits.__getitem__, default="")

    @cached_property
    def _pressed(self) -> dict[Move, list[PressedLink]]:
        pressed: dict[Move, list[PressedLink]] = defaultdict(list)
        for step in (step for tried in self.tries for step in tried.steps if step.how in CLICKS):
            links = pressed[step.move]
            if step.link:
                links.append(step.link)
        return dict(pressed)

    def link(self, source: str, target: str) -> PressedLink:
        """Return the link between two pages: the one that people pressed most, or else as the crawl has it."""
        move = Move(source, target)
        if pressed := self._pressed.get(move):
            ((text, _),) = Counter(link.text for link in pressed).most_common(1)
            return next(link for link in pressed if link.text == text)
        return PressedLink(self.link_texts.get(move) or self.title_of(target))

    def wordings(self, source: str, target: str) -> set[str]:
        """Return all that the links between two pages are known to have said."""
        move = Move(source, target)
        pressed = {link.text for link in self._pressed.get(move, [])}
        return (pressed | {self.link_texts.get(move, "")}) - {""}

    def first_clicks(self, page: str) -> Counter[str]:
        """Return how many people first left `page` by the link to each target."""
        first = (tried.first_moves.get(page) for tried in self.tries)
        return Counter(step.page for step in first if step and step.how in CLICKS)

    def is_echoed_by(self, text: str) -> bool:
        """Return whether a title or a link is named like the question: half of its terms are the question's."""
        return 2 * len(self.shared_terms(text)) >= max(len(terms(text)), 1)

    @cached_property
    def lures(self) -> frozenset[str]:
        """The pages off the way that anyone saw, and that are named like the question."""
        return frozenset(page for page in self.visits.keys() - self.way if self.is_echoed_by(self.title_of(page)))

    def shared_terms(self, text: str) -> frozenset[str]:
        """Return the terms of `text` that the question has too."""
        return terms(text) & terms(self.text)
