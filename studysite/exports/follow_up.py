"""The next study: one site as it is, against the same site with suggestions."""

import math
import random
from typing import Any, NamedTuple

import pandas as pd

from analysis.cell import Cell
from analysis.dataset import Dataset
from analysis.links import suggest
from analysis.links.walked import suggest_from_paths
from analysis.outcomes import OUTCOMES, TIME
from analysis.page_titles import Titles
from analysis.recommend.pages import RECOMMENDERS, related_pages
from analysis.results import analyse
from analysis.results.suggested_links import on_unaltered_site
from analysis.scores import with_outcomes
from analysis.stats.power import Layout, SamplePlan, sample_plan
from analysis.words import counted
from crawler.errors import UserError
from studysite.design.editing import Editor
from studysite.design.loading import parse
from studysite.design.schema import Design
from studysite.design.treatments import Change
from studysite.exports.tables import dataset
from studysite.studies.drafts import create_study
from studysite.studies.models import Study

METHODS = ("paths", "structure", *RECOMMENDERS)
WORTHWHILE_GAIN = 0.25
_USUAL_EFFECT = 0.5
_MAX_EFFECT = 100  # standard deviations


class FollowUp(NamedTuple):
    """A new study, with the number of people that it needs and a sentence that says so."""

    study: Study
    plan: SamplePlan
    advice: str


class Size(NamedTuple):
    """The people that a follow-up needs, as numbers and as a sentence."""

    plan: SamplePlan
    advice: str


def _attempts_to_learn_from(data: Dataset, cell: Cell, questions: list[str]) -> pd.DataFrame:
    """Return the attempts at these questions that were made on the site as `cell` shows it."""
    results = analyse(data)
    if data.plan.alters(cell.treatment, cell.site):
        attempts = results.attempts
        attempts = attempts[(attempts["site"] == cell.site) & (attempts["treatment"] == cell.treatment)]
    else:
        attempts = on_unaltered_site(results, cell.site)
    return attempts[attempts["question"].isin(questions)]


def _links(data: Dataset, cell: Cell, method: str, questions: list[str]) -> list[dict[str, Any]]:
    """Return the links that `method` suggests for `cell` from these questions, as the study file lists them."""
    site = cell.site
    graph = data.graphs[site]
    if method == "structure":
        found = suggest(graph).links
    elif method == "paths":
        found = suggest_from_paths(_attempts_to_learn_from(data, cell, questions), graph).links
    else:
        found = related_pages(data, site, _attempts_to_learn_from(data, cell, questions), method)
    if found.empty:
        raise UserError(f"There is nothing to suggest for {site} in this way, so there is nothing to try.")
    titles = Titles(data)
    links = []
    for row in found.to_dict("records"):
        link = {
            "site": site,
            "source": row["source"] or None,
            "target": row["target"],
            "text": titles.of(site, row["target"]),
        }
        if "weight" in row:
            link["weight"] = f"{row['weight']:.4g}"
        links.append(link)
    return links


def sample_size(data: Dataset, cell: Cell, unscored: list[str], is_within: bool = False) -> Size:
    """Size the follow-up from the mean and spread of `cell` on the questions that will be scored."""
    scored = data.trials[~data.trials["question"].isin(unscored)]
    people = with_outcomes(data.analysed_blocks, scored, data.plan.skipped_time)
    outcome = OUTCOMES[data.plan.outcome]
    scores = people.loc[(people["site"] == cell.site) & (people["treatment"] == cell.treatment), outcome.column]
    gain = math.log1p(WORTHWHILE_GAIN) if outcome == TIME else WORTHWHILE_GAIN * scores.mean()
    effect = 0.0
    if scores.std() > 0:
        effect = round(gain / scores.std(), 2)
    if 0 < effect <= _MAX_EFFECT:
        participants = counted(scores.count(), f"{data.plan.cohort} participant")
        aim = f"a gain of a quarter, going by the {participants} in that cell"
    else:
        effect = _USUAL_EFFECT
        aim = f"a difference of {_USUAL_EFFECT} standard deviations"
    if is_within:
        # A block has half of the questions, which at worst doubles the variance of its score.
        effect = max(round(effect / math.sqrt(2), 2), 0.01)
    plan = sample_plan(Layout(1, 2, ["treatment"] if is_within else []), effect)
    return Size(plan, f"For an 80% chance of finding {aim}, it needs {plan.total:,} people.")


def _plain_treatments(design: Design) -> list[str]:
    return [name for name, arm in design.treatments.items() if not arm.add]


