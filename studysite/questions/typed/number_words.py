"""Numbers that are written in words."""

import re

from text_to_num import alpha2digit

from studysite.questions.text import plain
from studysite.questions.typed.units import is_currency, is_magnitude, is_measure, words_of

_VAGUE_NUMBER = re.compile(r"(?:hundreds|thousands|millions|billions|millionen|milliarden)\b")
# Only German's articles can stand alone, or begin a range.
_ARTICLES = {"en": re.compile(r"an?(?= \w\w)"), "de": re.compile(r"ein(?:e[mnrs]?)?(?= |$)")}
_ONE = {"en": "one", "de": "ein"}


def in_figures(text: str, language: str, counts: bool = False) -> str:
    """Return the text with figures for its numbers in words. `counts` says that the question asks how many.

    >>> in_figures("twenty-eight days", "en"), in_figures("eine Woche", "de"), in_figures("a permit", "en")
    ('28 days', '1 woche', 'a permit')
    """
    words = plain(text)
    # A text that has figures stays, or "2 hundred" would become 2 100.
    if re.search(r"\d", words) or _VAGUE_NUMBER.match(words):
        return text
    figures = alpha2digit(_without_article(words, language, counts), language, threshold=0)
    # "Two three hundred" is two numbers, which would be read as 2 300.
    return text if re.search(r"\d \d", figures) else figures


def _without_article(text: str, language: str, counts: bool) -> str:
    """An article at the start is the number one before a unit or a larger number, and in answer to "how many"."""
    article = _ARTICLES[language].match(text)
    if article is None:
        return text
    rest = text[article.end() :]
    following = next(iter(words_of(rest)), "")
    if counts or is_measure(following) or is_currency(following) or is_magnitude(following) or following == "bis":
        return _ONE[language] + rest
    return text
