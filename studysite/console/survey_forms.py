"""The form that starts a survey."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.core import signing
from django.core.files import File
from django.core.files.base import ContentFile

from analysis.survey.sitelist import MAX_SITES, ListedSite, merged, read_sites
from studysite.console.crawl_forms import LimitsForm
from studysite.console.fields import name_field
from studysite.console.files import on_disk
from studysite.console.forms import as_field_error
from studysite.crawls.models import Survey
from studysite.jobs.surveys import difference

_SALT = "survey-sites"


class SurveyForm(LimitsForm):
    """A survey to start or resume. `cleaned_data["sites"]` holds the typed sites and those of the file together."""

    name = name_field("With the name and the list of an earlier survey, this resumes it.")
    sites = forms.CharField(
        label="Sites, one a line",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="Each address may have a name beside it.",
    )
    file = forms.FileField(
        label="More sites, from a spreadsheet",
        required=False,
        help_text="With a column of addresses, and any of name, domains and group.",
    )
    kept = forms.CharField(required=False)
    existing = forms.ChoiceField(
        label="The survey of this name",
        required=False,
        choices={
            "": "Leave it as it is",
            "add": "Add these sites to it",
            "replace": "Replace its list, and delete the other crawls",
        },
    )
    kept_sites: Sequence[ListedSite] = ()
    is_name_taken = False

    def clean_sites(self) -> list[ListedSite]:
        """Return the sites that were typed."""
        typed = self.cleaned_data["sites"]
        if not typed.strip():
            return []
        return _read(ContentFile(typed.encode(), "The list"))

    def clean_file(self) -> list[ListedSite]:
        """Return the sites of the uploaded file."""
        file = self.cleaned_data["file"]
        return _read(file) if file else []

    def clean_kept(self) -> list[ListedSite]:
        """Return the sites of the file that an earlier, refused form had, unless a new file replaces them."""
        if not self.cleaned_data["kept"] or "file" in self.files:
            return []
        try:
            return [ListedSite(*site) for site in signing.loads(self.cleaned_data["kept"], salt=_SALT)]
        except signing.BadSignature:
            self.add_error("file", "Choose the file again.")
            return []

    def clean(self) -> dict[str, Any] | None:
        """Join the typed sites with the file's, and check their number and the survey's name."""
        self.kept_sites = self.cleaned_data.get("file") or self.cleaned_data.get("kept") or []
        if not self.has_error("sites") and not self.has_error("file"):
            sites = merged([*self.kept_sites, *self.cleaned_data["sites"]])
            self.cleaned_data["sites"] = sites
            if not 0 < len(sites) <= MAX_SITES:
                self.add_error("sites", f"Give between 1 and {MAX_SITES:,} sites, here or in a spreadsheet.")
            else:
                self._ask_about_existing(sites)
        return super().clean()

    def _ask_about_existing(self, sites: list[ListedSite]) -> None:
        survey = Survey.objects.filter(name=self.cleaned_data.get("name")).first()
        if survey is None or not (change := difference(survey, sites)):
            return
        self.is_name_taken = True
        if not self.cleaned_data.get("existing"):
            self.add_error("name", f"{change} Choose another name, or say below what to do with that survey.")

    def kept_value(self) -> str:
        """Return the file's sites as the value of a tick box, since a browser never chooses a file again by itself."""
        return signing.dumps(self.kept_sites, salt=_SALT, compress=True)

    def limit_fields(self) -> list[forms.BoundField]:
        """Return the fields for the crawls' limits, which the page shows apart."""
        return [self[name] for name in LimitsForm.base_fields]


def _read(file: "File[Any]") -> list[ListedSite]:
    with as_field_error(), on_disk(file) as path:
        return read_sites(path)
