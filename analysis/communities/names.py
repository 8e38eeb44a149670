"""Naming a community of pages by the words of their titles."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest

import numpy as np
import pandas as pd
import regex

from analysis.communities.detection import Groups
from analysis.scent.terms import terms

_WORDS_IN_NAME = 3
_WORD = regex.compile(r"\p{L}[\w+#]+")  # Unlike that of `re`, this \w takes in vowel signs.
_MIN_LIFT = 1.25  # A word must be so many times commoner in a community than in the whole site.
_Stem = frozenset[str]  # empty for a word such as "the"


@dataclass
class _Use:
    """A word in one community's titles."""

    spelling: str = ""
    titles: int = 0
    weight: float = 0


def names_by_titles(titles: Sequence[str], groups: Groups, ties: Sequence[float], centres: Sequence[str]) -> list[str]:
    """Return a name for each community: the words that are frequent in its `titles`, and rarer in the others.

    A title weighs as much as its page's `ties` within the community. A word must be in two titles, or in that of the
    community's centre. That title stands in if there is no such word, and is added if a larger one has the same words.

    >>> titles = ["Garden waste", "Bulky waste", "Parking permits", "Permit zones", "Parking fines", "Contact"]
    >>> names_by_titles(titles, np.array([0, 0, 1, 1, 1, 2]), [1, 1, 1, 1, 3, 1], [titles[0], *titles[4:]])
    ['waste, Garden', 'Parking, fines, permits', 'Contact']
    """
    uses = [defaultdict[_Stem, _Use](_Use) for _ in centres]
    everywhere: dict[_Stem, float] = defaultdict(float)
    for title, group, weight in zip(titles, groups.tolist(), ties, strict=True):
        for stem, word in {terms(word): word for word in _WORD.findall(title)}.items():
            use = uses[group][stem]
            use.spelling = use.spelling or word
            use.titles += 1
            use.weight += weight
            everywhere[stem] += weight

    totals = np.bincount(groups, ties)
    names = []
    taken = set()
    for own, share, centre in zip(uses, totals / totals.sum(), centres, strict=True):
        of_centre = set(map(terms, _WORD.findall(centre)))
        scores = {}
        for stem, use in own.items():
            if stem and (use.titles > 1 or stem in of_centre) and use.weight > _MIN_LIFT * share * everywhere[stem]:
                scores[use.spelling] = use.weight * math.log(use.weight / (share * everywhere[stem]))
        words = nlargest(_WORDS_IN_NAME, scores, key=scores.__getitem__)
        name = ", ".join(words) or centre
        names.append(f"{name} ({centre})" if words and frozenset(words) in taken else name)
        taken.add(frozenset(words))
    return names


def best_linked(ties_within: np.ndarray, groups: Groups) -> np.ndarray:
    """Return the member of each community that has most of `ties_within`."""
    return pd.Series(ties_within).groupby(groups).idxmax().to_numpy()
