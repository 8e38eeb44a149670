"""A study file's mistakes, in the words of the forms that edit it."""

import re
from collections.abc import Sequence

from studysite.console.editor.entries import Entry
from studysite.console.editor.parts import NOUNS
from studysite.design.checks import Place
from studysite.design.loading import Problem
from studysite.design.values import fold

_MISSING = re.compile(r"expected the key `(\w+)`")


def _in_form_words(place: Place, message: str, entries: Sequence[Entry]) -> str:
    if missing := _MISSING.fullmatch(message):
        place, message = (*place, missing[1]), "this is still to be given"
    steps = tuple(map(fold, place))
    named = [entry for entry in entries if steps[: len(entry.steps)] == tuple(map(fold, entry.steps))]
    if entry := max(named, key=lambda entry: len(entry.steps), default=None):
        where = entry.label + (f" ({entry.steps[1]})" if entry.steps[0] == "answers" else "")
    else:
        where = " › ".join(map(str, place)).capitalize()
    message = message.replace("`", "")
    return f"{where}: {message}." if where else f"{message[0].upper()}{message[1:]}."


def about(problems: Sequence[Problem], entries: Sequence[Entry], kind: str, key: str | int | None = None) -> list[str]:
    """Those of the settings, of one site, treatment, question or item, or with no key of their whole list."""

    def is_here(place: Place) -> bool:
        top = fold(place[0]) if place else ""
        if kind == "settings":
            return top not in NOUNS
        return top == kind and place[1:2] == (() if key is None else (key,))

    skipped = 0 if kind == "settings" else 2
    return [_in_form_words(found.place[skipped:], found.message, entries) for found in problems if is_here(found.place)]
