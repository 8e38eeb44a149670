"""A site's page titles: the part that is each page's own, and the part that names the site."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote

from analysis.words import capitalised

_TITLE_MARKS = re.compile(r" [|—–·-] ")


def own_titles(titles: Sequence[str]) -> list[str]:
    """Return the titles of a site's pages without its name, which is what most of them share.

    >>> own_titles(["Lowmoor", "Bins | Lowmoor", "Parking | Lowmoor"])
    ['', 'Bins', 'Parking']
    """
    most = max(len(titles) / 2, 1)
    split = [_TITLE_MARKS.split(title) for title in titles]
    sharing = Counter(part for parts in split for part in set(parts))
    return [" – ".join(part for part in parts if sharing[part] <= most) for parts in split]


def shared_ending(titles: Sequence[str]) -> str:
    """Return the site's name with the mark before it, where most of its pages' titles end so, or else ""."""
    sample = titles[:500]
    for title in sample[1:6]:
        for mark in (" | ", " — ", " – ", " - ", " · "):
            ending = mark + title.rpartition(mark)[2]
            if mark in title and 2 * sum(other.endswith(ending) for other in sample) > len(sample):
                return ending
    return ""


def last_words(address: str) -> str:
    """Return the last part of an address as words, for a page that has no others.

    >>> last_words("https://example.org/bins/bulky-items.html")
    'Bulky items'
    """
    name = unquote(address.rstrip("/").rpartition("/")[2])
    words = " ".join(re.sub(r"\.(?:html?|php|aspx?)$|[-_]", " ", name).split()) or address
    return capitalised(words)
