"""The design's outline, and the form for each of its parts."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from analysis.words import counted
from crawler.errors import UserError
from studysite.console.access import posted, researchers, study_named
from studysite.console.editor.entries import PartForm
from studysite.console.editor.from_crawl import propose_search_rules, take_home_page
from studysite.console.editor.parts import ENTRIES, NAMED, NOUNS, sites_in
from studysite.console.editor.problems import about
from studysite.console.files import download, uploaded
from studysite.design.checks import doubts
from studysite.design.editing import Editor, part
from studysite.design.importing import read_questions
from studysite.design.loading import Document, parse
from studysite.studies import regrading
from studysite.studies.drafts import problems_in, revision, save_draft
from studysite.studies.models import Study
from studysite.studies.pages import crawl_warnings


def _members(data: Any, kind: str) -> list[tuple[Any, Any]]:
    """Each site's or treatment's name, or each question's or item's index, with its value."""
    given = part(data, kind)
    if kind in NAMED:
        return list(given.items()) if isinstance(given, dict) else []
    return list(enumerate(given)) if isinstance(given, list) else []


def _save(request: HttpRequest, study: Study, source: str, said: str = "Saved.") -> HttpResponseBase:
    if dropped := save_draft(study, source, posted(request, "revision")):
        messages.warning(request, f"Removed {counted(dropped, 'simulated participant')} of the earlier design.")
    messages.success(request, said)
    return redirect("console:design", study.name)


@researchers
def outline(request: HttpRequest, name: str) -> HttpResponseBase:
    study = study_named(name, or_draft=True)
    document, problems = Document(study.source), problems_in(study.source)
    design = None if problems else parse(study.source)
    warnings = document.locate([*doubts(design), *crawl_warnings(design)]) if design else []
    entries = {kind: make(document.data) for kind, make in ENTRIES.items()}

    def member(kind: str, place: int, key: Any, value: Any) -> dict[str, Any]:
        tasks = []
        if design and kind == "questions":
            tasks = [(site, own[design.questions[place].id]) for site, own in design.tasks.items()]
        return {
            "place": place,
            "name": key if kind in NAMED else part(value, "id") or str(part(value, "use") or "").upper(),
            "words": part(value, "text") or part(value, "home") or "",
            "treatment": design.treatments.get(key) if design and kind == "treatments" else None,
            "tasks": tasks,
            "problems": about(problems, entries[kind], kind, key),
            "warnings": about(warnings, entries[kind], kind, key),
        }

    lists = [
        {
            "kind": kind,
            "noun": noun,
            "is_ordered": kind not in NAMED,
            "problems": about(problems + warnings, [], kind),
            "members": [member(kind, place, *pair) for place, pair in enumerate(_members(document.data, kind))],
        }
        for kind, noun in NOUNS.items()
    ]
    context = {"study": study, "revision": revision(study), "lists": lists, "problems": problems}
    context |= {"settings": {key: part(document.data, key) for key in ("title", "time_limit", "order")}}
    context |= {"settings_problems": about(problems, entries["settings"], "settings")}
    return render(request, "console/design.html", context)


def _key_at(editor: Editor, kind: str, place: int) -> Any:
    members = _members(editor.data, kind) if kind in NOUNS else []
    if place >= len(members):
        raise UserError("The study has no such part.")
    return members[place][0]


def _name(editor: Editor, kind: str, old: str | None, new: str) -> None:
    if not new or (new != old and new in dict(_members(editor.data, kind))):
        raise UserError(f"Give the {NOUNS[kind]} a name that no other has.")
    if old is None:
        editor.put((kind, new), {})
        return
    editor.rename((kind, old), new)
    for index, question in _members(editor.data, "questions") if kind == "sites" else []:
        if part(question, "answers", old) is not None:
            editor.rename(("questions", index, "answers", old), new)
    if part(editor.data, "no_worse_than", "baseline") == old:
        editor.put(("no_worse_than", "baseline"), new)


def _write(request: HttpRequest, study: Study, editor: Editor, form: PartForm, kind: str, key: Any) -> HttpResponseBase:
    """Saves the form, and shows it again if there is more to do in it. With no key, it is a new part's."""
    if kind in NAMED:
        _name(editor, kind, key, posted(request, "name"))
        key = posted(request, "name")
    elif key is None and kind != "settings":
        editor.append((kind,), {})
        key = len(_members(editor.data, kind)) - 1
    form.write(editor, () if kind == "settings" else (kind, key))
    advice = ""
    if kind == "sites":
        take_home_page(editor, key)
        advice = propose_search_rules(editor, key) if posted(request, "action") == "propose" else ""
    to_outline = _save(request, study, editor.source, f"Saved. {advice}".strip())
    if not advice and not about(problems_in(editor.source), form.entries, kind, key):
        return to_outline
    places = [place for place, (other, _) in enumerate(_members(editor.data, kind)) if other == key]
    return redirect("console:edit", study.name, kind, *places)


