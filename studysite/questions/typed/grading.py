"""Whether a typed answer says what the key says."""

import re
from datetime import time

from studysite.questions.task import Task
from studysite.questions.text import folded, plain, same_text, text_key
from studysite.questions.typed.amounts import Amount, is_quantity, read_amount, units_agree
from studysite.questions.typed.dates import Date, asks_for_date, read_date
from studysite.questions.typed.number_words import in_figures
from studysite.questions.typed.times import asks_for_time, read_time
from studysite.questions.typed.units import named_in

_MAX_VALUE_LENGTH = 80  # Anything longer is prose, and is compared as text.
_LIST_COMMA = re.compile(r",(?!\d)")
_RANGE_START = re.compile(r"^(?:from|between|von|vom|zwischen) ")
_RANGE_MARK = re.compile(r" (?:to|until|till|bis|bis zum) | ?- ?")


def is_correct(task: Task, answer: str) -> bool:
    """Return whether a typed answer matches any of the task's keys."""
    return any(matches(task, answer, key) for key in task.correct) or _lists_keys(task, answer)


def matches(task: Task, answer: str, key: str) -> bool:
    """Return whether the answer is the key's text, or the same amount, date, time of day or range of these."""
    if same_text(answer, key):
        return True
    if max(len(answer), len(key)) > _MAX_VALUE_LENGTH:
        return False
    is_first_key = key == task.correct[0]
    if _same_value_or_range(task, answer, key, is_first_key):
        return True
    counts = named_in(task.text).counts
    answer_in_figures = in_figures(answer, task.language, counts)
    key_in_figures = in_figures(key, task.language, counts)
    return _same_value_or_range(task, answer_in_figures, key_in_figures, is_first_key)


def _lists_keys(task: Task, answer: str) -> bool:
    """A study may hold `[Paris, Texas]`. Whether it was meant as one key or two, "Paris, Texas" is right."""
    parts = [text_key(part) for part in _LIST_COMMA.split(answer)]
    return len(set(parts)) == len(parts) > 1 and set(parts) <= set(map(text_key, task.correct))


def _same_value_or_range(task: Task, answer: str, key: str, is_first_key: bool) -> bool:
    if _same_value(task, answer, key, is_first_key):
        return True
    given_ends = _ends(answer)
    key_ends = _ends(key)
    if len(given_ends) != 2 or len(key_ends) != 2:
        return False
    return all(_same_value(task, *ends, is_first_key) for ends in zip(given_ends, key_ends, strict=True))


def key_amount(task: Task, key: str) -> Amount | None:
    """Return the key as a number with its unit, or None if it is not one."""
    amount = read_amount(plain(key), task.language)
    return amount if amount and is_quantity(amount, named_in(task.text)) else None


def _ends(text: str) -> list[str]:
    return _RANGE_MARK.split(_RANGE_START.sub("", plain(text)))


def _same_value(task: Task, answer: str, key: str, is_first_key: bool) -> bool:
    given = plain(answer)
    if key_date := _key_date(task, key):
        given_date = read_date(given)
        return given_date is not None and given_date.answers(key_date)
    wanted = key_amount(task, key)
    if wanted and _same_amount(task, given, wanted, is_first_key):
        return True
    key_time = _key_time(task, key)
    return key_time is not None and read_time(given) == key_time


def _key_date(task: Task, key: str) -> Date | None:
    """The key as a date, if it is one. `3.9.` is, `3.9` is a number, and of `3/9` the question decides."""
    text = folded(key)
    if re.fullmatch(r"\d+\.\d+", text):
        return None
    if re.fullmatch(r"\d\d?/\d\d?", text) and not asks_for_date(plain(task.text)):
        return None
    return read_date(plain(key))


def _key_time(task: Task, key: str) -> time | None:
    """The key as a time of day, if it is one. A number, such as `9.30`, is one only where a time is asked for."""
    if key_amount(task, key):
        named = named_in(task.text)
        if named.counts or named.is_about_money or not asks_for_time(plain(task.text)):
            return None
    return read_time(plain(key))


def _same_amount(task: Task, answer: str, wanted: Amount, is_first_key: bool) -> bool:
    given = read_amount(answer, task.language)
    if given is None or abs(given.value - wanted.value) > task.tolerance:
        return False
    return units_agree(given, wanted, named_in(task.text), is_first_key)
