"""A study beside an earlier run of it, question by question."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.cell import Cell
from analysis.columns import BLOCK, FACTORS, TIMED
from analysis.dataset import Dataset
from analysis.outcomes import OUTCOMES
from analysis.plan import QuestionPlan
from analysis.scores import SHORTEST_SECONDS, with_outcomes
from analysis.stats.cells import summarise
from analysis.stats.pairs import adjust, welch
from analysis.stats.shares import difference_interval, fisher_p
from crawler.errors import UserError

_COMPLETION = ["question", "cell", "n_then", "then", "n_now", "now", "diff", "low", "high", "p"]
_MEANS = ["cell", "n_then", "then", "n_now", "now", "diff", "low", "high", "p"]


class Change(NamedTuple):
    """That a question differs between the runs in its `aspects`, such as its wording or its tolerance."""

    question: str
    aspects: list[str]


@dataclass(frozen=True, eq=False)
class Runs:
    """Two runs, with what they share. Each `diff` in their tables is now less then."""

    now: Dataset
    then: Dataset
    cells: dict[Cell, Cell]  # each cell of this run that the earlier one had, with what it was called there
    questions: list[str]
    shared_people: set[str]  # They are in both sets of data, and count for the earlier run only.

    @property
    def sites(self) -> dict[str, str]:
        """Each site of this run that the earlier one had, with what it was called there."""
        return {cell.site: earlier.site for cell, earlier in self.cells.items()}

    @property
    def unmatched(self) -> list[str]:
        """The ids of the questions that only one run asked."""
        ids = [*_asked(self.now), *_asked(self.then)]
        return [question for question in ids if question not in self.questions]

    @property
    def changes(self) -> list[Change]:
        """The shared questions that were not put in the same way."""
        now = _asked(self.now)
        then = _asked(self.then)
        found = [Change(id, list(self._differences(now[id], then[id]))) for id in self.questions]
        return [change for change in found if change.aspects]

    @property
    def is_reordered(self) -> bool:
        """Whether the shared questions are ordered by another rule, or are listed in another order."""
        earlier_order = [id for id in _asked(self.then) if id in self.questions]
        return self.now.plan.order != self.then.plan.order or earlier_order != self.questions

    def _differences(self, now: QuestionPlan, then: QuestionPlan) -> Iterator[str]:
        """An older export lacks some parts of a question, and those are not compared."""
        sites = self.sites

        def is_changed(by_site_now: Mapping[str, object], by_site_then: Mapping[str, object]) -> bool:
            return any(by_site_now.get(site) != by_site_then.get(earlier) for site, earlier in sites.items())

        if is_changed(now.texts, then.texts):
            yield "wording"
        if now.kinds and then.kinds and is_changed(now.kinds, then.kinds):
            yield "kind"
        if is_changed(now.choices, then.choices):
            yield "choices"
        if now.correct and then.correct and _differ(now.correct, then.correct, sites):
            yield "correct answer"
        if now.tolerances and then.tolerances and is_changed(now.tolerances, then.tolerances):
            yield "tolerance"
        if _differ(now.pages, then.pages, sites):
            yield "answer pages"
        if now.scored != then.scored:
            yield "scoring"
        if now.time_limit != then.time_limit:
            yield "time limit"
        if is_changed(_starts(now), _starts(then)):
            yield "start"


def _starts(question: QuestionPlan) -> dict[str, str]:
    return question.starts or dict.fromkeys(question.texts, question.start)


def _differ(now: dict[str, list[str]], then: dict[str, list[str]], sites: dict[str, str]) -> bool:
    """Return whether a part of a question's key differs on any of the matched `sites`. Its order means nothing."""
    return any(set(now.get(site, ())) != set(then.get(earlier, ())) for site, earlier in sites.items())


def _asked(data: Dataset) -> dict[str, QuestionPlan]:
    """Return the questions that can be compared, by id. A card sort has no right answer."""
    return {question.id: question for question in data.plan.questions if not question.practice and not question.sort}


def _matched(now: list[str], then: list[str]) -> dict[str, str]:
    """Match levels by name. Where each run has only one, those are the same whatever they are called."""
    if len(now) == len(then) == 1:
        return {now[0]: then[0]}
    return {level: level for level in now if level in then}


def _shared_people(now: Dataset, then: Dataset) -> set[str]:
    """An earlier export of the same study holds people whom the study still has."""
    if (now.plan.name, now.plan.cohort) != (then.plan.name, then.plan.cohort):
        return set()
    key = ["participant", "started_at"]
    return set(now.analysed[key].merge(then.analysed[key])["participant"])


def runs(now: Dataset, then: Dataset) -> Runs:
    """Match the cells and the questions of two runs. Raises a UserError if there is nothing to compare."""
    for run in (now, then):
        if run.plan.has_only_sorts:
            raise UserError(f"{run.plan.name} has only card sorts, so it has no right answers to compare between runs.")
    sites, treatments = (_matched(now.levels[factor], then.levels[factor]) for factor in FACTORS)
    cells = {Cell(site, arm): Cell(sites[site], treatments[arm]) for arm in treatments for site in sites}
    questions = [id for id in _asked(now) if id in _asked(then)]
    shared = _shared_people(now, then)
    earlier = f"The earlier run, {then.plan.name},"
    if not questions:
        raise UserError(f"{earlier} has no question with the id of one in {now.plan.name}.")
    if not cells:
        raise UserError(f"{earlier} has no site and treatment with the names of those in {now.plan.name}.")
    if then.analysed.empty:
        raise UserError(f"{earlier} has no {then.plan.cohort} participants to compare with.")
    if shared and len(shared) == len(now.analysed):
        raise UserError(f"{earlier} has the same participants as this one.")
    return Runs(now, then, cells, questions, shared)


