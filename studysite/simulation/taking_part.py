"""Passing one simulated participant through the same assignment, policy, clock and grading as people.

A seed gives the same simulation only while random numbers are drawn in the same order.
"""

import math
import random
from collections.abc import Mapping
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple

from django.db import transaction

from analysis.cell import Cell
from studysite.browsing.tree_log import move_event
from studysite.design.blocks import own_start_page, starts_afresh
from studysite.design.questionnaire import items
from studysite.questions.registry import kind_of
from studysite.questions.task import Task
from studysite.simulation.agent import Agent, Traits, Visit
from studysite.simulation.event_rows import EventRow, row_of, store
from studysite.simulation.questions import as_read
from studysite.simulation.replies import rating, simulated_reply
from studysite.simulation.tree_walker import TreeWalker
from studysite.simulation.world import World
from studysite.studies import progress, rows, stages
from studysite.studies.clock import Moment
from studysite.studies.enrolment import enrol
from studysite.studies.models import Code, Event, Participant, Stage, Trial
from studysite.studies.pages import SitePages

_NEUTRAL_MOOD = 0.5
_INATTENTIVE_SHARE = 0.08
_SECONDS_A_CARD = 9
_MOMENT_SECONDS = 0.001  # from a deadline until their browser reports
# The power law of practice: everything in the nth block takes n to this power of the time that it would in the first.
_PRACTICE_EXPONENT = -0.2


@transaction.atomic
def take_part(code: Code, world: World, pages: Mapping[str, SitePages], rng: random.Random, now: Moment) -> None:
    """Enrol a simulated participant with this code at `now`, and store all that they do. `pages` are by site."""
    design = code.session.study.design
    stratum = rng.choice(design.strata.choices) if design.strata else ""
    with rows.in_memory(enrol(code, now, stratum)) as person:
        _Sitting(person, world, pages, rng, now).take_part()


class _Try(NamedTuple):
    """How a simulated participant's look for one answer ended."""

    seconds: float
    has_arrived: bool  # at an answer page
    answer: str | None  # None for a skip
    evidence: str = ""


