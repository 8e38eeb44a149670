"""Form fields that each stand for one place in a study file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django import forms

from studysite.design.checks import Place
from studysite.design.editing import Editor, part


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _listed(value: Any) -> list[str]:
    return list(map(str, value)) if isinstance(value, list) else [str(value)] if value else []


@dataclass(frozen=True)
class Entry:
    """One line of text. `place` counts from the part that the form edits, with dots between its steps."""

    place: str | Place
    label: str
    hint: str = ""
    group: str = ""
    attributes: Mapping[str, object] = field(default_factory=dict)

    @property
    def steps(self) -> Place:
        return tuple(self.place.split(".")) if isinstance(self.place, str) else self.place

    @property
    def name(self) -> str:
        return "-".join(map(str, self.steps))

    def form_field(self, shown: Any) -> forms.Field:
        return forms.CharField(widget=forms.TextInput(dict(self.attributes)))

    def shown(self, value: Any) -> Any:
        return "" if value is None else str(value)

    def stored(self, typed: Any) -> Any:
        return typed or None


class Prose(Entry):
    def form_field(self, shown: Any) -> forms.Field:
        rows = min(max(shown.count("\n") + 2, 2), 14)
        return forms.CharField(widget=forms.Textarea({"rows": rows, **self.attributes}))


class Lines(Prose):
    def shown(self, value: Any) -> Any:
        return "\n".join(_listed(value))

    def stored(self, typed: Any) -> Any:
        return _lines(typed) or None


class Pairs(Prose):
    """`name: value` on each line."""

    def shown(self, value: Any) -> Any:
        pairs = value.items() if isinstance(value, dict) else ()
        return "\n".join(f"{name}: {', '.join(_listed(given))}" for name, given in pairs)

    def stored(self, typed: Any) -> Any:
        pairs = (line.partition(":") for line in _lines(typed))
        return {name.strip(): value.strip() for name, _, value in pairs} or None


class PairsOfLists(Pairs):
    def stored(self, typed: Any) -> Any:
        return {name: value.replace(",", " ").split() for name, value in (super().stored(typed) or {}).items()} or None


@dataclass(frozen=True)
class Choice(Entry):
    choices: Mapping[str, str] = field(default_factory=dict)

    def form_field(self, shown: Any) -> forms.Field:
        return forms.ChoiceField(choices={**self.choices, shown: self.choices.get(shown, shown)})

    def shown(self, value: Any) -> Any:
        text = super().shown(value)
        return text.lower() if text.lower() in self.choices else text or next(iter(self.choices))


@dataclass(frozen=True)
class Flag(Entry):
    default: bool = False

    def form_field(self, shown: Any) -> forms.Field:
        return forms.BooleanField()

    def shown(self, value: Any) -> Any:
        return self.default if value is None else str(value).lower() in ("true", "t", "yes", "y", "on", "1")

    def stored(self, typed: Any) -> Any:
        return None if typed == self.default else str(typed).lower()


class NoSearch(Flag):
    def shown(self, value: Any) -> Any:
        return isinstance(value, str)

    def stored(self, typed: Any) -> Any:
        return "none" if typed else None


class PartForm(forms.Form):
    """Writes only the fields that were changed, so that all else stays as it was written."""

    def __init__(self, entries: Sequence[Entry], value: Any, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.entries = entries
        for entry in entries:
            shown = entry.shown(part(value, *entry.steps))
            made = self.fields[entry.name] = entry.form_field(shown)
            made.label, made.help_text, made.initial, made.required = entry.label, entry.hint, shown, False

    @property
    def groups(self) -> list[tuple[str, list[forms.BoundField]]]:
        names = dict.fromkeys(entry.group for entry in self.entries)
        return [(name, [self[entry.name] for entry in self.entries if entry.group == name]) for name in names]

    def write(self, editor: Editor, place: Place) -> None:
        for entry in sorted(self.entries, key=lambda entry: len(entry.steps)):  # A whole, before its parts.
            typed, before = self.cleaned_data[entry.name], self.fields[entry.name].initial
            if isinstance(typed, str):
                typed, before = typed.replace("\r\n", "\n"), before.strip()
            if typed != before:
                editor.replace((*place, *entry.steps), entry.stored(typed), keep=len(place))
