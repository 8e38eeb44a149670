"""Every attempt in a study, with its walk."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.dataset import Dataset
from analysis.graph import SiteGraph
from analysis.paths.measures import Step, Walk, clicks_to, measure_walk
from analysis.scores import is_guess


@dataclass(frozen=True, eq=False)
class Goal:
    """One question's answer pages on one site."""

    answers: frozenset[str]
    graph: SiteGraph | None
    clicks: NDArray[np.int64]

    def distance(self, page: str) -> int | None:
        if page in self.answers:
            return 0
        number = self.graph.numbers.get(page) if self.graph and len(self.clicks) else None
        return None if number is None else int(self.clicks[number])

    def shortest_path(self, page: str, visits: Counter[str]) -> list[str]:
        """Of several, the one through the most visited pages."""
        if self.graph is None or (self.distance(page) or 0) <= 0:
            return [page] if page in self.answers else []
        links, labels, path = self.graph.links, self.graph.labels, [self.graph.numbers[page]]
        while self.clicks[path[-1]]:
            onward = links.indices[links.indptr[path[-1]] : links.indptr[path[-1] + 1]]
            nearer = sorted(onward[self.clicks[onward] == self.clicks[path[-1]] - 1].tolist())
            path.append(max(nearer, key=lambda number: visits[labels[number]]))
        return [labels[number] for number in path]


def _added_links(data: Dataset) -> dict[tuple[str, str], list[tuple[str, str]]]:
    """By cell: its fixed links, or every link that its panel showed to anyone."""
    shown = data.suggestions.merge(data.participants[["participant", "site", "treatment"]], on="participant")
    panels = {
        cell: list({*zip(own["page"], own["target"], strict=True)})
        for cell, own in shown.groupby(["site", "treatment"])
    }
    return panels | {
        (site, name): links for name, arm in data.plan.treatments.items() for site, links in arm.links.items()
    }


class Goals:
    """Searches the graph once for each site and question, and once more for each treatment that adds links to it."""

    def __init__(self, data: Dataset) -> None:
        self._pages = {question.id: question.pages for question in data.plan.questions}
        self._found: dict[tuple[str, str, str], Goal] = {}
        self._graphs = {(site, ""): graph for site, graph in data.graphs.items()} | {
            (site, name): data.graphs[site].with_links(links)
            for (site, name), links in _added_links(data).items()
            if site in data.graphs
        }

    def variant(self, site: str, treatment: str) -> str:
        """The treatment's name if it adds links to the site, or else nothing."""
        return treatment if (site, treatment) in self._graphs else ""

    def of(self, site: str, question: str, treatment: str = "") -> Goal:
        if (key := (site, self.variant(site, treatment), question)) not in self._found:
            answers, graph = self._pages.get(question, {}).get(site, []), self._graphs.get(key[:2])
            numbers = [graph.numbers[page] for page in answers if page in graph.numbers] if graph else []
            clicks = clicks_to(graph.links, numbers) if graph and numbers else np.empty(0, np.int64)
            self._found[key] = Goal(frozenset(answers), graph, clicks)
        return self._found[key]


def attempts(data: Dataset, goals: Goals) -> pd.DataFrame:
    """The trials that analysed participants reached, each with its cell, its `walk` and what its views show."""
    trials = data.trials[data.trials["outcome"] != "not_reached"]
    trials = trials.merge(data.analysed[["participant", "site", "treatment"]], on="participant")
    trials = trials.sort_values(["participant", "position"], kind="stable", ignore_index=True)
    columns = ["walk", "site_search", "web_search", "fault", "unviewed_evidence", "queries", "steps"]
    seen = pd.DataFrame(_follow(data, trials, goals), columns=columns).astype(dict.fromkeys(columns[1:5], bool))
    walks: list[Walk] = list(seen["walk"])
    return pd.concat([trials, seen], axis=1).assign(
        guess=is_guess(trials, data.views),
        lostness=pd.Series([walk.lostness for walk in walks], dtype=float),
        directness=pd.Series([walk.directness for walk in walks], dtype=float),
        shortest=pd.Series([walk.shortest for walk in walks], dtype=float),
    )


def _follow(data: Dataset, trials: pd.DataFrame, goals: Goals) -> Iterator[tuple[object, ...]]:
    logged = defaultdict(list)
    columns = ["participant", "question", "page", "source", "how", "blocked", "fault", "search", "query"]
    for view in data.views[columns].astype(object).itertuples(index=False):
        logged[view.participant, view.question].append(view)
    person, current = None, ""
    viewed: set[str] = set()
    for trial in trials[["participant", "question", "site", "treatment", "evidence_page"]].itertuples(index=False):
        if trial.participant != person:
            person, current, viewed = trial.participant, "", set()
        views = logged[person, trial.question]
        shown = [view for view in views if not view.blocked and not view.fault]
        start, steps = current, []
        for view in shown:
            if start:
                # Coming back from a refusal is no move: its source is a page that was never shown.
                steps.append(Step(view.source if view.source in viewed else current, view.page, view.how))
            start, current = start or view.page, view.page
            viewed.add(view.page)
        searches = [view for view in shown if view.how == "search"]
        yield (
            measure_walk(start, steps, goals.of(trial.site, trial.question, trial.treatment).distance),
            any(view.search == "site" for view in searches),
            any(view.search == "web" for view in searches),
            any(view.fault for view in views),
            bool(trial.evidence_page) and trial.evidence_page not in viewed,
            [view.query for view in searches if view.query],
            steps,
        )
