"""Starting a study: from a template, as a copy, or from a study file."""

from typing import Any

from django import forms
from django.core.files.base import File
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from crawler.errors import UserError
from studysite.console.access import researchers
from studysite.console.editor.from_crawl import fill_first_website
from studysite.console.fields import with_dashes
from studysite.console.files import on_disk
from studysite.console.forms import valid_input
from studysite.crawls.storage import all_crawl_names
from studysite.design.editing import Editor
from studysite.design.loading import check_new, read_text
from studysite.design.starters import STARTERS, starter
from studysite.studies.drafts import NameRefused, create_study
from studysite.studies.lifecycle import find_study


class NewStudyForm(forms.Form):
    """A new study's name, and what it starts from."""

    name = forms.CharField(required=False, help_text="Letters, digits, dots and dashes. A study file may keep its own.")
    crawl = forms.ChoiceField(
        label="Site to study", required=False, help_text="A template's first website is filled in from this crawl."
    )
    start = forms.CharField(error_messages={"required": "Choose what to start from."})
    file = forms.FileField(required=False)

    def __init__(self, data: Any = None, files: Any = None, crawl: str = "") -> None:
        """`crawl` is the one to offer. By default it is the installation's only crawl, if there is just one."""
        crawls = all_crawl_names()
        if not crawl and len(crawls) == 1:
            crawl = crawls[0]
        super().__init__(data, files, initial={"crawl": crawl}, label_suffix="", auto_id="%s")
        self.has_crawls = bool(crawls)
        field = self.fields["crawl"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [("", "I will give it later"), *((name, name) for name in crawls)]

    def clean_name(self) -> str:
        """Return the name, with dashes for its spaces."""
        return with_dashes(self.cleaned_data["name"])


class OriginalForm(forms.Form):
    """The study that the page's address offers to start from: as it stands, or with its unfinished changes."""

    copy = forms.CharField(required=False, strip=False)
    unfinished = forms.CharField(required=False, strip=False)


class _TemplateForm(forms.Form):
    """The template and the crawl that the page's address chooses."""

    start = forms.ChoiceField(choices=STARTERS)
    crawl = forms.CharField(required=False)


def _starts(request: HttpRequest) -> dict[str, str]:
    """Return what a study can start from, with the words for each."""
    form = OriginalForm(request.GET)
    starts = {}
    if original := valid_input(form, "copy"):
        starts[f"copy:{original}"] = f"A copy of {original}, without its participants"
    if original := valid_input(form, "unfinished"):
        starts[f"unfinished:{original}"] = f"The unfinished changes to {original}"
    return starts | dict(STARTERS) | {"file": "A study file"}


def _from_template(kind: str, name: str, crawl: str) -> str:
    editor = Editor(starter(kind, name))
    if crawl:
        fill_first_website(editor, crawl)
    return editor.source


def _first_source(start: str, name: str, crawl: str, file: "File[Any] | None") -> str:
    """Return the text that the new study starts with. An empty `name` keeps the one that the text has."""
    kind, _, original = start.partition(":")
    if kind in STARTERS:
        return _from_template(kind, name, crawl)
    if kind == "copy":
        source = find_study(original, or_draft=True).source
    elif kind == "unfinished":
        study = find_study(original)
        source = study.set_aside_draft or study.source
    elif file is None:
        raise UserError("Choose a file first.")
    else:
        with on_disk(file) as path:
            source = read_text(path)
            check_new(source)
    if not name:
        return source
    editor = Editor(source)
    editor.put(("name",), name)
    return editor.source


@researchers
def new(request: HttpRequest) -> HttpResponseBase:
    """Ask what a new study starts from, then create it and open its design."""
    asked = _TemplateForm(request.GET)
    if request.method == "POST":
        form = NewStudyForm(request.POST, request.FILES)
    else:
        form = NewStudyForm(crawl=valid_input(asked, "crawl") or "")
    if form.is_valid():
        try:
            source = _first_source(**form.cleaned_data)
            return redirect("console:design", create_study(source).name)
        except NameRefused as refusal:
            form.add_error("name", str(refusal))
        except UserError as refusal:
            form.add_error("file", str(refusal))
    starts = _starts(request)
    chosen = form["start"].value() or valid_input(asked, "start") or next(iter(starts))
    context = {"form": form, "starts": starts, "chosen": chosen}
    return render(request, "console/new_study.html", context)
