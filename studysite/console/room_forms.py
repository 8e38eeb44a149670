"""The forms that a proctor fills in."""

from typing import Any

from django import forms

from studysite.console.forms import as_field_error
from studysite.studies.codes import MAX_CODES, tidy_session_name
from studysite.studies.proctoring import MAX_ADDED_MINUTES


class _NumberField(forms.DecimalField):
    """Takes a decimal comma too."""

    widget = forms.TextInput({"inputmode": "decimal"})

    def to_python(self, value: Any) -> Any:
        return super().to_python((value or "").replace(",", "."))


class CodesForm(forms.Form):
    """How many codes to issue, and for which lab session."""

    session = forms.CharField(
        label="Lab session",
        help_text="A new name opens a new lab session.",
        widget=forms.TextInput({"list": "names", "placeholder": "Monday morning", "autocomplete": "off"}),
    )
    count = forms.IntegerField(label="Number of codes", min_value=1, max_value=MAX_CODES, initial=20)
    hold = forms.BooleanField(label="Start everyone together", required=False)
    pilot = forms.BooleanField(label="These are for a pilot", required=False)

    def clean_session(self) -> str:
        """Return the lab session's name as it will be stored."""
        with as_field_error():
            return tidy_session_name(self.cleaned_data["session"])


class SessionNoteForm(forms.Form):
    """A note on a whole lab session."""

    text = forms.CharField(label="A note on this lab session", error_messages={"required": "The note is empty."})


class AddTimeForm(forms.Form):
    """More time for one participant."""

    minutes = _NumberField(label="Add minutes", initial=5)

    def clean_minutes(self) -> float:
        """Return the minutes as a float, if so many may be added at once."""
        minutes = float(self.cleaned_data["minutes"])
        if not 0 < minutes <= MAX_ADDED_MINUTES:
            raise forms.ValidationError(f"Add more than 0 and at most {MAX_ADDED_MINUTES} minutes.")
        return minutes


class ReasonForm(forms.Form):
    """The text of a note, or the reason for ending or excluding."""

    use_required_attribute = False  # "Include again" shares this form, and needs no text.

    text = forms.CharField(
        label="A note, or a reason",
        error_messages={"required": "Write the note or the reason here. The report lists the reasons."},
    )


class WithdrawalForm(forms.Form):
    """Confirms an erasure, by asking for the participant's label."""

    text = forms.CharField(widget=forms.TextInput({"id": "erase", "autocomplete": "off"}))

    def __init__(self, participant_label: str, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.participant_label = participant_label
        self.fields["text"].label = f"If they withdraw, type {participant_label}"

    def clean_text(self) -> None:
        """Refuse anything but the participant's label, in either case."""
        if self.cleaned_data["text"].upper() != self.participant_label:
            raise forms.ValidationError(f"Nothing was erased. To go ahead, type {self.participant_label}.")


class PaymentForm(forms.Form):
    """All that a participant has been given so far."""

    amount = _NumberField(min_value=0, max_digits=14, decimal_places=2)
