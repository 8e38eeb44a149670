"""The forms that make and change a link."""

from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone

from studysite.console.forms import as_field_error
from studysite.design.schema import Design
from studysite.studies.codes import tidy_session_name
from studysite.studies.links import MAX_PLACES, LinkWish, closing_time
from studysite.studies.models import Cohort, Link


class LimitsForm(forms.Form):
    """How many people a link admits, and until when."""

    places = forms.IntegerField(
        label="Places",
        help_text="How many may complete it. Empty for no limit.",
        required=False,
        min_value=1,
        max_value=MAX_PLACES,
    )
    closes = forms.DateField(
        label="Last day",
        help_text="Empty to keep it open.",
        required=False,
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
    )

    def __init__(self, design: Design, data: Any, link: Link | None = None) -> None:
        self._design = design
        self._closes_at = link.closes_at if link else None
        last_day = timezone.localdate(self._closes_at) if self._closes_at else None
        super().__init__(data, initial={"places": link.places if link else None, "closes": last_day})

    def clean_closes(self) -> datetime | None:
        """Return the end of the last day. A closing time whose day was left as it is stays as it is."""
        if "closes" not in self.changed_data:
            return self._closes_at
        day = self.cleaned_data["closes"]
        with as_field_error():
            return closing_time(self._design, day) if day else None


class LinkForm(LimitsForm):
    """A new link."""

    name = forms.CharField(
        label="Name",
        help_text="For you. Participants do not see it.",
        widget=forms.TextInput({"placeholder": "Newsletter", "autocomplete": "off"}),
    )
    personal = forms.BooleanField(label="Make a personal link for each place, to mail-merge", required=False)
    skips_panel = forms.BooleanField(label="These people do not come from the panel", required=False)
    pilot = forms.BooleanField(label="This is for a pilot", required=False)

    def clean_name(self) -> str:
        """Return the name as it will be stored."""
        with as_field_error():
            return tidy_session_name(self.cleaned_data["name"])

    def wish(self) -> LinkWish:
        """Return the link that a valid form asks for."""
        given = self.cleaned_data
        return LinkWish(
            name=given["name"],
            places=given["places"],
            closes_at=given["closes"],
            cohort=Cohort.PILOT if given["pilot"] else Cohort.REAL,
            is_personal=given["personal"],
            skips_panel=given["skips_panel"],
        )
