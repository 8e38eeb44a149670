"""The form for each part of a study, and moving and removing parts."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from crawler.errors import UserError
from studysite.console.access import researchers, study_named
from studysite.console.editor.forms import ArrangeForm, ChangeForm, revision_to_show
from studysite.console.editor.from_crawl import propose_search_rules, take_home_page
from studysite.console.editor.part_form import PartForm
from studysite.console.editor.parts import ENTRIES, NOUNS, first_values, is_tree, ordered_for
from studysite.console.editor.problems import Fault, about, by_line
from studysite.console.editor.saving import save
from studysite.console.forms import chosen_action
from studysite.design import references
from studysite.design.editing import Editor
from studysite.design.loading import DesignError
from studysite.design.questions import is_written_sort
from studysite.design.references import NAMED, keys_of, members, name_of
from studysite.studies.drafts import problems_in, revision
from studysite.studies.models import Cohort, Study


def key_at(editor: Editor, kind: str, place: int) -> Any:
    """Return the name or the index of the part that stands at this place in its list."""
    present = keys_of(editor.data, kind) if kind in NOUNS else []
    if place >= len(present):
        raise UserError("The study has no such part.")
    return present[place]


@researchers
def edit(request: HttpRequest, name: str, kind: str, place: int | None = None) -> HttpResponseBase:
    """Show and save the form for the part of this kind at this place in its list, or without a place for a new one."""
    study = study_named(name, or_draft=True)
    if kind not in ENTRIES:
        raise UserError("The study has no such part.")
    editor = Editor(study.source)
    key = None if place is None else key_at(editor, kind, place)
    is_new = key is None and kind != "settings"
    value = editor.data if kind == "settings" else dict(members(editor.data, kind)).get(key)
    if kind == "sites" and is_tree(value):
        return redirect("console:edit-tree", name, place)
    if kind == "questions" and is_written_sort(value):
        return redirect("console:edit-sort", name, place)
    form = PartForm(ordered_for(value, ENTRIES[kind](editor.data)), value, request.POST or None)
    if is_new:
        form.propose(first_values(editor.data, kind))
    if kind in NAMED:
        form.ask_for_name(key or "", taken=[other for other in keys_of(editor.data, kind) if other != key])
    if form.is_valid():
        if response := _submit(request, study, editor, form, kind, key):
            return response
    elif not form.is_bound and not is_new:
        form.show_faults(about(problems_in(study.source), form.entries, kind, key))
    noun = NOUNS.get(kind, kind)
    context = {
        "study": study,
        "form": form,
        "heading": f"Add a {noun}" if is_new else f"Edit the {noun}",
        "kind": kind,
        "revision": revision_to_show(request, study),
    }
    return render(request, "console/part.html", context)


def _submit(
    request: HttpRequest, study: Study, editor: Editor, form: PartForm, kind: str, key: Any
) -> HttpResponseBase | None:
    """Save the form, and lead back to it if there is more to do in it. If it is refused, return None, with reasons."""
    is_appended = key is None and kind in NOUNS and kind not in NAMED
    key = _write(editor, form, kind, key)
    action = ChangeForm(request.POST).text("action")
    if is_appended and _repeats_another(editor, kind):
        messages.info(request, f"The study has this {NOUNS[kind]} already, so it was not added again.")
        if action == "another":
            return redirect("console:edit", study.name, kind)
        return redirect("console:design", study.name)
    advice = ""
    try:
        if kind == "sites":
            take_home_page(editor, key)
            if action == "propose":
                advice = propose_search_rules(editor, key)
        source = editor.source
        onwards = save(request, study, source, advice)
    except DesignError as refusal:
        faults = about(refusal.problems, form.entries, kind, key)
        form.show_faults(faults or [Fault(None, text) for text in by_line(refusal.problems, editor.data)])
        return None
    except UserError as refusal:
        form.add_error(None, str(refusal))
        return None
    if not advice and not about(problems_in(source), form.entries, kind, key):
        return redirect("console:edit", study.name, kind) if action == "another" else onwards
    places = [place for place, other in enumerate(keys_of(editor.data, kind)) if other == key]
    return redirect("console:edit", study.name, kind, *places)


def _repeats_another(editor: Editor, kind: str) -> bool:
    """Return whether the last part of this kind differs from an earlier one in nothing but its id.

    That is a saved form to which the browser went Back. It keeps what was typed, but its page is new to `once`, and
    proposes the next id.
    """
    written = [member.value for member in members(editor.data, kind) if isinstance(member.value, dict)]
    *earlier, last = [value | {"id": None} for value in written]
    return last in earlier


def _write(editor: Editor, form: PartForm, kind: str, key: Any) -> Any:
    """Write the form into the part with this key, or with none into a new part. Return the part's key."""
    if kind == "settings":
        form.write(editor, ())
        return None
    if kind in NAMED:
        name = form.cleaned_data["name"]
        if key is None:
            editor.put((kind, name), {})
        else:
            references.rename(editor, kind, key, name)
        key = name
    elif key is None:
        editor.append((kind,), {})
        key = len(members(editor.data, kind)) - 1
    elif form.fields["id"].initial and form.cleaned_data["id"]:
        references.rename(editor, kind, form.fields["id"].initial, form.cleaned_data["id"])
    form.write(editor, (kind, key))
    return key


@researchers
@require_POST
def arrange(request: HttpRequest, name: str, kind: str, place: int) -> HttpResponseBase:
    """Move a part, or remove it once the researcher has seen what goes with it."""
    study = study_named(name, or_draft=True)
    action = chosen_action(request, ["remove"] if kind in NAMED else ["remove", "up", "down"])
    form = ArrangeForm(request.POST)
    if form.text("revision") != revision(study):
        raise UserError("The study was changed elsewhere since that page was opened, so nothing was done.")
    editor = Editor(study.source)
    key = key_at(editor, kind, place)
    if action != "remove":
        editor.move((kind, key), place + 1 if action == "down" else place - 1)
        return save(request, study, editor.source)
    label = f"{NOUNS[kind]} {name_of(editor.data, kind, key)}".strip()
    losses = references.remove(editor, kind, key)
    if form.text("confirmed"):
        return save(request, study, editor.source, f"Removed the {label}.")
    context = {
        "study": study,
        "label": label,
        "losses": losses,
        "simulated": study.participants.filter(cohort=Cohort.SIMULATED).count(),
        "revision": revision(study),
    }
    return render(request, "console/remove_part.html", context)
