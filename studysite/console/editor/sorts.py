"""Editing a question that is a card sort, and taking its cards from a file or a crawl."""

from functools import cached_property
from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from analysis.sorts.card_files import read_cards
from analysis.trees.tree import label_key
from crawler.errors import UserError
from studysite.console.access import researchers, study_named
from studysite.console.editor.forms import revision_to_show
from studysite.console.editor.part_form import PartForm
from studysite.console.editor.parts import SORT_ENTRIES
from studysite.console.editor.problems import about
from studysite.console.editor.saving import save_or_refuse
from studysite.console.editor.trees import SourceForm
from studysite.console.files import on_disk
from studysite.console.forms import as_field_error, chosen_action
from studysite.design import references
from studysite.design.editing import Editor, part
from studysite.design.questions import is_written_sort
from studysite.design.references import Member, members
from studysite.questions.sort.kind import SortKind
from studysite.studies.drafts import problems_in
from studysite.studies.models import Study


class OfferedPage(NamedTuple):
    """A page of a crawl, under its label in the crawl's tree."""

    label: str
    indent: int


class _Labels(forms.Field):
    """The values of the boxes that were ticked."""

    widget = forms.CheckboxSelectMultiple


class CardSourceForm(SourceForm):
    """Where to take further cards from. A crawl's pages have the labels that they have in its tree."""

    picked = _Labels(required=False)

    def __init__(self, data: Any = None, files: Any = None) -> None:
        super().__init__(data, files)
        self.fields["file"].help_text = "One card a line, or CSV or Excel with a column called card."
        self.fields["crawl"].help_text = "Its pages are then listed for you to pick from."

    def clean_file(self) -> list[str]:  # type: ignore[override]
        """Return the cards in the file, if one was sent."""
        if not self.cleaned_data["file"]:
            return []
        with as_field_error(), on_disk(self.cleaned_data["file"]) as path:
            return read_cards(path)

    @property
    def cards(self) -> list[str]:
        """The cards that were imported or ticked."""
        return [*self.cleaned_data["file"], *(self.cleaned_data["picked"] or [])] if self.is_valid() else []

    @cached_property
    def pages(self) -> list[OfferedPage]:
        """The pages of the crawl that was chosen, until some are ticked."""
        if not self.is_valid() or not self.cleaned_data["crawl"] or self.cards:
            return []
        tree = self.cleaned_data["crawl"].tree
        return [OfferedPage(tree.labels[item], tree.depth(item) - 1) for item in tree.items]


def _sort_at(data: Any, place: int) -> Member:
    questions = members(data, "questions")
    if place >= len(questions) or not is_written_sort(questions[place].value):
        raise UserError("The study has no such sort.")
    return questions[place]


def _with_cards(typed: str, further: list[str]) -> str:
    """Return the typed cards, and below them each of the `further` ones that is new."""
    lines = [line for line in typed.splitlines() if line.strip()]
    present = set(map(label_key, lines))
    new = {label_key(card): card for card in further if label_key(card) not in present}
    return "\n".join([*lines, *new.values()])


@researchers
def edit(request: HttpRequest, name: str, place: int | None = None) -> HttpResponseBase:
    """Show and save the sort at this place among the questions, or without a place a new one.

    Cards from a file or a crawl join the typed ones, whichever button was pressed.
    """
    study = study_named(name, or_draft=True)
    editor = Editor(study.source)
    question = None if place is None else _sort_at(editor.data, place)
    posted = request.POST.copy()
    source = CardSourceForm(request.POST or None, request.FILES or None)
    form = PartForm(SORT_ENTRIES, question.value if question else None, posted or None)
    if source.cards:
        posted["cards"] = _with_cards(form["cards"].value() or "", source.cards)
    is_saving = request.method == "POST" and chosen_action(request, ["save", "take"]) == "save"
    if is_saving and source.is_valid() and form.is_valid():
        if response := _submit(request, study, editor, question, form):
            return response
    elif question and not form.is_bound:
        form.show_faults(about(problems_in(study.source), form.entries, "questions", question.key))
    context = {
        "study": study,
        "form": form,
        "source": CardSourceForm() if source.cards else source,
        "has_taken": bool(source.cards) and not is_saving,
        "is_refused": is_saving,
        "heading": "Edit the card sort" if question else "Add a card sort",
        "revision": revision_to_show(request, study),
    }
    return render(request, "console/sort.html", context)


def _submit(
    request: HttpRequest, study: Study, editor: Editor, question: Member | None, form: PartForm
) -> HttpResponseBase | None:
    """Save the form. If it is refused, return None, with the reasons in the form."""
    if question is None:
        editor.append(("questions",), {"id": form.cleaned_data["id"], "kind": SortKind.name})
    elif part(question.value, "id") and form.cleaned_data["id"]:
        references.rename(editor, "questions", form.fields["id"].initial, form.cleaned_data["id"])
    key = question.key if question else len(members(editor.data, "questions")) - 1
    form.write(editor, ("questions", key))
    faults = about(problems_in(editor.source), form.entries, "questions", key)
    form.show_faults(faults)
    return None if faults else save_or_refuse(request, study, editor, form)
