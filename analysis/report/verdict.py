"""A study's verdict in a sentence. Every claim of a difference rests on the planned tests, and on nothing else."""

import re

from analysis.cell import Cell
from analysis.names import Names
from analysis.plan import Plan
from analysis.report.outcome_words import words_for
from analysis.results import Results
from analysis.results.contrasts import Contrast
from analysis.results.findings import Headline, follow_up_split, headline, tallies
from analysis.words import capitalised, counted, joined, p_equals, percent

_MAX_NAMED = 4
_COMMON_OPENING = re.compile(
    r"^(?:People (?:did|scored|found)|This study|There is|No test|On)\b"
)  # and not a site's name


def where(names: Names, cell: Cell) -> str:
    """Return the phrase that places a result in `cell`, such as "on Arden with the whole web"."""
    phrase = names.treatment(cell.treatment).phrase
    if list(names.treatments) == [cell.treatment]:
        return f"on {names.site(cell.site)}"
    if list(names.sites) == [cell.site]:
        return phrase
    return f"on {names.site(cell.site)}, {phrase}"


def measured(contrast: Contrast, results: Results) -> str:
    """Return a sentence with the two cells' scores, their difference with its interval, and the test."""
    names = results.names
    numbers = words_for(results.success.outcome).advantage(contrast, f"adjusted {p_equals(contrast.p_adjusted)}")
    return f"{names.cell(contrast.better)} against {names.cell(contrast.worse)}: {numbers}."


def _between_sites(found: Headline, results: Results) -> str:
    names = results.names
    levels = results.data.levels
    worse = names.site(found.worse)
    if len(found.better) == 1:
        claim = f"People did better on {names.site(found.better[0])} than on {worse}"
    else:
        others = joined(map(names.site, found.better), most=_MAX_NAMED)
        claim = f"People did worse on {worse} than on {others}"
        if len(found.better) == len(levels["site"]) - 1:
            claim = f"{worse} did worst: people did better on {others}"
    if len(levels["treatment"]) == 1:
        return claim
    if len(found.at) == len(levels["treatment"]):
        return f"{claim}, in every treatment"
    return f"{claim}, {joined((names.treatment(name).phrase for name in found.at), most=_MAX_NAMED)}"


def _between_treatments(found: Headline, results: Results) -> str:
    names = results.names
    better = joined((names.treatment(name).phrase for name in found.better), most=_MAX_NAMED)
    claim = f"people did better {better} than {names.treatment(found.worse).phrase}"
    if len(results.data.levels["site"]) == 1:
        return capitalised(claim)
    return f"On {joined(map(names.site, found.at), most=_MAX_NAMED)}, {claim}"


def _undecided(contrasts: list[Contrast], results: Results) -> str:
    names = results.names
    if len(contrasts) > 1:
        levels = results.data.levels
        compared = " or ".join(f"{factor}s" for factor in ("site", "treatment") if len(levels[factor]) > 1)
        if results.success.untested:
            return f"No test told the {compared} apart, but not every pair could be tested"
        return f"This study cannot tell the {compared} apart: every difference between them could be chance"
    (contrast,) = contrasts
    allowing = " once order and questions are allowed for" if contrast.is_adjusted else ""
    if contrast.is_tie:
        return f"People scored the same {where(names, contrast.a)} as {where(names, contrast.b)}{allowing}"
    return (
        f"People scored better {where(names, contrast.better)} than {where(names, contrast.worse)}{allowing}, but the "
        "difference could be chance"
    )


def _untested(results: Results) -> str:
    scored = [question.id for question in results.data.plan.questions if question.scored]
    by_cell = tallies(results, scored)
    if not by_cell:
        return "There is no data yet, so nothing can be tested"
    right = sum(tally.right for tally in by_cell.values())
    asked = sum(tally.of for tally in by_cell.values())
    found = f"People found the answer in {right:,} of {counted(asked, 'try', 'tries')} ({percent(right / asked)})"
    levels = results.data.levels
    if len(levels["site"]) == len(levels["treatment"]) == 1:
        return f"{found} on {results.names.site(levels['site'][0])}"
    if any(pair.lacks_spread for pair in results.success.untested):
        return f"{found}, and there is too little spread in the scores to test any difference"
    return f"{found}, and there is too little data to test any difference"


def _scope(plan: Plan) -> str:
    """Return the questions on which a follow-up's tests rest, if those are all of one sort."""
    split = follow_up_split(plan)
    scored = {question.id for question in plan.questions if question.scored}
    if split and scored <= set(split.held_out):
        return "On the held-out questions"
    if split and scored <= set(split.made_for):
        return "On the questions that the changes were made for"
    return ""


def verdict(results: Results) -> str:
    """Return the one sentence that sums up the study."""
    if found := headline(results):
        words = _between_sites if found.is_between_sites else _between_treatments
        claim = words(found, results)
    elif contrasts := results.success.contrasts:
        claim = _undecided(contrasts, results)
    else:
        claim = _untested(results)
    if scope := _scope(results.data.plan):
        return f"{scope}, {_COMMON_OPENING.sub(lambda opening: opening[0].lower(), claim)}."
    return f"{claim}."


def _allowance(contrast: Contrast) -> str:
    if not contrast.is_adjusted:
        return ""
    return " The test allows for order and questions, so its difference is not quite that of these means."


def grounds(results: Results) -> str:
    """Return the figures behind the verdict, or "" if it rests on no test."""
    contrasts = results.success.contrasts
    words = words_for(results.success.outcome)
    if found := headline(results):
        largest = measured(found.contrasts[0], results) + _allowance(found.contrasts[0])
        if len(contrasts) == 1:
            return largest
        passed = len(results.success.significant)
        return f"{largest} Of {len(contrasts):,} planned comparisons, {passed:,} found a difference."
    if not contrasts:
        return ""
    widest = max(contrasts, key=lambda contrast: abs(contrast.diff))
    names = results.names
    better, worse = (words.score(widest.means[cell]) for cell in (widest.better, widest.worse))
    opening = ""
    if len(contrasts) > 1:
        opening = "The widest gap that could be tested was " if results.success.untested else "The widest gap was "
    limit = max(max(abs(contrast.low), abs(contrast.high)) for contrast in contrasts)
    return (
        f"{opening}{names.cell(widest.better)} against {names.cell(widest.worse)}: {better} against {worse} "
        f"{words.after_score} (adjusted {p_equals(widest.p_adjusted)}). That does not show that they are equal: the "
        f"data allows a difference of up to {words.size(limit, round_up=True)}.{_allowance(widest)}"
    )
