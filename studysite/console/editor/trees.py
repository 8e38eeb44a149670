"""Editing a site that is a tree, and picking answers from it."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import render

from analysis.trees.drafting import Draft, draft_tree
from analysis.trees.files import read_tree
from analysis.trees.outline import parse_tree
from analysis.trees.tree import Tree, TreeError
from analysis.words import counted
from crawler.errors import UserError
from studysite.console.access import researchers, study_named
from studysite.console.editor.entries import Entry, Prose
from studysite.console.editor.forms import revision_to_show
from studysite.console.editor.part_form import PartForm
from studysite.console.editor.parts import WORDS
from studysite.console.editor.saving import save_or_refuse
from studysite.console.files import on_disk
from studysite.console.forms import as_field_error
from studysite.crawls.storage import all_crawl_names, open_crawl
from studysite.design import references
from studysite.design.editing import Editor, part
from studysite.design.loading import Document
from studysite.design.references import Member, keys_of, members
from studysite.design.tree_studies import follow_moved_answers
from studysite.studies.models import Study


class Outline(Prose):
    """A tree as indented text. It is stored in one form, however it was typed or pasted."""

    def form_field(self, shown: Any) -> forms.Field:
        """Return a text area that keeps the first line's indent."""
        attributes = {"rows": 22, "wrap": "off", "spellcheck": "false", "class": "outline", "data-outline": ""}
        return forms.CharField(strip=False, widget=forms.Textarea(attributes))

    def stored(self, typed: Any) -> Any:
        """Return the tree's own text."""
        return parse_tree(typed).text


_OUTLINE = Outline(
    "tree",
    "Tree",
    "One item a line, indented under its parent. You can paste an outline, or cells from a spreadsheet. A label may "
    "repeat, and an item that lies in two places is written in both.",
)
_ENTRIES: list[Entry] = [_OUTLINE, WORDS]


class SourceForm(forms.Form):
    """Where to take a whole tree from, in place of the one on the page."""

    file = forms.FileField(
        label="A file",
        help_text="Indented text, or CSV or Excel with one column for each level.",
        required=False,
        error_messages={"empty": "This file is empty."},
    )
    crawl = forms.ChoiceField(
        label="Or a crawl",
        help_text="The draft follows its breadcrumbs, folders and menus.",
        required=False,
        choices=lambda: {"": "None"} | {name: name for name in all_crawl_names()},
    )

    def __init__(self, data: Any = None, files: Any = None) -> None:
        super().__init__(data, files, label_suffix="")

    def clean_file(self) -> Tree | None:
        """Return the tree in the file, if one was sent."""
        if not self.cleaned_data["file"]:
            return None
        with as_field_error(), on_disk(self.cleaned_data["file"]) as path:
            return read_tree(path)

    def clean_crawl(self) -> Draft | None:
        """Return the crawl's draft, if a crawl was chosen and no file was sent."""
        if not self.cleaned_data["crawl"] or self.files:
            return None
        with as_field_error(), open_crawl(self.cleaned_data["crawl"]) as crawl:
            return draft_tree(crawl)

    def draft(self) -> Draft | None:
        """Return the tree that was asked for, or None if none was or it cannot be had."""
        if not self.is_valid():
            return None
        if tree := self.cleaned_data["file"]:
            return Draft(tree, {}, [])
        draft: Draft | None = self.cleaned_data["crawl"]
        return draft


def _tree_in(site: Member | None) -> Tree | None:
    """Return the tree of a site in a study file, or None if it has none that can be read."""
    try:
        return parse_tree(str(part(site.value, "tree") or "")) if site else None
    except TreeError:
        return None


def _site_at(data: Any, place: int) -> Member:
    sites = members(data, "sites")
    if place >= len(sites) or part(sites[place].value, "home"):
        raise UserError("The study has no such tree.")
    return sites[place]


def _part_form(stored: Any, site: Member | None, data: Any) -> PartForm:
    form = PartForm(_ENTRIES, site.value if site else None, data)
    name = site.key if site else ""
    form.ask_for_name(name, taken=[other for other in keys_of(stored, "sites") if other != name])
    return form


@researchers
def edit(request: HttpRequest, name: str, place: int | None = None) -> HttpResponseBase:
    """Show and save the tree at this place among the sites, or without a place a new one.

    A tree from a file or a crawl is shown for editing first, and saved only by the next request.
    """
    study = study_named(name, or_draft=True)
    stored = Document(study.source).data
    site = None if place is None else _site_at(stored, place)
    source = SourceForm(request.POST or None, request.FILES or None)
    form = _part_form(stored, site, request.POST or None)
    draft = source.draft()
    if draft:
        typed = {field: form[field].value() for field in form.fields}
        form = _part_form(stored, site, None)
        form.initial = typed | {"tree": draft.tree.text}
        source = SourceForm()
    elif source.is_valid() and form.is_valid() and (response := _submit(request, study, site, form)):
        return response
    context = {
        "study": study,
        "form": form,
        "source": source,
        "draft": draft,
        "heading": "Edit the tree" if site else "Add a tree",
        "revision": revision_to_show(request, study),
    }
    return render(request, "console/tree.html", context)


def _submit(request: HttpRequest, study: Study, site: Member | None, form: PartForm) -> HttpResponseBase | None:
    """Save the form. If it is refused, return None, with the reasons in the form."""
    try:
        tree = parse_tree(form.cleaned_data["tree"])
    except TreeError as refusal:
        form.add_error("tree", f"Tree: {refusal}.")
        return None
    name = form.cleaned_data["name"]
    old = _tree_in(site)
    editor = Editor(study.source)
    if site:
        references.rename(editor, "sites", site.key, name)
    else:
        editor.put(("sites", name), {})
    form.write(editor, ("sites", name))
    said = f"The tree has {counted(len(tree), 'item')}."
    if old and (moved := follow_moved_answers(editor, name, old, tree)):
        said += f" The answers to {counted(moved, 'question')} followed their items to new places."
    return save_or_refuse(request, study, editor, form, said)


@researchers
def items(request: HttpRequest, name: str, place: int) -> HttpResponseBase:
    """Give the tree at this place among the sites as JSON, for the picker of answers. Each list is by item."""
    study = study_named(name, or_draft=True)
    tree = _tree_in(_site_at(Document(study.source).data, place))
    if tree is None:
        raise UserError("This tree cannot be read. Edit it first.")
    return JsonResponse({"start": tree.start, "labels": tree.labels, "paths": tree.paths, "children": tree.children})
