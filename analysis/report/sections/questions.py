"""Each question's results and paths."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pandas as pd

from analysis.report.blocks import Block, Chart, Column, Section, Table, Text, table
from analysis.report.charts import completion_chart
from analysis.report.path_picture import drawn_graph, path_picture
from analysis.report.sections.naming import Titles
from analysis.results import Results
from analysis.results.questions import Paths, answers_given, completion, paths, trouble_spots
from analysis.results.searching import in_design_order
from analysis.words import counted

_COLUMNS = {
    "completion": Column("Correct", ".0%"),
    "low": Column("95% low", ".0%"),
    "high": Column("95% high", ".0%"),
    "seconds": Column("Median seconds", ".0f"),
    "walks": Column("Walks", ".0f"),
    "ease": Column("Ease (SEQ)", ".1f"),
}
_MOST_LISTED = 3
_MOST_SPOTS = 15
_MOST_ANSWERS = 10


def section(results: Results) -> Section:
    tried, data = results.attempts, results.data
    if tried.empty:
        return Section("Questions")
    planned = [question.id for question in data.plan.questions if not question.practice]
    order = list(dict.fromkeys([*planned, *tried["question"]]))
    by_site = in_design_order(completion(tried, ["question", "site"]), results)
    by_site = by_site.sort_values("question", key=lambda ids: ids.map(order.index), kind="stable")
    overview = table(
        "Completion of each question", by_site, "question site n completion low high", _COLUMNS, is_folded=True
    )
    note = "Of those who reached the question, over all treatments, with adjusted Wald intervals. Paths has each cell."
    blocks: list[Block] = [
        Chart("Completion of each question", completion_chart(by_site, order, data.levels["site"]), overview, note)
    ]
    titles = Titles(data)
    if len(spots := trouble_spots(results).head(_MOST_SPOTS)):
        spots = spots.assign(
            title=[titles.of(*pair) for pair in zip(spots["site"], spots["page"], strict=True)],
            to=[titles.of(*pair) for pair in zip(spots["site"], spots["to"], strict=True)],
        )
        names = {"title": Column("Page"), "page": Column("Address"), "to": Column("Most often to")}
        note = (
            "A wrong turn is a click that brings the nearest answer page no closer. This table leaves out a click to "
            "the home page, and one sideways from which links alone led on to the answer."
        )
        blocks.append(
            table("Pages where people took wrong turns", spots, "site title page people attempts to", names, note)
        )
    unviewed = tried[tried["unviewed_evidence"]]
    if len(unviewed):
        note = "The participant cited an address that their log does not show."
        blocks.append(
            table(
                "Evidence that was never viewed",
                unviewed,
                "participant question outcome evidence_url",
                {"evidence_url": Column("Evidence")},
                note,
                len(unviewed) > 10,
            )
        )
    else:
        blocks.append(Text("Every address given as evidence had been viewed by the participant who gave it."))
    return Section("Questions", blocks)


def _behaviour(name: str, found: Paths, title_of: Callable[[str], str]) -> Table:
    lists: list[tuple[str, Counter[Any], Callable[[Any], str]]] = [
        ("First click", found.first_clicks, title_of),
        ("Wrong turn", found.wrong_turns, lambda move: " → ".join(map(title_of, move))),
        ("Backed out of", found.backed_out_of, title_of),
        ("Searched for", found.queries, str),
    ]
    rows = [
        (what, words(key), people) for what, counts, words in lists for key, people in counts.most_common(_MOST_LISTED)
    ]
    return table(f"What people did: {name}", pd.DataFrame(rows, columns=["What", "Page or query", "People"]))


def _paths(results: Results, question: str, site: str, tried: pd.DataFrame, titles: Titles) -> Iterator[Block]:
    plan, arm = results.data.plan.sites.get(site), results.goals.variant(site, tried["treatment"].iloc[0])
    found = paths(tried, results.goals.of(site, question, arm), plan.home if plan else "")
    name, title_of = f"{question} on {site}" + f", in {arm}" * bool(arm), partial(titles.of, site)
    if not found.visits:
        yield Text(f"Nobody viewed a page for {name}.", "note")
        return
    moves = [
        (title_of(a), title_of(b), move["people"], move["kind"]) for a, b, move in drawn_graph(found).edges(data=True)
    ]
    drawn = table(
        f"Clicks drawn: {name}", pd.DataFrame(moves, columns=["From", "To", "People", "Kind"]), is_folded=True
    )
    length = len(found.shortest) - 1
    note = (
        f"The shortest path takes {counted(length, 'click')}."
        if found.shortest
        else "The crawl gives no path to an answer page."
    )
    yield Chart(
        f"Paths: {name}",
        path_picture(found, title_of),
        drawn,
        f"{counted(found.people, 'person', 'people')} tried. {note}",
    )
    if len((behaviour := _behaviour(name, found, title_of)).values):
        yield behaviour


def paths_section(results: Results) -> Section:
    tried, data = results.attempts, results.data
    if tried.empty:
        return Section("Paths")
    titles = Titles(data)
    blocks: list[Block] = [
        Text(
            "In each picture the top row is a shortest path from the home page, and the dark box is an answer page. "
            "Below it stand the pages that people most often chose instead. Thicker arrows carried more people, and "
            "dashed ones are wrong turns. Lostness is 0 and directness 1 on a shortest path. Both cover only the "
            f"walks: attempts that reached an answer page by links and Back alone, {tried['lostness'].count():,} of "
            f"{counted(len(tried), 'attempt')} here."
        )
    ]
    measures = "site treatment n completion low high seconds skipped walks lostness directness"
    if tried["ease"].count():
        measures += " ease"
    by_question = dict(list(tried.groupby("question")))
    for question in data.plan.questions:
        if (own := by_question.get(question.id)) is None:
            continue
        cells = in_design_order(completion(own, ["question", "treatment", "site"]), results)
        inner: list[Block] = [
            Text(next(iter(question.texts.values())), "quote"),
            table(f"Results for {question.id}", cells, measures, _COLUMNS),
        ]
        if len(wrong := answers_given(own)):
            note = "The commonest. One that many people share may point to a misleading page, or to a wrong key."
            inner.append(table(f"Wrong answers to {question.id}", wrong.head(_MOST_ANSWERS), note=note, is_folded=True))
        for site in data.levels["site"]:
            on_site = own[own["site"] == site]
            for _, alike in on_site.groupby(on_site["treatment"].map(partial(results.goals.variant, site))):
                inner += _paths(results, question.id, site, alike, titles)
        blocks.append(Section(f"Question {question.id}{'' if question.scored else ' (not scored)'}", inner))
    return Section("Paths", blocks)
