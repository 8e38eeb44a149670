"""Storing an edited study file, and saying truly what became of it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect

from analysis.words import counted
from crawler.errors import UserError
from studysite.console.editor.forms import ChangeForm
from studysite.console.editor.part_form import PartForm
from studysite.console.editor.problems import reasons
from studysite.design.editing import Editor
from studysite.design.loading import check_new
from studysite.studies.drafts import problems_in, save_draft
from studysite.studies.lifecycle import removal_note
from studysite.studies.models import Study
from studysite.studies.regrading import outdated_outcomes


def save(request: HttpRequest, study: Study, source: str, said: str = "") -> HttpResponseBase:
    """Store the source, which may be a draft, and lead on to the design or to a regrade of the pilots.

    `said` tells what was done. Raises UserError if nothing was stored.
    """
    check_new(source, stored=study.source)
    dropped = save_draft(study, source, ChangeForm(request.POST).text("revision"))
    if dropped:
        messages.warning(request, removal_note(dropped))
    if problems_in(source):
        messages.warning(request, f"{said} Kept as a draft, since the design cannot be used yet.".strip())
        return redirect("console:design", study.name)
    messages.success(request, f"Saved. {said}".strip())
    version = study.version_id
    study.refresh_from_db()
    may_regrade = study.version_id != version and not study.is_frozen
    if may_regrade and (outdated := outdated_outcomes(study, study.design)):
        messages.warning(request, f"These keys would grade {counted(len(outdated), 'stored answer')} differently.")
        return redirect("console:regrade", study.name)
    return redirect("console:design", study.name)


def save_or_refuse(
    request: HttpRequest, study: Study, editor: Editor, form: PartForm, said: str = ""
) -> HttpResponseBase | None:
    """Save the editor's file as `save` does. If it is refused, return None, with the reasons in the form."""
    try:
        return save(request, study, editor.source, said)
    except UserError as refusal:
        for text in reasons(refusal, editor.data):
            form.add_error(None, text)
        return None
