"""The study that tries the changes proposed for chosen problems."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from analysis.cell import Cell
from analysis.dataset import Dataset
from analysis.problems import Cure, Problem, cure_for
from analysis.trees.tree import Entry, Tree
from crawler.errors import UserError
from studysite.design.editing import Editor, part
from studysite.design.loading import Document, parse
from studysite.design.schema import Design
from studysite.design.treatments import Change
from studysite.exports.follow_up import FollowUp, sample_size
from studysite.studies.drafts import create_study
from studysite.studies.models import Study


class Proposal(NamedTuple):
    """A `cure` for a problem that people had with the `question` of this id on a `site`."""

    site: str
    question: str
    cure: Cure


def proposal_for(problem: Problem) -> Proposal | None:
    """Return what a follow-up could try against a problem, or None. Both its arms start from the site as it is."""
    cure = cure_for(problem)
    if cure is None or problem.case.treatment:
        return None
    return Proposal(problem.case.site, problem.case.question, cure)


def _check(design: Design, proposals: Sequence[Proposal]) -> None:
    if not proposals:
        raise UserError("Choose at least one problem.")
    if len({proposal.site for proposal in proposals}) > 1:
        raise UserError("A follow-up changes one site, so choose problems of only one.")
    renames: dict[tuple[str, str], str] = {}
    for site, question, cure in proposals:
        if question not in design.tasks.get(site, {}):
            raise UserError(f"The design no longer asks {question} on {site}.")
        if not cure.text or cure.text == cure.was:
            raise UserError(f"Give the link “{cure.was or cure.target}” its new words.")
        if cure.was and renames.setdefault((cure.target, cure.was), cure.text) != cure.text:
            raise UserError(f"Two of these rename “{cure.was}”. Give it the same words in both.")


def _why_not_within(design: Design, proposals: Sequence[Proposal]) -> str:
    """Return why each person cannot try both versions, or "" if they can."""
    chosen = {proposal.question for proposal in proposals}
    if len(chosen) < 2:
        return "there is only one question to score, and nobody can be asked it twice"
    tasks = design.tasks[proposals[0].site].values()
    uses = Counter(page for task in tasks for page in set(task.pages))
    if any(uses[page] > 1 for task in tasks if task.id in chosen for page in task.pages):
        return "two questions share an answer page, which people would remember"
    served = {(proposal.cure.target, proposal.question) for proposal in proposals}
    if len(served) > len({target for target, _ in served}):
        return "two questions share a changed link, which people would remember"
    return ""


def _usual_treatment(design: Design) -> str:
    """Return the treatment that is most like a visit to the site as it is, or "" if all of them alter it."""

    def strangeness(name: str) -> tuple[bool, bool]:
        arm = design.treatments[name]
        return arm.browse == "web", not arm.search

    unaltered = [name for name, arm in design.treatments.items() if not arm.add and arm.change == Change()]
    return min(unaltered, key=strangeness, default="")


def _change_website(editor: Editor, site: str, as_is: dict[str, Any], cures: list[Cure]) -> None:
    renamed = {(cure.target, cure.was): cure.text for cure in cures if cure.was}
    renames = [{"site": site, "target": target, "text": text, "was": was} for (target, was), text in renamed.items()]
    added = [{"site": site, "source": new.page, "target": new.target, "text": new.text} for new in cures if not new.was]
    changed = dict(as_is)
    if renames:
        changed["change"] = {"rename": renames}
    if added:
        changed["add"] = {"links": added}
    editor.put(("treatments",), None)
    editor.put(("treatments",), {"as-is": as_is, "changed": changed})


def _changed_tree(tree: Tree, cures: list[Cure]) -> tuple[Tree, list[str]]:
    """Return the tree with the cures, and for each of its items in order the path of the one that it stands for."""
    labels = {cure.target: cure.text for cure in cures if cure.was}
    entries = []
    origins = []
    for item in range(len(tree) + 1):
        path = tree.paths[item]
        if item:
            entries.append(Entry(tree.depth(item) - 1, labels.get(path, tree.labels[item])))
            origins.append(path)
        for cure in cures:
            if cure.page == path and not cure.was:
                entries.append(Entry(tree.depth(item), cure.text))
                origins.append(cure.target)
    return Tree(entries), origins


def _add_changed_tree(editor: Editor, design: Design, site: str, cures: list[Cure]) -> None:
    tree, origins = _changed_tree(design.trees[site], cures)
    name = "changed" if site != "changed" else "changed-again"
    words = design.sites[site].words or None
    editor.put(("sites", name), {"title": "The changed tree", "tree": tree.text} | ({"words": words} if words else {}))
    editor.put(("treatments",), None)
    for index, question in enumerate(design.questions):
        if not question.is_sort:
            answers = design.tasks[site][question.id].pages
            pages = [path for path, origin in zip(tree.paths[1:], origins, strict=True) if origin in answers]
            editor.put(("questions", index, "answers", name), {"pages": pages})


def _study_file(study: Study, name: str, proposals: Sequence[Proposal], is_within: bool, effect: float) -> str:
    assert study.version is not None
    design = study.design
    site = proposals[0].site
    chosen = {proposal.question for proposal in proposals}
    editor = Editor(study.version.source)
    # The editor removes a key that is set to None.
    other_sites = dict.fromkeys(set(design.sites) - {site})
    editor.put((), {"name": name, "sites": other_sites, "no_worse_than": None, "planned_effect": f"{effect:g}"})
    editor.put(("made_for",), [question.id for question in design.questions if question.id in chosen])
    for index, question in enumerate(design.questions):
        if not question.is_sort:
            is_scored = question.id in chosen or question.practice
            editor.put(("questions", index), {"answers": other_sites, "scored": None if is_scored else "false"})
    cures = list(dict.fromkeys(proposal.cure for proposal in proposals))
    if site in design.trees:
        _add_changed_tree(editor, design, site, cures)
    else:
        written = part(Document(study.version.source).data, "treatments", _usual_treatment(design))
        as_is = {key: part(written, key) for key in ("browse", "search") if part(written, key) is not None}
        _change_website(editor, site, as_is or {"browse": "site"}, cures)
    seconds = design.time_limit * design.block_count
    if is_within:
        asked = sum(not question.practice for question in design.questions)
        seconds *= math.ceil(asked / 2) / asked
        editor.put((), {"within": ["site" if site in design.trees else "treatment"], "start": "home"})
    else:
        editor.put(("within",), None)
    editor.put(("time_limit",), f"{math.ceil(seconds)}s")
    parse(editor.source)
    return editor.source


def try_cures(study: Study, data: Dataset, name: str, proposals: Sequence[Proposal]) -> FollowUp:
    """Create the study `name`, which sets one site as it is against the same with the `proposals`. Raises UserError.

    The problems' questions are scored. The others are held out: asked, so that any harm shows, but not scored. Each
    person tries both versions, unless one block could teach them an answer in the other. The scores in
    the `data` of the first study say how many people it needs.
    """
    design = study.design
    _check(design, proposals)
    obstacle = _why_not_within(design, proposals)
    chosen = {proposal.question for proposal in proposals}
    held_out = [question.id for question in design.questions if question.id not in chosen]
    cell = Cell(proposals[0].site, _usual_treatment(design))
    size = sample_size(data, cell, held_out, is_within=not obstacle)
    layout = f"Each person tries one version, since {obstacle}." if obstacle else "Each person tries both versions."
    advice = f"{layout} {size.advice}"
    source = _study_file(study, name, proposals, not obstacle, size.plan.effect)
    return FollowUp(create_study(f"# {layout}\n# {size.advice}\n{source}"), size.plan, advice)
