"""The study's card sorts: the groups that people made, and whether enough of them sorted."""

from statistics import median

from analysis.plan import Plan
from analysis.report.blocks import Block, Section, Text
from analysis.results import Results
from analysis.results.sorts import StudySort, study_sorts
from analysis.words import counted, duration

_REASONS = {"skipped": "skipped it", "timed_out": "ran out of time with cards still to sort"}
_METHOD = (
    "The similarity of two cards was the share of finished sorts that had them in one group, and groups were formed "
    "by average linkage. Overlapping communities followed Greene, O’Callaghan and Cunningham (2012), with Leiden in "
    "place of OSLOM. Agreement between random halves of the participants was measured by the adjusted Rand index."
)


def _blocks(found: StudySort) -> list[Block]:
    assert found.question.sort is not None
    text = next(iter(found.question.texts.values()))
    blocks: list[Block] = [Text(text, "quote")]
    for outcome, people in found.left_out.items():
        blocks.append(Text(f"Left out: {counted(people, 'participant')} who {_REASONS[outcome]}.", "note"))
    if not found.sort.participants:
        return [*blocks, Text("Nobody has finished this sort yet.", "note")]
    # Imported here, since only a sort needs the libraries that find groups.
    from analysis.report import sort_blocks
    from analysis.sorts.summary import SortSummary

    summary = SortSummary(found.sort)
    method = (
        f"The sort was {found.question.sort.style}, with the cards in a random order for each participant. It took "
        f"a median of {duration(median(found.seconds))}."
    )
    return [*blocks, Text(method), *sort_blocks.findings(summary), *sort_blocks.details(summary)]


def section(results: Results) -> Section:
    """Return the results of each sort. Participants of all cells are pooled, since a sort is the same in each."""
    sorts = study_sorts(results.data)
    if len(sorts) == 1:
        return Section("Card sort", _blocks(sorts[0]))
    return Section("Card sorts", [Section(f"The sort {found.question.id}", _blocks(found)) for found in sorts])


def methods(plan: Plan) -> list[str]:
    """Return the sentences on the sorts for a paper's methods. A study without sorts has none."""
    sentences = []
    for question in plan.sorts:
        assert question.sort is not None
        cards = counted(len(question.sort.cards), "card")
        sentences.append(f"Participants did a card sort of {cards} ({question.sort.style}), each in a random order.")
    return [*sentences, _METHOD] if sentences else []
