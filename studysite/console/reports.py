"""A study's report and export, which a worker makes on request."""

from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse

from crawler.errors import UserError
from studysite.console.access import researchers, study_named
from studysite.console.files import REPORT_POLICY
from studysite.console.forms import wants_to_save
from studysite.console.job_results import result_of, stored_file
from studysite.console.link_back import with_link_back
from studysite.exports.stamps import data_stamp
from studysite.jobs.kinds import Download
from studysite.studies.models import Cohort

_DOWNLOADS = {
    "html": "Writing the report",
    "brief": "Writing the brief report",
    "pdf": "Printing the report",
    "zip": "Writing the export",
    "sites": "Writing the export and the snapshots",
}


@researchers
def results(request: HttpRequest, name: str, cohort: str, suffix: str) -> HttpResponseBase:
    """Show or download one cohort's report or export, or a waiting page until a worker has made it."""
    study = study_named(name)
    if cohort not in Cohort.values or suffix not in _DOWNLOADS:
        raise UserError("There is no such report.")
    result = result_of(request, Download(name, cohort, suffix), data_stamp(study, cohort), _DOWNLOADS[suffix])
    response: HttpResponseBase
    if suffix == "html" and not wants_to_save(request):
        with default_storage.open(result.file) as file:
            overview_url = reverse("console:study", args=[name])
            response = HttpResponse(with_link_back(file.read(), overview_url, f"Back to {name}"))
    elif suffix == "brief":
        response = stored_file(result, f"{name}-{cohort}-brief.html")
    elif suffix == "sites":
        response = stored_file(result, f"{name}-{cohort}-with-sites.zip")
    else:
        response = stored_file(result, f"{name}-{cohort}.{suffix}")
    response["Content-Security-Policy"] = REPORT_POLICY
    return response
