"""Search, and the sources of answers."""

from collections.abc import Iterator

import pandas as pd

from analysis.report.blocks import Block, Column, Section, Table, or_else, table
from analysis.report.naming import correction_note, partial_crawls, sentences
from analysis.results import Results, searching

_TESTS = "treatment measure test a b diff p p_adjusted"
_SHARES = {"share": Column("Share of questions", ".0%"), "sd": Column("SD", ".0%"), "diff": Column("A − B", ".0%")}


def _tests_table(title: str, tests: pd.DataFrame, results: Results) -> Table:
    return table(title, tests, _TESTS, _SHARES, correction_note(results.data.plan), is_folded=True)


def _use_of_search(results: Results) -> Iterator[Block]:
    people = searching.use_by_person(results)
    use = searching.search_use(people)
    if use.empty:
        return
    columns = _SHARES | {"used": Column("Used it at least once", ".0%")}
    note = "Where that search was available."
    yield table("Use of search", use, "search treatment site n used share sd", columns, note)
    tests = _tests_table("Use of search, between sites", searching.search_tests(people, results), results)
    yield or_else(tests, "The use of search cannot be tested between sites.")
    note = (
        "Pearson’s r across participants, between their share of questions searched and their success rate. "
        "People may search because they are stuck, so this shows no cause."
    )
    speed = table("Search against speed", searching.search_against_speed(people, results), note=note)
    yield or_else(speed, "Search cannot be set against speed: that needs four people in a cell who differ in both.")


def _sources(results: Results) -> Iterator[Block]:
    people = searching.sources_by_person(results)
    sources = searching.answer_sources(people)
    if sources.empty:
        return
    columns = _SHARES | {"share": Column("Share of cited answers", ".0%")}
    note = "By evidence URL, in the whole-web treatments. An answer counts under the first source that it matches."
    yield table("Where answers were found", sources, columns=columns, note=note)
    tests = _tests_table("Sources of answers, between sites", searching.source_tests(people, results), results)
    yield or_else(tests, "The sources of answers cannot be tested between sites.")


def _clicks(results: Results) -> Block:
    columns = {
        "clicks": Column("Clicks", ".1f"),
        "shortest": Column("Fewest by links", ".1f"),
        "seconds": Column("Seconds", ".0f"),
    }
    has_websites = not results.data.plan.has_only_trees
    note = sentences(
        "Up to the first answer page, from where the question began. Each participant’s mean, averaged over the cell.",
        "The fewest clicks leave out attempts for which the crawl knows no path." if has_websites else "",
        partial_crawls(results.data.plan, results.attempts["site"], results.names),
    )
    rows = searching.clicks_taken(results)
    if not has_websites and len(results.data.levels["treatment"]) == 1:
        rows = rows.drop(columns="treatment")
    taken = table("What a correct answer took", rows, columns=columns, note=note)
    return or_else(taken, "Nobody gave a correct answer.")


def section(results: Results) -> Section:
    """Return how much people searched, where they found their answers, and the clicks that a correct one took."""
    title = "Clicking" if results.data.plan.has_only_trees else "Searching and clicking"
    if results.attempts.empty:
        return Section(title)
    return Section(title, [*_use_of_search(results), *_sources(results), _clicks(results)])
