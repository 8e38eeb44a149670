"""A study file's mistakes, in the words of the forms that edit it."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from crawler.errors import UserError
from studysite.console.editor.entries import Entry
from studysite.console.editor.parts import ENTRIES, NOUNS, ordered_for
from studysite.design.editing import part
from studysite.design.loading import DesignError, Problem
from studysite.design.references import name_of
from studysite.design.values import fold
from studysite.questions.findings import Finding, Place


class Fault(NamedTuple):
    """A mistake, in the words of a form."""

    field: str | None  # the name of the form's field beside which it stands
    text: str


class _Rewording(NamedTuple):
    """How a form words a message about the file's keys. `key` and `words` may refer to the pattern's groups."""

    pattern: str
    key: str  # of the field that mends it, or "" if that is at the message's own place
    words: str


class _Location(NamedTuple):
    """A place in a study file, told by the part that holds it."""

    kind: str  # of the part
    key: Any  # of the part, or None for the settings or for a whole list
    within: Place


_TO_BE_GIVEN = "this is still to be given"
_REWORDED = [
    _Rewording(r"expected the key `(\w+)`(?:, or a `tree`)?", r"\1", _TO_BE_GIVEN),
    _Rewording(r"expected an answer for the site (.+)", r"\1", _TO_BE_GIVEN),
    _Rewording(r"expected a tree, with one item a line.*", "", _TO_BE_GIVEN),
    _Rewording(r"expected `pages`.*", "pages", "give the pages that count as found"),
    _Rewording(r"expected `correct`, or .*", "correct", "give one, or choose the kind “Find the page”"),
    _Rewording(
        r"expected an `id` and a `text`.*", "", "give an id and a text, or choose a built-in set under “What to ask”"
    ),
    _Rewording(r"expected a scale or choices, not both", "scale", "give a scale or choices, not both"),
    _Rewording(r"a built-in set takes no .*", "use", "a built-in set takes no id, text, scale or choices"),
    _Rewording(r"(.* turns search off), so .*", "search", r"\1, so tick this, or say above what the search is made of"),
    _Rewording(
        r"(hiding the box leaves the search usable): .*", "urls", r"\1, so give its addresses or index files too"
    ),
    _Rewording(r"expected `none`, or rules .*", "", "tick this, or say above what the search is made of"),
    _Rewording(r"(expected a value for .*) under the `words` (.*)", "", r"\1 among the Words \2"),
    _Rewording(r"expected at least (\d+)", "", r"give at least \1"),
]
_WITHOUT_FIELD = {
    "change": "Changes",
    "rename": "renamed link",
    "hide": "hidden element",
    "answers": "Answers",
    "add": "Added links",
    "links": "link",
    "name": "Name",
    "tree": "Tree",
}


def _reworded(finding: Finding) -> Finding:
    for rewording in _REWORDED:
        if match := re.fullmatch(rewording.pattern, finding.message):
            place = finding.place
            if rewording.key:
                place = (*place, match.expand(rewording.key))
            return Finding(place, match.expand(rewording.words))
    return Finding(finding.place, finding.message.replace("`", ""))


def _entry_for(place: Place, entries: Sequence[Entry]) -> Entry | None:
    """Return the innermost field that holds the place, or else the first field within it."""
    steps = tuple(map(fold, place))
    holding = []
    within = []
    for entry in entries:
        own = tuple(map(fold, entry.steps))
        if steps[: len(own)] == own:
            holding.append(entry)
        elif steps and own[: len(steps)] == steps:
            within.append(entry)
    if holding:
        return max(holding, key=lambda entry: len(entry.steps))
    return within[0] if within else None


def _step_in_words(step: str | int) -> str:
    if isinstance(step, int):
        return str(step + 1)
    return _WITHOUT_FIELD.get(step, f"“{step}”")


def _fault(finding: Finding, entries: Sequence[Entry]) -> Fault:
    place, message = _reworded(finding)
    if not message.endswith("?"):
        message = message.removesuffix(".") + "."
    if entry := _entry_for(place, entries):
        label = entry.label
        if entry.steps[0] == "answers":  # Each site has a field with this label.
            label += f" ({entry.steps[1]})"
        return Fault(entry.name, f"{label}: {message}")
    if place:
        return Fault(None, f"{' '.join(map(_step_in_words, place))}: {message}")
    return Fault(None, message[0].upper() + message[1:])


def _locate(place: Place) -> _Location:
    kind = fold(place[0]) if place else ""
    if kind not in NOUNS:
        return _Location("settings", None, place)
    key = place[1] if len(place) > 1 else None
    return _Location(kind, key, place[2:])


def about(problems: Iterable[Problem], entries: Sequence[Entry], kind: str, key: Any = None) -> list[Fault]:
    """Return those of the problems that are in one part, each beside the one of its `entries` that mends it.

    The part is the settings, or the site, treatment, question or item with this key, or with no key their whole list.
    """
    faults = []
    for problem in problems:
        location = _locate(problem.place)
        if location.kind == kind and location.key == key:
            faults.append(_fault(Finding(location.within, problem.message), entries))
    return faults


def reasons(refusal: UserError, data: Any) -> list[str]:
    """Return why a study file was not stored, as sentences. `data` is the file's, or None."""
    if isinstance(refusal, DesignError):
        return by_line(refusal.problems, data)
    return [str(refusal)]


def by_line(problems: Iterable[Problem], data: Any) -> list[str]:
    """Return each problem as a sentence that names its line, part and field. `data` is the study file's, or None."""
    entries = {kind: make(data) for kind, make in ENTRIES.items()}
    texts = []
    for problem in problems:
        kind, key, within = _locate(problem.place)
        where = f"Line {problem.line}"
        if key is not None:
            where += f", {NOUNS[kind]} {name_of(data, kind, key) or key + 1}"
        elif kind in NOUNS:
            where += f", {kind}"
        if problem.place:
            fault = _fault(Finding(within, problem.message), ordered_for(part(data, kind, key), entries[kind]))
            texts.append(f"{where}. {fault.text}")
        else:
            texts.append(f"{where}: {problem.message.replace('`', '')}.")
    return texts
