"""Who may open a page, and what they see when they make a mistake."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme

from crawler.errors import UserError
from studysite.console.job_results import NotReady
from studysite.studies.lifecycle import find_study
from studysite.studies.models import Cohort, Study

View = Callable[..., HttpResponseBase]


def back(request: HttpRequest) -> HttpResponseBase:
    """Redirect to the page that sent this form, or to the list of studies if that is not one of ours."""
    page = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(page, request.get_host()):
        return redirect(page)
    return redirect("console:home")


def _guarded(view: View, needs_researcher: bool) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        if needs_researcher and not request.user.is_staff:
            return render(request, "console/refusal.html", {"reason": "This page is for researchers."}, status=403)
        try:
            return view(request, **parts)
        except NotReady as waiting:
            return waiting.page
        except UserError as error:
            if request.method != "POST":
                return render(request, "console/refusal.html", {"reason": error}, status=404)
            messages.error(request, str(error))
            return back(request)
        finally:
            timezone.deactivate()

    return guarded


def researchers(view: View) -> View:
    """Guard a view, so that only a researcher who is signed in may open it.

    A UserError from the view becomes a 404 page, or after a form a message on the page that sent it.
    """
    return _guarded(view, needs_researcher=True)


def proctors_too(view: View) -> View:
    """Guard a view as `researchers` does, but let proctors open it too."""
    return _guarded(view, needs_researcher=False)


def check_cohort(cohort: str) -> None:
    """Raise UserError unless this part of an address names a cohort."""
    if cohort not in Cohort.values:
        raise UserError("There is no such cohort.")


def study_named(name: str, or_draft: bool = False) -> Study:
    """Return the study, and show this request's times in its zone. Raises UserError if there is no such study."""
    study = find_study(name, or_draft)
    if study.version and study.design.time_zone:
        timezone.activate(study.design.time_zone)
    return study
