"""The ways that people took for one question: one picture and one table, for all the sites."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from analysis.cell import Cell
from analysis.report.blocks import Block, Chart, Column, table
from analysis.report.naming import sentences
from analysis.report.path_picture import Drawn, drawn_moves, path_picture
from analysis.results import Results
from analysis.results.paths import Paths, answers_given, paths
from analysis.words import counted

_MAX_LISTED = 3
_MAX_ANSWERS = 10
_MAX_SITES = 4  # in one picture, which must fit on a page
_COLUMNS = ["site", "treatment", "walk", "queries", "outcome", "answer", "evidence_url"]
LEGEND = (
    "In each picture the top row is the way from the home page that most people took without a wrong turn, or else a "
    "shortest path. The dark box is an answer page. Below stand the pages that people most often chose instead. "
    "Thicker arrows carried more people. Blue ones are on course, dashed ones are wrong turns, and grey ones the crawl "
    "cannot judge."
)


class _Part(NamedTuple):
    """The attempts that all met the same links on one site, with their paths."""

    tried: pd.DataFrame
    drawn: Drawn


def _parts(results: Results, question: str, tried: pd.DataFrame) -> Iterator[_Part]:
    plan = results.data.plan
    tried = tried[_COLUMNS]  # Selecting rows takes time for each column.
    for site in results.data.levels["site"]:
        on_site = tried[tried["site"] == site]
        variants = on_site["treatment"].map(partial(results.goals.variant, site))
        for arm, alike in on_site.groupby(variants):
            home = plan.sites[site].home if site in plan.sites else ""
            found = paths(alike, results.goals.of(site, question, arm), home)
            yield _Part(alike, Drawn(results.names.cell(Cell(site, arm)), found, partial(results.titles.of, site)))


def _behaviour(part: _Part) -> Iterator[tuple[str, str, int]]:
    """Yield what people did, where, and how many."""
    found = part.drawn.paths
    title_of = part.drawn.title_of

    def commonest(what: str, counts: Counter[Any], describe: Callable[[Any], str]) -> list[tuple[str, str, int]]:
        return [(what, describe(key), people) for key, people in counts.most_common(_MAX_LISTED)]

    for answer, people in answers_given(part.tried).most_common(_MAX_ANSWERS):
        yield "Wrong answer", answer, people
    yield from commonest("First click", found.first_clicks, title_of)
    yield from commonest("Wrong turn", found.wrong_turns, lambda move: " → ".join(map(title_of, move)))
    yield from commonest("Backed out of", found.backed_out_of, title_of)
    yield from commonest("Searched for", found.queries, str)
    if found.visits:
        for move, arrow in drawn_moves(found).items():
            yield f"Drawn: {arrow.kind}", " → ".join(map(title_of, move)), arrow.people


def _rows(part: _Part) -> list[tuple[str, str, str]]:
    """Return a row for each thing that people did: the site, the thing, and all its instances with their people."""
    instances = defaultdict(list)
    for what, detail, people in _behaviour(part):
        instances[what].append(f"{detail} ({people:,})")
    return [(part.drawn.title, what, "; ".join(listed)) for what, listed in instances.items()]


def _path_note(found: Paths) -> str:
    """What the crawl says of these paths, or why it says nothing."""
    parts = [f"{counted(found.people, 'person', 'people')} tried."]
    if found.goal.lack:
        return sentences(*parts, f"Wrong turns, lostness and the shortest path are left out: {found.goal.lack}.")
    if found.shortest:
        parts.append(f"The shortest path takes {counted(len(found.shortest) - 1, 'click')}.")
    else:
        parts.append("The crawl gives no path to an answer page.")
    if len(found.usual) > len(found.shortest) > 0:
        parts.append(f"The usual way, in the top row, takes {len(found.usual) - 1}.")
    if found.unjudged:
        people = counted(found.unjudged, "person", "people")
        parts.append(f"{people} clicked from or to a page whose distance the crawl lacks; such clicks are not judged.")
    return sentences(*parts)


def path_blocks(results: Results, question: str, tried: pd.DataFrame) -> Iterator[Block]:
    """Yield the picture of the ways in the attempts `tried` at the question with this id, with what people did."""
    parts = list(_parts(results, question, tried))
    for start in range(0, len(parts), _MAX_SITES):
        some = parts[start : start + _MAX_SITES]
        rows = [row for part in some for row in _rows(part)]
        frame = pd.DataFrame(rows, columns=["where", "what", "detail"])
        names = "what detail" if len(parts) == 1 else "where what detail"
        columns = {"detail": Column("Pages, queries or answers, with their people")}
        numbers = table(f"What people did: {question}", frame, names, columns, is_folded=True)
        if sites := [part.drawn for part in some if part.drawn.paths.visits]:
            note = sentences(*(f"{drawn.title}: {_path_note(drawn.paths)}" for drawn in sites))
            yield Chart(f"Paths: {question}", path_picture(sites), numbers, note)
        elif rows:
            yield numbers