@researchers
def edit(request: HttpRequest, name: str, kind: str, place: int | None = None) -> HttpResponseBase:
    """Without a place, adds a new one of this kind."""
    study = study_named(name, or_draft=True)
    if kind not in ENTRIES:
        raise UserError("The study has no such part.")
    editor = Editor(study.source)
    key = None if place is None else _key_at(editor, kind, place)
    value = editor.data if kind == "settings" else None if key is None else part(editor.data, kind, key)
    form = PartForm(ENTRIES[kind](editor.data), value, request.POST or None)
    label = posted(request, "name") if request.POST else key or ""
    if form.is_valid():
        try:
            return _write(request, study, editor, form, kind, key)
        except UserError as error:
            form.add_error(None, str(error))
    is_new = key is None and kind != "settings"
    context = {
        "study": study,
        "form": form,
        "heading": f"{'Add a' if is_new else 'Edit the'} {NOUNS.get(kind, kind)}",
        "kind": kind,
        "is_named": kind in NAMED,
        "label": label,
        "revision": posted(request, "revision") or revision(study),
        "problems": [] if is_new else about(problems_in(study.source), form.entries, kind, key),
    }
    return render(request, "console/part.html", context)


@researchers
@require_POST
def arrange(request: HttpRequest, name: str, kind: str, place: int) -> HttpResponseBase:
    study = study_named(name, or_draft=True)
    editor, action = Editor(study.source), posted(request, "action")
    key = _key_at(editor, kind, place)
    if action == "remove":
        editor.remove((kind, key))
        for index, _ in _members(editor.data, "questions") if kind == "sites" else []:
            editor.remove(("questions", index, "answers", key))
    elif kind not in NAMED:
        editor.move((kind, key), place + (1 if action == "down" else -1))
    return _save(request, study, editor.source)


@researchers
@require_POST
def import_questions(request: HttpRequest, name: str) -> HttpResponseBase:
    study = study_named(name, or_draft=True)
    editor = Editor(study.source)
    if posted(request, "replace"):
        editor.put(("questions",), [])
    taken = {str(part(question, "id")) for _, question in _members(editor.data, "questions")}
    with uploaded(request) as path:
        questions = read_questions(path, sites_in(editor.data), taken)
    for question in questions:
        editor.append(("questions",), question)
    return _save(request, study, editor.source, f"Imported {counted(len(questions), 'question')}.")


@researchers
def study_file(request: HttpRequest, name: str) -> HttpResponseBase:
    study = study_named(name, or_draft=True)
    if "save" in request.GET:
        return download(f"{name}.yaml", study.source, "application/yaml; charset=utf-8")
    source, error = posted(request, "source") + "\n" if request.POST else study.source, None
    if posted(request, "action") == "discard" and study.version:
        return _save(request, study, study.version.source, "The changes were discarded.")
    if request.POST:
        try:
            return _save(request, study, source)
        except UserError as refusal:
            error = refusal
    context = {"study": study, "source": source, "error": error, "problems": problems_in(study.source)}
    return render(
        request, "console/study_file.html", context | {"revision": posted(request, "revision") or revision(study)}
    )


@researchers
def regrade(request: HttpRequest, name: str) -> HttpResponseBase:
    study = study_named(name)
    if request.method != "POST":
        changes, regraded = regrading.preview_regrade(study, study.source)
        context = {"study": study, "changes": changes, "regraded": regraded, "revision": revision(study)}
        return render(request, "console/regrade.html", context)
    if posted(request, "revision") != revision(study) or not study.draft:
        raise UserError("The keys were changed again since this page was opened. Look at the changes once more.")
    _, regraded = regrading.regrade(study, study.source, request.user.get_username())
    messages.success(request, f"Corrected the key, and regraded {counted(len(regraded), 'answer')}.")
    return redirect("console:study", name)
