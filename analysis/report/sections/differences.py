"""Every difference that passed its planned test, and what could not be told apart."""

from collections.abc import Iterator

import pandas as pd

from analysis.outcomes import COMPLETION, Outcome
from analysis.report.blocks import Block, Points, Section, Text
from analysis.report.naming import treatment_words
from analysis.report.outcome_words import OutcomeWords, words_for
from analysis.report.rounding import number_text
from analysis.report.sections.success import tests_title
from analysis.report.verdict import measured
from analysis.results import Results, differences
from analysis.results.contrasts import Contrast
from analysis.words import counted, joined, noun

_MAX_LISTED = 4
_MAX_IN_SHORT = 7
_HUGE_EFFECT = 5  # standard deviations


def _first(points: list[str], most: int, thing: str, results: Results) -> list[str]:
    """Return the first `most` of `points`, and then a sentence that counts the rest, each of which is a `thing`."""
    if len(points) <= most:
        return points
    tests = tests_title(results.success.comparison).replace("Planned", "planned")
    return [*points[:most], f"The table of {tests} has {counted(len(points) - most, f'more {thing}')}."]


def _difference(contrast: Contrast, results: Results) -> str:
    sentence = measured(contrast, results)
    if contrast.is_paired:
        sentence += (
            f" The same {contrast.people:,} people tried both, and the difference allows for order and questions."
        )
    return sentence


def _in_short(advantage: differences.Advantage, shown_at: list[str], results: Results) -> str:
    """Return one sentence on two sites or two treatments, which says where a test separates them."""
    levels = results.data.levels
    names = results.names
    if advantage.is_between_sites:
        claim = f"People did better on {names.site(advantage.better)} than on {names.site(advantage.worse)}"
        if len(levels["treatment"]) == 1:
            return f"{claim}."
        if len(shown_at) == len(levels["treatment"]):
            return f"{claim} in every treatment."
        return f"{claim}, {joined(names.treatment(name).phrase for name in shown_at)}."
    where = joined(map(names.site, shown_at))
    if len(shown_at) == len(levels["site"]) > 1:
        where = "every site"
    better, worse = (names.treatment(name).phrase for name in (advantage.better, advantage.worse))
    return f"On {where}, people did better {better} than {worse}."


def _differences(results: Results) -> Iterator[Block]:
    points = [_difference(contrast, results) for contrast in differences.differences(results)]
    if not points:
        return
    if len(points) <= _MAX_LISTED:
        yield Points("What differed", points)
    else:
        advantages = differences.advantages(results)
        summary = [_in_short(advantage, shown_at, results) for advantage, shown_at in advantages.items()]
        yield Points("What differed", _first(summary, _MAX_IN_SHORT, "such difference", results))
        yield Points("By how much", _first(points, _MAX_LISTED, "pair", results))


def _undecided_pairs(undecided: list[Contrast], tests: int) -> str:
    pairs = [f"{contrast.a} and {contrast.b}" for contrast in undecided]
    if len(pairs) == 1:
        return f"The cells {pairs[0]} could not be told apart"
    named = pairs[:_MAX_LISTED]
    if len(pairs) > _MAX_LISTED:
        named.append(f"and {len(pairs) - _MAX_LISTED} more")
    return f"{len(pairs)} of {tests} pairs could not be told apart: {'; '.join(named)}"


def _power(visible: differences.VisibleEffect, outcome: Outcome) -> str:
    opening = f"With about {visible.per_cell} people in a cell, the study"
    if visible.is_paired:
        opening = f"With about {visible.per_cell} people who each tried both cells of a pair, the study"
    if visible.in_sds > _HUGE_EFFECT or (outcome == COMPLETION and visible.in_scores > 1):
        return f"{opening} was too small to find any but a huge difference."
    return (
        f"{opening} had an 80% chance of finding a difference of {words_for(outcome).size(visible.in_scores)} "
        f"({number_text(visible.in_sds, '.1f')} standard deviations). It was too small to find lesser ones reliably."
    )


def _undecided(results: Results) -> Iterator[Block]:
    contrasts = results.success.contrasts
    undecided = [contrast for contrast in contrasts if not contrast.is_significant]
    if not undecided:
        return
    outcome = results.success.outcome
    widest = max(max(abs(contrast.low), abs(contrast.high)) for contrast in undecided)
    not_equal = (
        f"{_undecided_pairs(undecided, len(contrasts))}. This does not show that they are equal: at 95%, the data "
        f"allows a difference of up to {words_for(outcome).size(widest, round_up=True)}."
    )
    kinds = {contrast.is_paired for contrast in undecided}
    powers = [
        _power(visible, outcome) for visible in differences.visible_effects(results) if visible.is_paired in kinds
    ]
    yield Points("What could not be told apart", [not_equal, *powers])


def _only_cell(cell: pd.Series, words: OutcomeWords) -> str:
    opening = f"In {cell['cell']}, the mean was {words.score(cell['mean'])} {words.after_score}"
    if pd.isna(cell["low"]):
        return f"{opening}."
    return f"{opening} (95% interval {words.score(cell['low'])} to {words.score(cell['high'])})."


def _opening(results: Results) -> Text:
    plan = results.data.plan
    names = results.names
    sites = joined(f"{names.site(name)} ({name} in the data)" for name in plan.sites)
    treatments = joined(
        f"“{names.treatment(name).heading}” ({name}: {treatment_words(arm)})" for name, arm in plan.treatments.items()
    )
    arms = "" if plan.has_only_trees else f", in the {noun(len(plan.treatments), 'treatment')} {treatments}"
    each = f" Each person tried every {joined(plan.within)}." if plan.within else ""
    return Text(
        f"This report analyses {counted(len(results.data.analysed), 'participant')} on {sites}{arms}.{each} "
        f"Success is measured in {words_for(results.success.outcome).measure}."
    )


def section(results: Results) -> Section:
    """Return what differed and by how much, and what the study was too small to see."""
    comparison = results.success.comparison
    blocks: list[Block] = [_opening(results)]
    filled = comparison.cells[comparison.cells["n"] > 0]
    if len(filled) == 1:
        blocks.append(Text(_only_cell(filled.iloc[0], words_for(results.success.outcome))))
    blocks += _differences(results)
    blocks += _undecided(results)
    if comparison.notes:
        blocks.append(Points("What could not be computed", comparison.notes))
    return Section("Differences", blocks)
