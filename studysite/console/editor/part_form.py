"""The form that edits one part of a study: its settings, or one site, treatment, question or item."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS

from crawler.folders import NAME_PATTERN, NAME_RULE
from studysite.console.editor.entries import Entry
from studysite.console.editor.problems import Fault
from studysite.design.editing import Editor, part
from studysite.questions.findings import Place


class Section(NamedTuple):
    """The fields under one heading. The `rare` ones are folded away unless one has a value or an error."""

    heading: str
    usual: list[forms.BoundField]
    rare: list[forms.BoundField]
    is_unfolded: bool


class PartForm(forms.Form):
    """A field for each of the `entries`, showing what the part's `value` in the study file holds."""

    def __init__(self, entries: Sequence[Entry], value: Any, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.entries = entries
        self._group_of = {entry.name: entry.group for entry in entries}
        for entry in entries:
            shown = entry.shown(part(value, *entry.steps))
            field = entry.form_field(shown)
            field.label = entry.label
            field.help_text = entry.hint
            field.initial = shown
            field.required = False
            self.fields[entry.name] = field

    def ask_for_name(self, name: str, taken: Collection[str]) -> None:
        """Add a first field, for the name of a site or a treatment. It shows `name`, and refuses any that is taken."""

        def is_free(typed: str) -> None:
            if typed in taken:
                raise forms.ValidationError(f"Name: {typed} is taken. Choose another.")

        advice = f"Name: use {NAME_RULE}."
        self.fields["name"] = forms.RegexField(
            rf"\A(?:{NAME_PATTERN})\Z",
            strip=True,
            initial=name,
            help_text="Letters, digits, dots and dashes. The report uses it.",
            validators=[is_free],
            error_messages={"required": advice, "invalid": advice},
        )
        self._group_of = {"name": ""} | self._group_of

    def propose(self, values: Mapping[str, str]) -> None:
        """Show these values, by their fields' names, in the form of a new part. They are written like any typed."""
        self.initial = dict(values)

    def show_error(self, name: str | None, message: str) -> None:
        """Do as `add_error` does, but also on a form that shows a stored draft, and so has not been submitted."""
        if name and not self.errors:
            self.fields[name].widget.attrs["autofocus"] = True  # It may be far down the page.
        self.errors.setdefault(name or NON_FIELD_ERRORS, self.error_class()).append(message)

    def show_faults(self, faults: Iterable[Fault]) -> None:
        """Show each of the study file's mistakes beside the field that mends it."""
        for fault in faults:
            self.show_error(fault.field, fault.text)

    @property
    def groups(self) -> dict[str, list[forms.BoundField]]:
        """The fields under each heading, in order. Those with no heading are under ""."""
        groups: dict[str, list[forms.BoundField]] = {}
        for name, group in self._group_of.items():
            groups.setdefault(group, []).append(self[name])
        return groups

    @property
    def sections(self) -> list[Section]:
        """The same fields as `groups`, with the rare ones apart."""
        unset = {entry.name: entry.shown(None) for entry in self.entries if entry.is_rare}
        sections = []
        for heading, fields in self.groups.items():
            usual = [field for field in fields if field.name not in unset]
            rare = [field for field in fields if field.name in unset]
            is_unfolded = any(field.errors or field.value() != unset[field.name] for field in rare)
            sections.append(Section(heading, usual, rare, is_unfolded))
        return sections

    def write(self, editor: Editor, place: Place) -> None:
        """Write the fields that were changed into the part at this place. All else stays as it was written."""
        for entry in sorted(self.entries, key=lambda entry: len(entry.steps)):  # A whole, before its parts.
            typed = self.cleaned_data[entry.name]
            before = self.fields[entry.name].initial
            if isinstance(typed, str):
                typed = typed.replace("\r\n", "\n")
                before = before.strip()
            if typed != before:
                editor.replace((*place, *entry.steps), entry.stored(typed), keep=len(place))
