"""Each cell's score on the declared outcome, and the tests between the cells."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.names import Names
from analysis.outcomes import TIME, Outcome
from analysis.report.blocks import Block, Chart, Column, Section, Table, Text, or_else, table
from analysis.report.charts import interval_chart, success_chart
from analysis.report.naming import sentences
from analysis.report.outcome_words import words_for
from analysis.results import Results
from analysis.results.contrasts import cells_of
from analysis.results.success import Variant
from analysis.stats import Comparison
from analysis.words import counted

_MAX_DRAWN = 40
_COLUMNS = {
    "seconds": Column("Geometric mean, seconds", ".1f"),
    "ratio": Column("A ÷ B", ".2f"),
    "left_out": Column("Left out", ",.0f"),
}


def cells_table(title: str, cells: pd.DataFrame, outcome: Outcome) -> Table:
    """Return the table of each cell's size, mean and interval. For time, it also has the mean in seconds."""
    names = ["cell", "n", "mean", "sd", "low", "high"]
    if outcome == TIME:
        cells = cells.assign(seconds=np.exp(cells["mean"]))
        names.append("seconds")
    return table(title, cells, names, _COLUMNS)


def tests_title(comparison: Comparison) -> str:
    """Return what the report calls the planned tests of `comparison`."""
    return "Planned tests" if comparison.within else "Welch tests"


def tests_table(title: str, tests: pd.DataFrame, outcome: Outcome | None = None, note: str = "") -> Table:
    """Return a table of these rows of a comparison's `contrasts`. For time, it also has the ratio of the times."""
    names = ["a", "b"]
    if (tests["test"] == "paired").any():
        names += ["test", "n", "left_out"]
    names += ["diff", "low", "high", "t", "df", "p", "p_adjusted", "hedges_g"]
    if outcome == TIME:
        tests = tests.assign(ratio=np.exp(tests["diff"]))
        names.append("ratio")
    return table(title, tests, names, _COLUMNS, note)


def variant_blocks(variant: Variant, outcome: Outcome, ending: str) -> Iterator[Block]:
    """Yield whether any verdict changes in `variant`, then its cells and tests. Their titles have this `ending`."""
    if variant.changed:
        changes = counted(len(variant.changed), "verdict changes", "verdicts change")
        yield Text(f"{ending.capitalize()}, {changes}.", "warning")
    else:
        yield Text(f"{ending.capitalize()}, no verdict changes.")
    comparison = variant.comparison
    yield cells_table(f"{words_for(outcome).title} {ending}", comparison.cells, outcome)
    tests = tests_table(f"{tests_title(comparison)} {ending}", comparison.contrasts, outcome)
    yield or_else(tests, f"{ending.capitalize()}, no test can be computed.")


def _scores(results: Results) -> Chart:
    success = results.success
    words = words_for(success.outcome)
    numbers = cells_table(f"Group sizes and {words.scores}", success.comparison.cells, success.outcome)
    note = (
        "A cell is a site and a treatment. Each small dot is a participant; the large mark is the mean, with its 95% "
        "interval."
    )
    if success.comparison.within:
        note += " The same people are in several cells, so two intervals may overlap although their cells differ."
    if success.significant:
        note += " “Beats” lists the cells that a corrected test shows to be worse than this one."
    return Chart(f"{words.name.capitalize()} in each cell", success_chart(success, results.names), numbers, note)


def _planned_tests(results: Results) -> Block:
    success = results.success
    comparison = success.comparison
    tests = comparison.contrasts
    note = (
        "Every pair of cells that differ in one factor. The p-values are adjusted by "
        f"{results.data.plan.correction.title()}’s method for {counted(len(tests), 'test')}, and bold rows pass at 5%. "
        "Each interval holds for its own pair alone."
    )
    if comparison.within:
        paired = "A paired test allows for order and question set, and leaves out anyone who lacks one of its blocks."
        note = sentences(note, paired)
    lack = "No planned test can be computed." if comparison.within else "No Welch test can be computed."
    return or_else(tests_table(tests_title(comparison), tests, success.outcome, note), lack)


def _cell_titles(comparison: Comparison, names: Names) -> dict[str, str]:
    return {str(cell): names.cell(cell) for cell in cells_of(comparison)}


def _tukey(comparison: Comparison, unit: str, names: Names) -> Iterator[Block]:
    tests = comparison.tukey
    # A chart of hundreds of pairs fits no page. Each part keeps its table.
    for start in range(0, len(tests), _MAX_DRAWN):
        part = tests[start : start + _MAX_DRAWN]
        suffix = ""
        if len(tests) > _MAX_DRAWN:
            suffix = f", pairs {start + 1} to {start + len(part)}"
        numbers = table(
            f"Tukey-Kramer tests{suffix}",
            part,
            "a b diff low high p_adjusted",
            note="All pairs, assuming equal variances.",
            is_folded=True,
        )
        picture = interval_chart(part, _cell_titles(comparison, names), unit)
        note = "The intervals hold together at 95%. A filled mark passes the test. Cells are numbered as above."
        yield Chart(f"Tukey-Kramer intervals{suffix}", picture, numbers, note)


def _differences(comparison: Comparison, unit: str, names: Names) -> Iterator[Block]:
    """Yield the planned tests' intervals, since the cells' own say nothing of a difference within people."""
    tests = comparison.contrasts
    if not 0 < len(tests) <= _MAX_DRAWN:
        return
    joint = tests.assign(low=tests["low_adjusted"], high=tests["high_adjusted"])
    numbers = table("Joint intervals of the planned tests", joint, "a b diff low high p_adjusted", is_folded=True)
    note = "The intervals hold together at 95%, by Bonferroni’s method. A filled mark passes its test."
    yield Chart(
        "Differences between cells", interval_chart(joint, _cell_titles(comparison, names), unit), numbers, note
    )


def section(results: Results) -> Section:
    """Return the score in each cell, the planned tests, and the intervals of the differences."""
    success = results.success
    words = words_for(success.outcome)
    if success.scored.empty:
        return Section(words.title)
    if results.is_tiny:
        return Section(words.title, [_scores(results), _planned_tests(results)])
    intervals = _differences if success.comparison.within else _tukey
    return Section(
        words.title,
        [_scores(results), _planned_tests(results), *intervals(success.comparison, words.unit, results.names)],
    )
