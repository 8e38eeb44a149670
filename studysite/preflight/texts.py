"""Keeping each answer page's text, to tell the researcher when the live site has changed."""

import difflib
import hashlib
from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from studysite.preflight.fetched import Fetched
from studysite.studies.models import PageText, Study

_MAX_COMPARED_WORDS = 5000
_MAX_SHOWN_WORDS = 12
_MAX_PASSAGES = 3
_CONTEXT_WORDS = 3


class Passage(NamedTuple):
    """A few words of a page, as they were and as they are."""

    before: str
    after: str


def _words_in_common(old: list[str], new: list[str]) -> int:
    """Return how many words both lists begin with."""
    for place, (old_word, new_word) in enumerate(zip(old, new, strict=False)):
        if old_word != new_word:
            return place
    return min(len(old), len(new))


def _shown(words: list[str]) -> str:
    return " ".join(words[:_MAX_SHOWN_WORDS])


def what_changed(before: str, after: str) -> list[Passage]:
    """Return the first few passages in which two texts differ, each with a few words around it."""
    old = before.split()
    new = after.split()
    start = max(_words_in_common(old, new) - _CONTEXT_WORDS, 0)
    old = old[start : start + _MAX_COMPARED_WORDS]
    new = new[start : start + _MAX_COMPARED_WORDS]
    groups = difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_WORDS)
    passages = []
    for group in islice(groups, _MAX_PASSAGES):
        _, old_start, _, new_start, _ = group[0]
        _, _, old_end, _, new_end = group[-1]
        passages.append(Passage(_shown(old[old_start:old_end]), _shown(new[new_start:new_end])))
    return passages


def texts_of(loaded: dict[str, Fetched], urls: list[str]) -> dict[str, str]:
    """Return the text of each of these addresses that loaded. A document is kept as its digest."""
    texts = {}
    for url in urls:
        fetched = loaded[url]
        if fetched.problem:
            continue
        if fetched.page:
            texts[url] = fetched.text
        else:
            texts[url] = hashlib.sha256(fetched.source.encode()).hexdigest()
    return texts


def keep_texts(study: Study, texts: Mapping[str, str], occasion: str) -> list[str]:
    """Store the `texts`, which are given by address, and return a sentence for each that differs from last time.

    `occasion` says when they were taken, as in "a preflight".
    """
    changes = []
    for url, text in texts.items():
        text = text.replace("\0", "")
        last = study.page_texts.filter(url=url).order_by("pk").last()
        has_changed = last is not None and last.text != text
        PageText.objects.create(study=study, url=url, occasion=occasion[:120], text=text, has_changed=has_changed)
        if last and has_changed:
            passages = "; ".join(f"“{old}” is now “{new}”" for old, new in what_changed(last.text, text))
            changes.append(f"{url} has changed since {last.occasion} on {last.taken_at:%Y-%m-%d}: {passages}.")
    return changes
