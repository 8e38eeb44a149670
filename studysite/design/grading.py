"""Whether an answer is correct."""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal

from crawler.urls import identity, resolve, route
from studysite.design.schema import Task

_QUOTES = str.maketrans("‘’“”–—−", "''\"\"---")
_AMOUNT = re.compile(r"[£€$¥]? ?([-+]?(?:\d[\d.,' ]*|[.,]\d+)) ?[£€$¥%]?")
_WRITINGS = [
    (re.compile(rf"[-+]?(?:[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|0|[1-9]\d*|(?=[{mark}]))(?:[{mark}]\d+)?"), mark)
    for group, mark in ((",", "."), (".", ","))
]


def _plain(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold().translate(_QUOTES)
    return " ".join(folded.split()).strip("\"'").rstrip(".!").strip() or folded.strip()


def same_text(one: str, other: str) -> bool:
    """Letter case, spacing, quotation marks and a closing full stop make no difference."""
    return _plain(one) == _plain(other)


def numbers_in(text: str) -> list[Decimal]:
    """What the text may mean as a number: first with a decimal point, then with a decimal comma.

    A number with a leading zero is a code, such as a telephone number, and is compared as text.
    """
    amount = _AMOUNT.fullmatch(_plain(text))
    digits = amount[1].strip() if amount else ""
    return [
        Decimal(re.sub(rf"[^-\d{mark}]", "", digits).replace(",", "."))
        for writing, mark in _WRITINGS
        if digits and writing.fullmatch(digits)
    ]


def typed_url(text: str) -> str | None:
    """An address as it is copied from an address bar, which may hide its scheme."""
    text = text.strip()
    return resolve(text if "://" in text else f"http://{text}") if text else None


def is_correct(task: Task, answer: str, evidence: str, page_of: Callable[[str], str] = identity) -> bool:
    """`page_of` gives one key for all the addresses of a page."""
    if task.kind == "page":
        url = typed_url(evidence)
        keys = [key for key in task.pages if route(key).rstrip("/") in ("", route(evidence).rstrip("/"))]
        return url is not None and page_of(url) in map(page_of, keys)
    if task.kind == "choice":
        # Choices may differ in letter case alone, so a key that names one exactly means only that one.
        return any(answer == key if key in task.choices else same_text(answer, key) for key in task.correct)
    return any(
        same_text(answer, key)
        or any(abs(given - wanted) <= task.tolerance for wanted in numbers_in(key)[:1] for given in numbers_in(answer))
        for key in task.correct
    )
