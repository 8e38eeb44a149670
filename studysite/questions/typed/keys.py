"""Telling two spellings of an answer from two halves of one."""

import re

from studysite.questions.text import plain
from studysite.questions.typed.number_words import LANGUAGES, in_figures

_BARE_NUMBER = re.compile(r"[-+]?[£€$¥₹]?\d+(?:\.\d+)?%?")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_STARTS_WITH_NUMBER = re.compile(r"[-+]?[£€$¥₹]?\d")
_MAX_LENGTH = 80


def may_be_one_answer(one: str, other: str) -> bool:
    """Tell whether two keys, with a comma between them, could be meant as a single answer.

    >>> may_be_one_answer("Paris", "Texas"), may_be_one_answer("2.5", "two and a half")
    (True, False)
    """
    shorter, longer = sorted((plain(one), plain(other)), key=len)
    if len(longer) > _MAX_LENGTH:
        return True
    is_abbreviation = longer.isalpha() and longer.startswith(shorter) and longer != shorter
    return not (is_abbreviation or any(_are_numbers(shorter, longer, language) for language in LANGUAGES))


def _are_numbers(one: str, other: str, language: str) -> bool:
    """Whether they give the same number, or else a bare one and another. "2 years, 6 months" does neither."""
    texts = [in_figures(one, language), in_figures(other, language)]
    if not all(map(_STARTS_WITH_NUMBER.match, texts)):
        return False
    return _NUMBER.findall(texts[0]) == _NUMBER.findall(texts[1]) or any(map(_BARE_NUMBER.fullmatch, texts))