def _in_cell(rows: pd.DataFrame, cell: Cell) -> pd.DataFrame:
    return rows[(rows["site"] == cell.site) & (rows["treatment"] == cell.treatment)]


def _blocks(both: Runs) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the analysed blocks of this run, and of the earlier one."""
    now = both.now.analysed_blocks
    return now[~now["participant"].isin(both.shared_people)], both.then.analysed_blocks


class _Attempts(NamedTuple):
    """One question's trials in one cell, in each run."""

    question: str
    cell: str
    now: pd.DataFrame
    then: pd.DataFrame


def _attempts(both: Runs) -> Iterator[_Attempts]:
    blocks_now, blocks_then = _blocks(both)
    now = both.now.trials[both.now.trials["outcome"].isin(TIMED)].merge(blocks_now[BLOCK], on=BLOCK)
    then = both.then.trials[both.then.trials["outcome"].isin(TIMED)].merge(blocks_then[BLOCK], on=BLOCK)
    for question in both.questions:
        own_now = now[now["question"] == question]
        own_then = then[then["question"] == question]
        for cell, earlier in both.cells.items():
            yield _Attempts(question, str(cell), _in_cell(own_now, cell), _in_cell(own_then, earlier))


def _family(rows: list[dict], columns: list[str], both: Runs) -> pd.DataFrame:
    tests = pd.DataFrame(rows, columns=columns).astype({"p": float})
    return tests.assign(p_adjusted=adjust(tests["p"].dropna(), both.now.plan.correction))


def completion_changes(both: Runs) -> pd.DataFrame:
    """Return each question's share of correct answers in each cell, then and now, with Fisher's exact test."""
    rows = []
    for found in _attempts(both):
        if found.now.empty or found.then.empty:
            continue
        right_now = int((found.now["outcome"] == "correct").sum())
        right_then = int((found.then["outcome"] == "correct").sum())
        counts = (right_now, len(found.now), right_then, len(found.then))
        now = right_now / len(found.now)
        then = right_then / len(found.then)
        row = {"question": found.question, "cell": found.cell, "n_then": len(found.then), "n_now": len(found.now)}
        test = {"then": then, "now": now, "diff": now - then, "p": fisher_p(*counts)}
        rows.append(row | test | difference_interval(*counts)._asdict())
    return _family(rows, _COMPLETION, both)


def _mean_change(now: pd.Series, then: pd.Series) -> dict[str, float]:
    """Return the sizes and means of two runs' values, and Welch's test if it can be computed."""
    values = pd.concat({"then": then, "now": now}, names=["run"]).rename("value").reset_index("run").dropna()
    cells = summarise(values, "value", {"run": ["then", "now"]})
    earlier, later = cells.itertuples()
    row = {"n_then": earlier.n, "then": earlier.mean, "n_now": later.n, "now": later.mean}
    tests = welch(cells)[["low", "high", "p"]].to_dict("records")
    return row | {"diff": later.mean - earlier.mean} | (tests[0] if tests else {})


def _log_seconds_if_correct(trials: pd.DataFrame) -> pd.Series:
    return np.log(trials.loc[trials["outcome"] == "correct", "seconds"].clip(lower=SHORTEST_SECONDS))


def time_changes(both: Runs) -> pd.DataFrame:
    """Return the mean log seconds of each question's correct answers in each cell, then and now, with Welch's test."""
    rows = []
    for found in _attempts(both):
        change = _mean_change(_log_seconds_if_correct(found.now), _log_seconds_if_correct(found.then))
        if change["n_now"] and change["n_then"]:
            rows.append({"question": found.question, "cell": found.cell} | change)
    return _family(rows, _COMPLETION, both)


def outcome_changes(both: Runs) -> pd.DataFrame:
    """Return this run's outcome in each cell, then and now, on the shared questions that this run scores.

    Both are scored by this run's rules and time limits.
    """
    plan = both.now.plan
    column = OUTCOMES[plan.outcome].column
    limits = {id: question.time_limit for id, question in _asked(both.now).items() if question.scored}

    def scored(blocks: pd.DataFrame, data: Dataset) -> pd.DataFrame:
        trials = data.trials[data.trials["question"].isin(limits.keys() & set(both.questions))]
        trials = trials.assign(scored=True, time_limit=trials["question"].map(limits).astype(float))
        return with_outcomes(blocks, trials, plan.skipped_time)

    now, then = map(scored, _blocks(both), (both.now, both.then))
    rows = []
    for cell, earlier in both.cells.items():
        rows.append({"cell": str(cell)} | _mean_change(_in_cell(now, cell)[column], _in_cell(then, earlier)[column]))
    return _family(rows, _MEANS, both)
