"""What a reader must know before trusting the verdict."""

from collections.abc import Iterator

from analysis.report.sections.departures import listed
from analysis.results import Results
from analysis.results.contrasts import Contrast
from analysis.results.departures import departures
from analysis.results.findings import leaked_questions
from analysis.results.participants import DropOutTest, drop_out_test
from analysis.words import counted, joined, p_equals, percent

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


def _pairs(contrasts: list[Contrast]) -> str:
    return joined((f"{contrast.a} against {contrast.b}" for contrast in contrasts), most=_MAX_LISTED)


def cautions(results: Results) -> Iterator[str]:
    """Yield a sentence or two on each thing that may have bent the result."""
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
