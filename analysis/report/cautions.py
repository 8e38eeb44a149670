"""What a reader must know before trusting the verdict."""

from collections.abc import Iterator, Sequence
from math import isclose

from analysis.report.outcome_words import words_for
from analysis.report.sections.departures import listed
from analysis.report.verdict import where
from analysis.results import Results
from analysis.results.contrasts import Contrast, Untested
from analysis.results.departures import departures
from analysis.results.findings import leaked_questions
from analysis.results.participants import DropOutTest, drop_out_test
from analysis.words import capitalised, counted, joined, p_equals, percent

_MAX_LISTED = 4


def drop_out_words(test: DropOutTest) -> str:
    """Return the sentences that say whether drop-out differed between the cells, and what follows from that."""
    p = p_equals(test.p)
    spread = " to ".join(f"{percent(row['share'])} in {row['cell']}" for row in (test.lowest, test.highest))
    if not test.differs:
        return f"Drop-out ran from {spread}, which chance could explain (Fisher’s exact test, {p})."
    return (
        f"Drop-out differed between the cells, from {spread} (Fisher’s exact test, {p}). If those who struggled "
        "left, a cell that lost more people looks better than it is."
    )


def _pairs(contrasts: Sequence[Contrast | Untested]) -> str:
    return joined((f"{contrast.a} against {contrast.b}" for contrast in contrasts), most=_MAX_LISTED)


def _untested(results: Results) -> Iterator[str]:
    """Yield the pairs on which the verdict is silent, and the widest gap that lacks only the spread for a test."""
    success = results.success
    if success.contrasts and success.untested:
        planned = len(success.contrasts) + len(success.untested)
        yield (
            f"{len(success.untested):,} of {planned:,} planned comparisons could not be tested: "
            f"{_pairs(success.untested)}."
        )

    means = success.means
    constant = [pair for pair in success.untested if pair.lacks_spread]
    gaps = {pair: abs(means[pair.a] - means[pair.b]) for pair in constant if not isclose(means[pair.a], means[pair.b])}
    if gaps:
        widest = max(gaps, key=gaps.__getitem__)
        words = words_for(success.outcome)
        yield (
            f"{capitalised(where(results.names, widest.a))} everyone scored {words.score(means[widest.a])} "
            f"{words.after_score}, and {where(results.names, widest.b)} everyone scored "
            f"{words.score(means[widest.b])}. A t-test needs some spread, so the verdict leaves that gap out."
        )


def cautions(results: Results) -> Iterator[str]:
    """Yield a sentence or two on each thing that may have bent the result."""
    if untested := " ".join(_untested(results)):
        yield untested

    drop_out = drop_out_test(results.data)
    if drop_out and drop_out.differs:
        yield drop_out_words(drop_out)
    guessers = results.success.without_guessers
    if guessers.changed:
        yield (
            f"The result depends on the answers of {counted(len(guessers.people), 'participant')} flagged for "
            f"guessing. Without them, the verdict changes for {_pairs(guessers.changed)}."
        )
    excluded = results.success.without_exclusions
    if excluded.changed:
        yield (
            f"The result depends on the declared rules, which exclude {counted(len(excluded.people), 'participant')}. "
            f"Without the exclusions, the verdict changes for {_pairs(excluded.changed)}."
        )
    found = departures(results)
    if found and (count := len(list(listed(found)))):
        yield f"The report lists {counted(count, 'departure')} from the analysis plan."
    if faults := int(results.attempts["fault"].sum()):
        yield (
            f"A site or navlab had a fault during {counted(faults, 'attempt')}, which may have slowed people down. "
            "The full report lists them under Participants."
        )
    if leaked := leaked_questions(results.data.plan):
        yield (
            f"The added links were learnt from {counted(len(leaked), 'scored question')}, and point at those "
            "answers. The score counts them, and so overstates the effect."
        )
