"""Every attempt in a study, with its walk."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import pandas as pd

from analysis.cell import Cell
from analysis.columns import FACTORS, FAULTS_ON_SHOWN_PAGES, TRIAL
from analysis.dataset import Dataset
from analysis.paths.goal import Goal, SiteMap
from analysis.paths.hidden import MAY_BE_HIDDEN, seen_links
from analysis.paths.measures import PressedLink, Step, Walk, measure_walk
from analysis.scores import is_guess, looked_up
from analysis.trees.as_site import tree_map
from crawler.web.scope import Scope
from crawler.web.urls import route

_MEASURES = {
    "walk": object,
    "steps": object,
    "queries": object,
    "site_search": bool,
    "web_search": bool,
    "fault": bool,
    "unviewed_evidence": bool,
    "reached": "boolean",
    "clicks": "Int64",
    "first_click": str,
    "wrong_turns": "Int64",
    "lostness": float,
    "lostness_shortest": float,
    "directness": float,
    "shortest": float,
}


def _added_links(data: Dataset) -> dict[Cell, list[tuple[str, str]]]:
    """Return each cell's fixed links, or else every link that its panel showed to anyone."""
    shown = data.suggestions.merge(data.trials[[*TRIAL, *FACTORS]], on=TRIAL)
    added = {}
    for (site, treatment), own in shown.groupby(["site", "treatment"]):
        added[Cell(site, treatment)] = list(set(zip(own["page"], own["target"], strict=True)))
    for treatment, arm in data.plan.treatments.items():
        for site, links in arm.links.items():
            added[Cell(site, treatment)] = links
    return added


def _site_map(data: Dataset, site: str) -> SiteMap:
    plan = data.plan.sites[site]
    return SiteMap(data.graphs[site], Scope(plan.hosts), plan.is_partial, plan.ancestors)


def _sites_with_merged_routes(data: Dataset) -> set[str]:
    """The sites whose hash routes an older export spelt as one page, in its views and its keys alike."""
    routed = data.views[data.views["url"].str.contains("#", regex=False)]
    routed = routed[routed["url"].map(route) != ""]
    sites = looked_up(routed, data.trials.set_index(TRIAL)["site"])
    keeps_routes = routed["page"].str.contains("#", regex=False).groupby(sites).any()
    return set(keeps_routes.index[~keeps_routes])


class Goals:
    """The goal of each question on each site.

    The graph is searched once for each of them, and once more for each treatment that adds links to the site.
    """

    def __init__(self, data: Dataset) -> None:
        self._pages = {question.id: question.pages for question in data.plan.questions}
        self._found: dict[tuple[SiteMap | None, str, str], Goal] = {}  # by map, site and question
        self._plain_maps = {site: _site_map(data, site) for site in data.graphs}
        for site, tree in data.plan.trees.items():
            answers = [page for pages in self._pages.values() for page in pages[site]]
            self._plain_maps[site] = tree_map(tree, answers)
        self._maps_with_links: dict[Cell, SiteMap] = {}
        for cell, links in _added_links(data).items():
            if plain := self._plain_maps.get(cell.site):
                self._maps_with_links[cell] = replace(plain, graph=plain.graph.with_links(links))
        self._seen_links = seen_links(data)
        self._despite_hiding: dict[tuple[Cell, str], Goal] = {}  # by cell and question
        self.merged_routes = _sites_with_merged_routes(data)

    def variant(self, site: str, treatment: str) -> str:
        """Return the name of `treatment` if it adds links to `site` or may hide some, or else ""."""
        cell = Cell(site, treatment)
        return treatment if cell in self._maps_with_links or cell in self._seen_links else ""

    def of(self, site: str, question: str, treatment: str = "") -> Goal:
        """Return the goal of the question with this id on `site`, with any links that `treatment` adds."""
        if site in self.merged_routes:
            return Goal([], None, "this export spells all of the site’s routes as one page; export the study again")
        site_map = self._maps_with_links.get(Cell(site, treatment)) or self._plain_maps.get(site)
        key = (site_map, site, question)
        if key not in self._found:
            answers = self._pages.get(question, {}).get(site, [])
            self._found[key] = Goal(answers, site_map)
        return self._as_shown(self._found[key], Cell(site, treatment), question)

    def _as_shown(self, goal: Goal, cell: Cell, question: str) -> Goal:
        """A crawl cannot tell which links are hidden, so its distances count only if people's clicks bear them out."""
        if cell not in self._seen_links:
            return goal
        if (cell, question) not in self._despite_hiding:
            is_borne_out = self._seen_links[cell].hold_a_shortest_way(question, goal)
            self._despite_hiding[cell, question] = goal if is_borne_out else Goal(goal.answers, None, MAY_BE_HIDDEN)
        return self._despite_hiding[cell, question]


