"""Form fields that each stand for one place in a study file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django import forms

from studysite.design.editing import as_list
from studysite.questions.findings import Place

_MIN_ROWS = 2
_MAX_ROWS = 14
_TRUE = ("true", "t", "yes", "y", "on", "1")


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


@dataclass(frozen=True)
class Entry:
    """One line of text. `place` counts from the part that the form edits, with dots between its steps."""

    place: str | Place
    label: str
    hint: str = ""
    group: str = ""
    attributes: Mapping[str, object] = field(default_factory=dict)
    is_rare: bool = field(default=False, kw_only=True)  # The form folds such a field away until it is used.

    @property
    def steps(self) -> Place:
        """The keys that lead from the part to this value."""
        if isinstance(self.place, str):
            return tuple(self.place.split("."))
        return self.place

    @property
    def name(self) -> str:
        """The name of the form's field."""
        return "-".join(map(str, self.steps))

    def form_field(self, shown: Any) -> forms.Field:
        """Return a field that can edit this value, which comes from `shown`."""
        return forms.CharField(widget=forms.TextInput(dict(self.attributes)))

    def shown(self, value: Any) -> Any:
        """Return what the field shows for a value of the study file. The value is None if the file has none."""
        return "" if value is None else str(value)

    def stored(self, typed: Any) -> Any:
        """Return what the study file should hold for the field's cleaned value, or None to leave the key out."""
        return typed or None


class Prose(Entry):
    """Text of several lines."""

    def form_field(self, shown: Any) -> forms.Field:
        """Return a text area that is about as high as its text."""
        rows = min(shown.count("\n") + _MIN_ROWS, _MAX_ROWS)
        return forms.CharField(widget=forms.Textarea({"rows": rows, **self.attributes}))


class Lines(Prose):
    """A list, with one item on each line."""

    def shown(self, value: Any) -> Any:
        """Return the items, each on a line."""
        return "\n".join(as_list(value))

    def stored(self, typed: Any) -> Any:
        """Return the lines that are not blank, or None if there are none."""
        return _lines(typed) or None


class GivenGroups(Lines):
    """The groups of a card sort, where the word `open` stands for none."""

    def shown(self, value: Any) -> Any:
        """Return the groups, each on a line."""
        return "" if str(value).lower() == "open" else super().shown(value)


class Pairs(Prose):
    """Names with their values, as `name: value` on each line."""

    def shown(self, value: Any) -> Any:
        """Return a line for each name. Several values are joined by commas."""
        if not isinstance(value, dict):
            return ""
        return "\n".join(f"{name}: {', '.join(as_list(given))}" for name, given in value.items())

    def stored(self, typed: Any) -> Any:
        """Return the values by name, or None if there are none."""
        pairs = {}
        for line in _lines(typed):
            name, _, value = line.partition(":")
            pairs[name.strip()] = value.strip()
        return pairs or None


class PairsOfLists(Pairs):
    """Names that each have a list of words, parted by commas or spaces."""

    def stored(self, typed: Any) -> Any:
        """Return the lists by name, or None if there are none."""
        pairs = super().stored(typed)
        if pairs is None:
            return None
        return {name: value.replace(",", " ").split() for name, value in pairs.items()}


@dataclass(frozen=True)
class Choice(Entry):
    """One of `choices`, which holds each value's label. The first is the default."""

    choices: Mapping[str, str] = field(default_factory=dict)

    def form_field(self, shown: Any) -> forms.Field:
        """Return a list that also offers the present value, so that a mistake in the file is not silently changed."""
        offered = dict(self.choices)
        offered.setdefault(shown, shown)
        return forms.ChoiceField(choices=offered)

    def shown(self, value: Any) -> Any:
        """Return the choice that the value names in any letter case, or else the value as written, or the default."""
        text = super().shown(value)
        if text.lower() in self.choices:
            return text.lower()
        return text or next(iter(self.choices))


class ChoiceOfLists(Choice):
    """A choice among lists of words. Each value in `choices` has its words in alphabetical order, parted by spaces."""

    def shown(self, value: Any) -> Any:
        """Return the choice that has these words."""
        return " ".join(sorted({word.lower() for word in as_list(value)}))

    def stored(self, typed: Any) -> Any:
        """Return the words, or None if there are none."""
        return typed.split() or None


@dataclass(frozen=True)
class Flag(Entry):
    """A box to tick."""

    default: bool = False

    def form_field(self, shown: Any) -> forms.Field:
        """Return a checkbox."""
        return forms.BooleanField()

    def shown(self, value: Any) -> Any:
        """Return whether the box is ticked."""
        if value is None:
            return self.default
        return str(value).lower() in _TRUE

    def stored(self, typed: Any) -> Any:
        """Return "true" or "false", or None for the default."""
        if typed == self.default:
            return None
        return str(typed).lower()


class NoSearch(Flag):
    """The box that stands for `search: none`."""

    def shown(self, value: Any) -> Any:
        """Return whether the file has a word in place of rules."""
        return isinstance(value, str)

    def stored(self, typed: Any) -> Any:
        """Return "none" if the box is ticked, or else None."""
        return "none" if typed else None
