"""The study file as text."""

from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from crawler.errors import UserError
from studysite.console.access import researchers, study_named
from studysite.console.editor.forms import StudyFileForm, revision_to_show
from studysite.console.editor.problems import by_line, reasons
from studysite.console.editor.saving import save
from studysite.console.files import download
from studysite.console.forms import chosen_action, wants_to_save
from studysite.design.loading import DesignError, Document
from studysite.studies.drafts import problems_in
from studysite.studies.models import Study


@researchers
def edit(request: HttpRequest, name: str) -> HttpResponseBase:
    """Show the study file as text to edit, save that text, discard its draft, or download it."""
    study = study_named(name, or_draft=True)
    if wants_to_save(request):
        return download(f"{name}.yaml", study.source, "application/yaml; charset=utf-8")
    form = StudyFileForm(request.POST)
    if form.text("action"):
        return _discard_draft(request, study)
    if request.method == "POST":
        source = form.text("source") + "\n"
        try:
            onwards = save(request, study, source)
            return redirect("console:study-file", name) if problems_in(source) else onwards
        except UserError as refusal:
            faults = reasons(refusal, _data_in(source))
    else:
        source = study.source
        faults = by_line(problems_in(source), _data_in(source))
    context = {
        "study": study,
        "source": source,
        "faults": faults,
        "is_refused": request.method == "POST",
        "revision": revision_to_show(request, study),
    }
    return render(request, "console/study_file.html", context)


def _discard_draft(request: HttpRequest, study: Study) -> HttpResponseBase:
    """Go back to the last usable design. A study that never had one has no such action."""
    chosen_action(request, ["discard"] if study.version else [])
    assert study.version is not None
    return save(request, study, study.version.source, "The changes were discarded.")


def _data_in(source: str) -> Any:
    """Return a study file's data, or None if it is not YAML that can be read."""
    try:
        return Document(source, is_new=True).data
    except DesignError:
        return None
