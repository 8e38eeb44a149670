"""The design's outline: every part in brief, with what is wrong in it."""

from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from analysis.words import counted, joined
from studysite.console.access import researchers, study_named
from studysite.console.editor.forms import ImportForm
from studysite.console.editor.parts import ENTRIES, NOUNS, ordered_for
from studysite.console.editor.problems import about, by_line
from studysite.design.blocks import question_sets
from studysite.design.checks import doubts
from studysite.design.editing import as_list, part
from studysite.design.loading import Document, Problem, doubts_in, parse
from studysite.design.references import NAMED, Member, members, name_of
from studysite.design.schema import Design
from studysite.design.values import fold
from studysite.studies.drafts import problems_in, revision
from studysite.studies.pages import crawl_warnings

_BUILT_IN_SETS = {
    "seq": "After each question: how difficult or easy was it?",
    "sus": "The ten statements of the System Usability Scale.",
    "umux_lite": "Two statements on how useful and how easy the site is.",
}


@researchers
def outline(request: HttpRequest, name: str) -> HttpResponseBase:
    """Show the design of the study with this name, or its draft if it has one."""
    study = study_named(name, or_draft=True)
    parts = _Parts(study.source)
    context = {
        "study": study,
        "revision": revision(study),
        "lists": [parts.listed(kind) for kind in NOUNS],
        "problems": parts.problems,
        "doubts": by_line(doubts_in(study.source), parts.data),
        "settings": {key: part(parts.data, key) for key in ("title", "time_limit", "order")},
        "within": joined(as_list(part(parts.data, "within"))),
        "settings_problems": about(parts.problems, parts.entries["settings"], "settings"),
        "import_form": ImportForm(),
    }
    return render(request, "console/design.html", context)


def _in_brief(value: Any) -> str:
    """Return the words that stand beside a part's name: its text, its address, its built-in set or its tree."""
    built_in = _BUILT_IN_SETS.get(fold(part(value, "use")))
    return part(value, "text") or part(value, "home") or built_in or _first_lines(value)


def _first_lines(site: Any) -> str:
    """Return the size and the first level of a site's tree, or "" if it has none."""
    lines = [line for line in str(part(site, "tree") or "").splitlines() if line.strip()]
    first_level = [line for line in lines if not line[0].isspace()]
    return f"A tree of {counted(len(lines), 'item')}: {joined(first_level)}" if lines else ""


class _Parts:
    """A study file's parts, for the template. A draft with problems has no design, so it is shown as written."""

    def __init__(self, source: str) -> None:
        document = Document(source)
        self.data = document.data
        self.problems = problems_in(source)
        self.entries = {kind: make(self.data) for kind, make in ENTRIES.items()}
        self._design: Design | None = None
        self._warnings: list[Problem] = []
        self._set_of: dict[str, int] = {}  # by the question's id, if the design has blocks
        if not self.problems:
            self._design = parse(source)
            self._warnings = document.locate([*doubts(self._design), *crawl_warnings(self._design)])
        if self._design and self._design.within:
            for number, questions in enumerate(question_sets(self._design), 1):
                self._set_of |= dict.fromkeys(questions, number)

    def listed(self, kind: str) -> dict[str, Any]:
        """Return the list of all the parts of one kind, such as the sites."""
        return {
            "kind": kind,
            "noun": NOUNS[kind],
            "is_ordered": kind not in NAMED,
            "problems": about(self.problems + self._warnings, [], kind),
            "members": [self._row(kind, place, member) for place, member in enumerate(members(self.data, kind))],
        }

    def _row(self, kind: str, place: int, member: Member) -> dict[str, Any]:
        treatment = None
        tasks = []
        question_set = None
        if self._design and kind == "treatments":
            treatment = self._design.treatments.get(member.key)
        elif self._design and kind == "questions":
            question = self._design.questions[place].id
            tasks = [(site, own[question]) for site, own in self._design.tasks.items()]
            question_set = self._set_of.get(question)
        return {
            "place": place,
            "name": name_of(self.data, kind, member.key),
            "words": _in_brief(member.value),
            "treatment": treatment,
            "tasks": tasks,
            "question_set": question_set,
            "problems": about(self.problems, ordered_for(member.value, self.entries[kind]), kind, member.key),
            "warnings": about(self._warnings, self.entries[kind], kind, member.key),
        }
