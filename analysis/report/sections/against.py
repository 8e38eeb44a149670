"""What changed since an earlier run of the study."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from analysis.dataset import Dataset
from analysis.plan import Plan
from analysis.report.blocks import Block, Chart, Column, Points, Section, Text, or_else, table
from analysis.report.charts import change_chart
from analysis.report.naming import correction_note
from analysis.report.outcome_words import words_for
from analysis.results import Results, against
from analysis.results.against import Runs
from analysis.stats.distributions import ALPHA
from analysis.words import counted, joined, percent

TITLE = "Since the earlier run"
_NAMES = "cell n_then then n_now now diff low high p p_adjusted"
_MAX_DRAWN = 60
# What to say if one of the plan's settings differs. An older export has None for those that it lacks.
_SETTINGS = {
    "language": "The language changed, and with it the reading of typed numbers.",
    "instructions": "The instructions changed.",
    "asks_ease": "Only one run asked how easy each question was.",
    "search_engines": "The search engines that people were offered changed.",
    "fee_per_correct": "The fee for a correct answer changed.",
    "exclude": "The rules for leaving people out changed, and each run keeps its own.",
}


def _columns(value: str, change: str, change_title: str = "Change") -> dict[str, Column]:
    return {
        "n_then": Column("n then", ",.0f"),
        "then": Column("Then", value),
        "n_now": Column("n now", ",.0f"),
        "now": Column("Now", value),
        "diff": Column(change_title, change),
        "low": Column("95% low", change),
        "high": Column("95% high", change),
    }


def _marked(title: str, both: Runs) -> str:
    """The report's own mark says nothing of the earlier run's data."""
    cohort = both.then.plan.cohort
    return title if cohort == "real" else f"{title} (then: {cohort} data)"


def _rules(plan: Plan, treatment: str) -> dict[str, Any] | None:
    """A pilot may have met a treatment that the design no longer has."""
    return plan.treatments[treatment].rules if treatment in plan.treatments else None


def _link_texts(plan: Plan, treatment: str) -> list[str]:
    return plan.treatments[treatment].link_texts if treatment in plan.treatments else []


def _changed_treatments(both: Runs) -> Iterator[str]:
    for cell, earlier in both.cells.items():
        texts_now = _link_texts(both.now.plan, cell.treatment)
        texts_then = _link_texts(both.then.plan, earlier.treatment)
        if _rules(both.now.plan, cell.treatment) != _rules(both.then.plan, earlier.treatment):
            yield f"The rules of the treatment {cell.treatment} changed."
        elif texts_now and texts_then and texts_now != texts_then:  # An older export lacks them.
            yield f"The words of the links that the treatment {cell.treatment} adds changed."


def _trees_against_websites(both: Runs) -> Iterator[Text]:
    trees_now = both.now.plan.trees
    trees_then = both.then.plan.trees
    for site, earlier in both.sites.items():
        if (site in trees_now) != (earlier in trees_then):
            kinds = "a tree now, but was a website" if site in trees_now else "a website now, but was a tree"
            yield Text(
                f"The site {site} is {kinds}. A tree has no pages to read and no search, so completion and time would "
                "differ even if the menus were the same.",
                "warning",
            )


def _setting(data: Dataset) -> str:
    is_in_lab = data.analysed["device"] == ""
    if is_in_lab.all():
        return "in a lab"
    return "in a lab or by a link" if is_in_lab.any() else "by a link"


def _is_frozen(plan: Plan, site: str) -> bool:
    return site in plan.sites and plan.sites[site].is_frozen


def _changed_procedure(both: Runs) -> Iterator[str]:
    now = both.now.plan
    then = both.then.plan
    if then.time_limit != now.time_limit:
        yield f"The time limit was {then.time_limit / 60:g} minutes, and is {now.time_limit / 60:g}."
    if _setting(both.now) != _setting(both.then):
        yield f"People took part {_setting(both.then)} then, and {_setting(both.now)} now."
    if set(now.within) != set(then.within):
        yield "The factors that vary within a participant changed, and so did the questions on which a score rests."
    if both.is_reordered:
        yield "The order of the questions changed."
    for name, sentence in _SETTINGS.items():
        values = (getattr(now, name), getattr(then, name))
        if None not in values and values[0] != values[1]:
            yield sentence
    for site, earlier in both.sites.items():
        if _is_frozen(now, site) != _is_frozen(then, earlier):
            yield f"The site {site} was frozen in only one run, so its pages may have loaded at another speed."


def differences(both: Runs) -> list[str]:
    """Return a sentence for each way in which the runs' tasks, grading or procedure differ."""
    found = [f"The {joined(change.aspects)} of {change.question} changed." for change in both.changes]
    found += [*_changed_treatments(both), *_changed_procedure(both)]
    if both.unmatched:
        found.append(f"Only one run asked {joined(both.unmatched)}, so there is nothing to compare there.")
    return list(dict.fromkeys(found))