class _Sitting:
    """One participant's way through the study, from their consent at `now`. They keep their traits in every block."""

    def __init__(
        self, person: Participant, world: World, pages: Mapping[str, SitePages], rng: random.Random, now: Moment
    ) -> None:
        self._person = person
        self._design = person.design
        self._world = world
        self._pages = pages
        self._rng = rng
        self._now = now
        self._deadline = now  # of the open question
        self._events: list[EventRow] = []
        self._blank_event = row_of(Event(participant=person, reporter=Event.Reporter.SIMULATION.value))
        self._agent: Agent | None = None  # in the present block

    @cached_property
    def _traits(self) -> Traits:
        return Traits.drawn(self._rng)

    @cached_property
    def _walker(self) -> TreeWalker:
        return TreeWalker(self._world.model, self._rng)

    @cached_property
    def _is_attentive(self) -> bool:
        has_checks = any(item.expect for item in self._design.questionnaire)
        return not has_checks or self._rng.random() > _INATTENTIVE_SHARE

    @property
    def _practice(self) -> float:
        """The share of their time in the first block that the same steps take them now."""
        return float(self._person.block_number**_PRACTICE_EXPONENT)

    def take_part(self) -> None:
        """Go through the questionnaires and every block, and store the responses and the browsing."""
        self._fill_in(Stage.BEFORE, _NEUTRAL_MOOD)
        found_in_all = 0
        for _ in range(self._design.block_count):
            with progress.changing(self._person, self._now):
                self._person.holds = []
                stages.start(self._person, self._now)
            found = self._answer_questions()
            found_in_all += found
            self._fill_in(Stage.BLOCK, found / self._person.block.size)
        self._fill_in(Stage.AFTER, found_in_all / len(self._design.questions))
        store(self._events)

    def _fill_in(self, stage: Stage, mood: float) -> None:
        asked = items(self._design, stage)
        if asked or self._person.has_next_block:
            replies = {str(item.id): simulated_reply(item, mood, self._is_attentive, self._rng) for item in asked}
            progress.reply(self._person, stage, replies, self._now)

    def _answer_questions(self) -> int:
        """Work through the block until its questions or its time run out. Return how many answers were found."""
        block = self._person.block
        block_ends = self._now.plus(block.allowed)
        self._agent = None
        found = 0
        for trial in block.trials.all():
            task = block.tasks[trial.question]
            self._deadline = min(block_ends, self._now.plus(task.time_limit or block.allowed))
            tried = self._try(task)
            self._now = self._now.plus(tried.seconds)
            if self._now < self._deadline:
                action = "skip" if tried.answer is None else "answer"
                progress.respond(self._person, trial.position, action, tried.answer or "", tried.evidence, self._now)
            else:
                tried = tried._replace(has_arrived=False)
                self._now = self._deadline.plus(_MOMENT_SECONDS)
                progress.attend(self._person, self._now)
                if self._deadline == block_ends:
                    break
            if tried.has_arrived:
                found += 1
            if self._design.asks_ease:
                self._rate_ease(trial, tried)
        return found

    def _try(self, task: Task) -> _Try:
        if task.deck:
            seconds = len(task.deck.cards) * _SECONDS_A_CARD * self._rng.lognormvariate(0, 0.35)
            return _Try(seconds, True, kind_of(task).simulated_answer(task, True, self._rng))
        return self._walk_tree(task) if task.tree else self._browse(task)

    def _browse(self, task: Task) -> _Try:
        block = self._person.block
        rules = self._world.rules_of(block.cell)
        page_of = self._pages[block.site].page_of
        if self._agent is None or starts_afresh(self._design, task, is_first=False):
            self._agent = Agent(self._world, rules, block.cell, page_of, self._traits, self._rng)
        agent = self._agent
        answer_pages = {page_of(url) for url in task.pages}
        start = own_start_page(rules.site, task)
        allowed = task.time_limit / self._practice if task.time_limit else math.inf
        for visit in agent.look_for(task.text, answer_pages.__contains__, start and page_of(start), allowed):
            self._log(block.cell, visit)
        has_arrived = agent.page in answer_pages
        answer = kind_of(task).simulated_answer(task, has_arrived, self._rng)
        return _Try(agent.seconds * self._practice, has_arrived, answer, agent.page if has_arrived else "")

    def _walk_tree(self, task: Task) -> _Try:
        tree = task.tree
        assert tree is not None
        walk = self._walker.look_for(task._replace(text=as_read(task, self._design.sites[self._person.block.site])))
        source = tree.start
        for move in walk.moves:
            moment = self._now.plus(move.seconds * self._practice)
            if moment < self._deadline:
                event = move_event(tree, source, move.item, self._person, moment.at, Event.Reporter.SIMULATION)
                self._events.append(row_of(event))
            source = move.item
        answer = None if walk.chosen is None else tree.paths[walk.chosen]
        return _Try(walk.seconds * self._practice, answer in task.pages, answer)

    def _log(self, cell: Cell, visit: Visit) -> None:
        at = self._now.at + timedelta(seconds=visit.seconds * self._practice)
        if at >= self._deadline.at:
            return
        event = self._blank_event | self._world.fields_at(cell, visit.url, visit.search)
        event.update(
            key=str(len(self._events)), at=at, kind=str(visit.kind), blocked=visit.blocked, target=visit.target
        )
        if visit.link:
            event.update(link_text=visit.link.text, link_region=visit.link.region)
        self._events.append(event)

    def _rate_ease(self, trial: Trial, tried: _Try) -> None:
        """A question that was found loses a point for each minute that it took. One that was not is hard."""
        mean = 7 - tried.seconds / 60 if tried.has_arrived else 2
        progress.rate_ease(self._person, trial.position, rating(mean, 7, self._rng), self._now)
