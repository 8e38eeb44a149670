"""Who took part, who dropped out, and what they said before the questions."""

from collections.abc import Iterator

import pandas as pd

from analysis.dataset import Dataset
from analysis.plan import Plan
from analysis.report.blocks import Block, Column, Section, Text, table
from analysis.report.cautions import drop_out_words
from analysis.report.naming import participant_words
from analysis.report.rounding import number_text
from analysis.report.sections.questionnaire import item_tables
from analysis.results import Results, participants
from analysis.words import counted, joined

_DROP_OUT_COLUMNS = {
    "people": Column("Completed or dropped out", ",.0f"),
    "dropped": Column("Dropped out", ",.0f"),
    "share": Column("Share", ".0%"),
}


def _dates(sample: pd.DataFrame) -> str:
    """Return the end of a sentence that says when `sample` took part. It is empty if that is not known."""
    days = sorted({*sample["started_at"].str[:10]} - {""})
    if not days:
        return ""
    if len(days) == 1:
        return f" on {days[0]}"
    return f" between {days[0]} and {days[-1]}"


def _where(sample: pd.DataFrame) -> str:
    in_lab = sample[sample["device"] == ""]
    sessions = counted(in_lab["session"].nunique(), "lab session")
    if in_lab.empty:
        return "by a link, on their own devices"
    if len(in_lab) == len(sample):
        return f"in {sessions}"
    return f"by a link ({len(sample) - len(in_lab):,}) or in {sessions} ({len(in_lab):,})"


def _description(data: Dataset) -> str:
    sample = data.analysed
    text = f"{participant_words(len(sample), data.plan)} took part {_where(sample)}{_dates(sample)}."
    if not data.plan.has_only_sorts:
        text += (
            f" The median participant spent {number_text(sample['minutes'].median(), '.1f')} minutes on the scored "
            f"questions and got {sample['correct'].median():g} right."
        )
    strata = sample.loc[sample["stratum"] != "", "stratum"].value_counts()
    if strata.empty:
        return text
    said = joined(f"{name} ({people})" for name, people in strata.items())
    if data.plan.links and data.plan.links.stratify_by_device:
        return f"{text} Their strata were: {said}."
    return f"{text} Asked “{data.plan.strata}”, they said: {said}."


def _first_stage(plan: Plan) -> str:
    if plan.links is None:
        return "codes"
    return "codes and arrivals" if plan.codes_issued else "arrivals"


def _drop_out(data: Dataset) -> Iterator[Block]:
    yield table("Drop-out in each cell", participants.drop_out(data))
    if test := participants.drop_out_test(data):
        note = "To drop out is to abandon the study, to withdraw, or to fall silent."
        if data.plan.within:
            note += " It counts in the last cell that someone began."
        yield table("The share who dropped out", participants.drop_out_shares(data), None, _DROP_OUT_COLUMNS, note)
        yield Text(drop_out_words(test), "warning" if test.differs else "")


def section(results: Results) -> Section:
    """Return a description of the sample, its drop-out, the faults that hit it and its opening replies."""
    data = results.data
    blocks: list[Block] = []
    if not data.analysed.empty:
        blocks.append(Text(_description(data)))
    blocks.append(table(f"From {_first_stage(data.plan)} to participants analysed", participants.flow(data)))
    blocks += _drop_out(data)
    with_reason = data.participants[data.participants["reason"] != ""]
    if not with_reason.empty:
        blocks.append(table("Excluded or ended early", with_reason, "participant site treatment status reason"))
    hit = results.attempts[results.attempts["fault"]]
    if not hit.empty:
        names = "participant site treatment question outcome seconds"
        note = "A page failed or came late, or navlab itself stopped, during these attempts. They stay in the analysis."
        blocks.append(table("Attempts hit by a fault", hit, names, note=note))
    elif not data.analysed.empty:
        blocks.append(Text("No attempt was hit by a fault."))
    blocks += item_tables(data, "before")
    return Section("Participants", blocks)