def _context(both: Runs) -> Iterator[Block]:
    then = both.then.plan
    yield Text(
        f"“Then” is {then.name}, with {counted(len(both.then.analysed), f'{then.cohort} participant')}. The runs share "
        f"{counted(len(both.questions), 'question')}. People were not assigned to a run by chance, so a change may "
        "come from who took part as well as from the site."
    )
    if then.cohort != both.now.plan.cohort:
        yield Text(f"This run’s data is {both.now.plan.cohort}, but the earlier run’s is {then.cohort}.", "warning")
    yield from _trees_against_websites(both)
    if both.shared_people:
        people = counted(len(both.shared_people), "participant")
        yield Text(f"Both sets of data hold the same {people}. In this section, they count for the earlier run alone.")
    if caveats := differences(both):
        yield Points("How the runs differ", caveats)


def _what_changed(completion: pd.DataFrame, times: pd.DataFrame) -> Points:
    points = []
    for row in completion[completion["p_adjusted"] < ALPHA].itertuples():
        verb = "rose" if row.diff > 0 else "fell"
        points.append(
            f"In {row.cell}, correct answers to {row.question} {verb} from {percent(row.then)} to {percent(row.now)}."
        )
    for row in times[times["p_adjusted"] < ALPHA].itertuples():
        verb = "rose" if row.now > row.then else "fell"
        points.append(
            f"In {row.cell}, the time of a correct answer to {row.question} {verb} from {row.then:,.1f} to "
            f"{row.now:,.1f} seconds."
        )
    none = "No question’s change passed its test. That does not show that nothing changed: read the intervals."
    return Points("What changed", points or [none])


def _completion(rows: pd.DataFrame, both: Runs, adjusted: str) -> Block:
    title = _marked("Completion of each question, then and now", both)
    note = (
        f"Of those who were asked it. Agresti and Caffo’s interval of the change, and Fisher’s exact test. {adjusted}"
    )
    numbers = table(title, rows, f"question {_NAMES}", _columns(".0%", ".0%"), note)
    if not 0 < len(rows) <= _MAX_DRAWN:
        return or_else(numbers, "No question was asked in the same cell in both runs.")
    return Chart(
        title, change_chart(rows), numbers, "A ring is then, and a filled mark now. A bold line passes its test."
    )


def section(results: Results) -> Section:
    """Return the outcome and each question's completion and time, beside those of the earlier run if there is one."""
    if results.earlier is None:
        return Section(TITLE)
    both = against.runs(results.data, results.earlier)
    adjusted = correction_note(results.data.plan)
    completion = against.completion_changes(both)
    times = against.time_changes(both)
    times = times.assign(**{name: np.exp(times[name].astype(float)) for name in ("then", "now", "diff", "low", "high")})
    time_table = table(
        _marked("Seconds for a correct answer, then and now", both),
        times,
        f"question {_NAMES}",
        _columns(".1f", ".2f", "Now ÷ then"),
        f"Geometric means, and Welch’s test of log seconds. Giving up sooner is never counted as faster. {adjusted}",
    )
    overall = table(
        _marked(f"{words_for(results.success.outcome).name.capitalize()}, then and now", both),
        against.outcome_changes(both),
        _NAMES,
        _columns(".3f", ".3f"),
        f"On the shared questions, scored by this run’s rules, with Welch’s test. {adjusted}",
    )
    blocks = [
        *_context(both),
        _what_changed(completion, times),
        overall,
        _completion(completion, both, adjusted),
        or_else(time_table, "No question was answered correctly in both runs, so no times can be compared."),
    ]
    return Section(TITLE, blocks)
