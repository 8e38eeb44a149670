"""The page on which a treatment is given links to add, links to rename and elements to hide."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render

from crawler.errors import UserError
from studysite.console.access import researchers, study_named
from studysite.console.editor.entries import Choice, Entry
from studysite.console.editor.forms import ChangeForm, revision_to_show
from studysite.console.editor.part_form import PartForm
from studysite.console.editor.parts import is_tree
from studysite.console.editor.problems import about
from studysite.console.editor.saving import save
from studysite.console.editor.views import key_at
from studysite.console.forms import chosen_action, valid_input
from studysite.design.editing import Editor, part
from studysite.design.references import ALTERATIONS, altered, members, place_when_emptied
from studysite.design.values import fold
from studysite.studies.drafts import problems_in
from studysite.studies.models import Study

_MAX_LISTED = 200
_PAGE = "A path, such as /waste/bulky, or an address."
_HEADINGS = {"rename": "Rename a link", "hide": "Hide an element", "add": "Add a link"}
_ENTRIES = {
    "rename": [
        Entry("target", "The page that it leads to", _PAGE),
        Entry("was", "Its present text", "Leave this empty to rename every link to that page."),
        Entry("text", "Its new text"),
    ],
    "hide": [Entry("selector", "CSS selector", "Such as .carousel. It is hidden on every page of the site.")],
    "add": [
        Entry("source", "The page to show it on", "Leave this empty for every page."),
        Entry("target", "The page that it leads to", _PAGE),
        Entry("text", "Its text"),
    ],
}
_REMOVALS = {f"remove-{kind}": kind for kind in _ENTRIES}
_OPTIONAL = ("was", "source")


class _RemovalForm(ChangeForm):
    index = forms.IntegerField(min_value=0)


def _form(editor: Editor, kind: str, data: QueryDict | None) -> PartForm:
    websites = [site.key for site in members(editor.data, "sites") if not is_tree(site.value)]
    site = Choice("site", "Site", choices={name: name for name in websites or [""]})
    form = PartForm([site, *_ENTRIES[kind]], None, data)
    form.auto_id = f"{kind}-%s"
    for name, field in form.fields.items():
        field.required = name not in _OPTIONAL
    return form


def _append(editor: Editor, treatment: str, kind: str, form: PartForm) -> bool:
    """Write the form as a new member of its list. If that is a mistake, say so in the form and return False."""
    steps = ALTERATIONS[kind].steps
    earlier = altered(part(editor.data, "treatments", treatment), ALTERATIONS[kind])
    index = len(earlier)
    member = {entry.name: entry.stored(form.cleaned_data[entry.name]) for entry in form.entries}
    if {name: value for name, value in member.items() if value is not None} in earlier:
        form.show_error(None, f"The treatment has this {ALTERATIONS[kind].noun} already.")
        return False
    editor.append(("treatments", treatment, *steps), member)
    own = [
        problem._replace(place=(*problem.place[:2], *problem.place[5:]))
        for problem in problems_in(editor.source)
        if problem.place[1:2] == (treatment,) and tuple(map(fold, problem.place[2:5])) == (*steps, str(index))
    ]
    form.show_faults(about(own, form.entries, "treatments", treatment))
    return not own


def _remove(request: HttpRequest, editor: Editor, treatment: str, kind: str) -> None:
    value = part(editor.data, "treatments", treatment)
    count = len(altered(value, ALTERATIONS[kind]))
    index = valid_input(_RemovalForm(request.POST), "index")
    if index is None or index >= count:
        raise UserError("The treatment has no such change.")
    doomed = (*ALTERATIONS[kind].steps, index) if count > 1 else place_when_emptied(value, ALTERATIONS[kind])
    editor.remove(("treatments", treatment, *doomed))


def _section(study: Study, editor: Editor, treatment: str, kind: str, refused: PartForm | None) -> dict[str, Any]:
    listed = altered(part(editor.data, "treatments", treatment), ALTERATIONS[kind])
    form = refused or _form(editor, kind, None)
    return {
        "kind": kind,
        "heading": _HEADINGS[kind],
        "noun": ALTERATIONS[kind].noun,
        "form": None if study.is_frozen else form,
        "labels": [entry.label for entry in form.entries],
        "rows": [[part(member, entry.name) or "" for entry in form.entries] for member in listed[:_MAX_LISTED]],
        "unlisted": max(len(listed) - _MAX_LISTED, 0),
    }


@researchers
def edit(request: HttpRequest, name: str, place: int) -> HttpResponseBase:
    """Show what the treatment at this place in its list adds, renames and hides. Take one more, or remove one."""
    study = study_named(name, or_draft=True)
    editor = Editor(study.source)
    treatment = key_at(editor, "treatments", place)
    refused = {}
    if request.method == "POST":
        action = chosen_action(request, [*_ENTRIES, *_REMOVALS])
        if action in _REMOVALS:
            _remove(request, editor, treatment, _REMOVALS[action])
        else:
            form = _form(editor, action, request.POST)
            if not (form.is_valid() and _append(editor, treatment, action, form)):
                refused[action] = form
        if not refused:
            save(request, study, editor.source)
            return redirect("console:alterations", name, place)

    stored = Editor(study.source)
    context = {
        "study": study,
        "treatment": treatment,
        "revision": revision_to_show(request, study),
        "sections": [_section(study, stored, treatment, kind, refused.get(kind)) for kind in _ENTRIES],
    }
    return render(request, "console/alterations.html", context)