def _strictest_treatment(design: Design) -> str:
    """Return the treatment that adds nothing and leaves people most to the site's links, or "" if all add something.

    One that renames or hides anything comes last, since it is not the site as it is.
    """

    def rank(name: str) -> tuple[bool, bool, bool]:
        arm = design.treatments[name]
        return arm.change != Change(), arm.browse == "web", arm.search

    return min(_plain_treatments(design), key=rank, default="")


def _questions_to_learn_from(design: Design, site: str, method: str) -> list[str]:
    """Return the ids of a seeded half of the scored questions, or none if `method` learns nothing from people."""
    if method == "structure":
        return []
    scored = [task.id for task in design.tasks[site].values() if task.scored]
    if len(scored) < 2:
        raise UserError("Learning from participants needs two scored questions, so that one can be held out.")
    picked = random.Random(design.seed).sample(scored, len(scored) // 2)
    return [question for question in scored if question in picked]


def _additions(data: Dataset, cell: Cell, method: str, learnt: list[str]) -> dict[str, Any]:
    """Return the `add` part of the new treatment, as the study file has it."""
    origin = f"the {data.plan.cohort} participants of {data.plan.name}"
    if method == "structure":
        origin = "the site's structure"
    return {
        "origin": origin,
        "recommender": method if method in RECOMMENDERS else None,
        "learnt_from": learnt or None,
        "links": _links(data, cell, method, learnt),
    }


def _written_treatment(design: Design, cell: Cell) -> dict[str, Any]:
    """Return the cell's treatment as a study file has it, less what it changes on other sites."""
    arm = design.treatments[cell.treatment]
    written: dict[str, Any] = {"title": arm.title or None, "browse": arm.browse}
    if not arm.search:
        written["search"] = "false"
    change = {}
    for kind, entries in arm.change.model_dump(exclude_defaults=True).items():
        if own := [entry for entry in entries if entry["site"] == cell.site]:
            change[kind] = own
    return written | {"change": change or None}


def _study_file(study: Study, name: str, cell: Cell, additions: dict[str, Any], effect: float) -> str:
    """Return the file of `study`, edited to compare `cell` with and without the `additions`."""
    assert study.version is not None
    design = study.design
    editor = Editor(study.version.source)
    arm = _written_treatment(design, cell)
    # The editor removes a key that is set to None.
    other_sites = dict.fromkeys(set(design.sites) - {cell.site})
    # Participants read the title, so it must not tell them what is being tried.
    title = f"Finding things on {cell.site}"
    editor.put((), {"name": name, "title": title, "sites": other_sites, "no_worse_than": None})
    editor.put((), {"planned_effect": f"{effect:g}", "made_for": None})
    if design.within:
        # Everyone now has all the questions in one block.
        editor.put((), {"within": None, "time_limit": f"{design.time_limit * design.block_count:.0f}s"})
    editor.put(("treatments",), None)  # Else an earlier treatment of the same name would be merged with the new one.
    editor.put(("treatments",), {"as-is": arm, "suggested": arm | {"add": additions}})
    learnt = additions["learnt_from"] or []
    for index, question in enumerate(design.questions):
        if question.is_sort:
            continue
        changes: dict[str, Any] = {"answers": other_sites}
        if question.id in learnt:
            changes["scored"] = "false"
        editor.put(("questions", index), changes)
    parse(editor.source)
    return editor.source


def follow_up(study: Study, cohort: str, name: str, site: str, method: str = "paths", treatment: str = "") -> FollowUp:
    """Create the study `name`, which tests suggestions for `site` that `method` draws from a cohort of `study`.

    Both of its arms start from `treatment`: by default, the strictest one that alters nothing. Half of the scored
    questions teach the suggestions. Those are still asked, but only the others are scored.
    """
    design = study.design
    data = dataset(study, cohort)
    plain = _plain_treatments(design)
    cell = Cell(site, treatment or _strictest_treatment(design))
    if site not in data.graphs or cell.treatment not in plain or method not in METHODS:
        raise UserError(
            f"A follow-up needs a site with a finished crawl, one of the treatments {', '.join(plain)}, and one of the "
            f"methods {', '.join(METHODS)}."
        )
    learnt = _questions_to_learn_from(design, site, method)
    size = sample_size(data, cell, learnt)
    source = _study_file(study, name, cell, _additions(data, cell, method, learnt), size.plan.effect)
    return FollowUp(create_study(f"# {size.advice}\n{source}"), size.plan, size.advice)