def attempts(data: Dataset, goals: Goals, people: pd.DataFrame | None = None) -> pd.DataFrame:
    """Return the trials that were opened, each with its cell, its `walk`, its measures and what its views show.

    `people` are the participants to follow: by default, the analysed ones.
    """
    if people is None:
        people = data.analysed
    trials = data.trials[data.trials["outcome"] != "not_reached"]
    trials = trials[trials["participant"].isin(people["participant"])]
    trials = trials.sort_values(["participant", "position"], kind="stable", ignore_index=True)
    measures = pd.DataFrame(_follow(data, trials, goals), columns=list(_MEASURES), dtype=object).astype(_MEASURES)
    measures.loc[trials["site"].isin(goals.merged_routes), "clicks"] = pd.NA
    return pd.concat([trials, measures], axis=1).assign(guess=is_guess(trials, data.views))


@dataclass(slots=True)
class _View:
    """The columns of a view that its attempt's measures need."""

    page: str
    source: str
    how: str
    blocked: str
    fault: str
    search: str
    query: str
    link_text: str
    link_region: str
    link_y: int  # or pandas' NA


class _Way(NamedTuple):
    """The page on which a question began, and the steps from there."""

    start: str
    steps: list[Step]


class _Browsing:
    """One participant's way through the questions of one block."""

    def __init__(self) -> None:
        self.page = ""
        self.viewed: set[str] = set()

    def steps_through(self, views: list[_View], starts_afresh: bool) -> _Way:
        """Follow the views of the participant's next question, and return its way.

        Unless it `starts_afresh` on a page of its own, it begins where the last one ended.
        """
        if starts_afresh:
            self.page = ""
            views = _from_start_page(views)
        start = self.page
        steps = []
        for view in views:
            if start:
                # Coming back from a refusal is no move: its source is a page that was never shown.
                source = view.source if view.source in self.viewed else self.page
                steps.append(_step(source, view))
            else:
                start = view.page
            self.page = view.page
            self.viewed.add(view.page)
        return _Way(start, steps)


def _step(source: str, view: _View) -> Step:
    if view.how == "search":
        return Step(source, view.page, view.how, search=view.search, query=view.query)
    if not view.link_text:
        return Step(source, view.page, view.how)
    y = None if view.link_y is pd.NA else view.link_y
    return Step(source, view.page, view.how, PressedLink(view.link_text, view.link_region, y))


def _from_start_page(views: list[_View]) -> list[_View]:
    """Return a question's views without any that an earlier question's tab reported before the start page came."""
    first = next((place for place, view in enumerate(views) if view.how == "start"), 0)
    return views[first:]


def _was_shown(view: _View) -> bool:
    return not view.blocked and view.fault in ("", *FAULTS_ON_SHOWN_PAGES)


def _follow(data: Dataset, trials: pd.DataFrame, goals: Goals) -> Iterator[dict[str, object]]:
    logged = defaultdict(list)
    columns = [*TRIAL, *(field.name for field in fields(_View))]
    for participant, question, *values in zip(*(data.views[name].tolist() for name in columns), strict=True):
        logged[participant, question].append(_View(*values))
    homes = {name: site.home for name, site in data.plan.sites.items()}
    afresh = {question.id for question in data.plan.questions if question.start != "continue"}
    on_web = {name for name, arm in data.plan.treatments.items() if arm.browse == "web"}
    trees = data.plan.trees
    browsers: dict[tuple[str, int], _Browsing] = defaultdict(_Browsing)
    for trial in trials[[*TRIAL, "block", *FACTORS, "evidence_page"]].astype(object).itertuples(index=False):
        browsing = browsers[trial.participant, trial.block]
        views = logged[trial.participant, trial.question]
        shown = [view for view in views if _was_shown(view)]
        searches = [view for view in shown if view.how == "search"]
        # The whole web opens on a blank page, which is no view. A question may start afresh on only some sites.
        has_start = trial.treatment in on_web or any(view.how == "start" for view in views)
        way = browsing.steps_through(shown, (trial.question in afresh and has_start) or trial.site in trees)
        goal = goals.of(trial.site, trial.question, trial.treatment)
        walk = measure_walk(way.start, way.steps, goal)
        yield _measures(walk, goal, homes.get(trial.site, "")) | {
            "steps": way.steps,
            "queries": [view.query for view in searches if view.query],
            "site_search": any(view.search == "site" for view in searches),
            "web_search": any(view.search == "web" for view in searches),
            "fault": any(view.fault for view in views),
            "unviewed_evidence": bool(trial.evidence_page) and trial.evidence_page not in browsing.viewed,
        }


def _measures(walk: Walk, goal: Goal, home: str) -> dict[str, object]:
    return {
        "walk": walk,
        "reached": walk.arrived if goal.answers else None,
        "clicks": len(walk.clicks),
        "first_click": walk.first_click(home),
        "wrong_turns": walk.wrong_turn_count,
        "lostness": walk.lostness,
        "lostness_shortest": walk.lostness_shortest,
        "directness": walk.directness,
        "shortest": walk.shortest,
    }
