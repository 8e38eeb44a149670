"""What people would call a study's sites, treatments and questions. It needs no numerical library."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import regex

from analysis.cell import Cell
from analysis.titles import shared_ending
from analysis.words import capitalised

_MAX_SITE_TITLE = 40
_TITLE_PARTS = re.compile(r" [|—–·:-]+ |: ")
_GREETING = re.compile(
    r"^(?:(?:home ?page|home|start|startseite|index|welcome|willkommen)$|welcome to (?:the )?)", re.I
)


class SiteFacts(NamedTuple):
    """What may name a site: the `title` that the study file gives it, and its pages' own, the home page's first."""

    title: str
    page_titles: Sequence[str]


class TreatmentFacts(NamedTuple):
    """What may name a treatment: the `title` that the study file gives it, and what it allows and alters."""

    title: str
    browse: str
    search: bool
    adds: bool
    changes: bool


class Label(NamedTuple):
    """A treatment's name as a heading, and as the phrase that ends "People did better"."""

    heading: str
    phrase: str


@dataclass(frozen=True)
class Names:
    """Titles by name or id. No two sites share one, nor two treatments."""

    sites: Mapping[str, str]
    treatments: Mapping[str, Label]
    questions: Mapping[str, str]

    def site(self, name: str) -> str:
        """Return a site's title. One that only an earlier version of the design had goes by its name."""
        return self.sites.get(name, name)

    def treatment(self, name: str) -> Label:
        """Return a treatment's label."""
        return self.treatments.get(name) or _label_of(name)

    def cell(self, cell: Cell) -> str:
        """Return a cell's title, which leaves out a factor that has only one level. An empty level is left out too."""
        if list(self.treatments) == [cell.treatment] or not cell.treatment:
            return self.site(cell.site)
        heading = self.treatment(cell.treatment).heading
        if list(self.sites) == [cell.site]:
            return heading
        return f"{self.site(cell.site)} ({heading})"


def _in_words(name: str) -> str:
    return capitalised(name.replace("-", " ").replace("_", " "))


def _label_of(title: str) -> Label:
    return Label(title, f"with “{title}”")


def _own_name(page_titles: Sequence[str]) -> str:
    """Return the site's name from the ending of its pages' titles, or else from the home page's, or else ""."""
    written = shared_ending(page_titles) or "".join(page_titles[:1])
    parts = (_GREETING.sub("", part.strip()) for part in _TITLE_PARTS.split(written))
    return next((part for part in parts if 0 < len(part) <= _MAX_SITE_TITLE), "")


def _told_apart(titles: Mapping[str, str]) -> dict[str, str]:
    """Return the titles by name, with the name added to any that several share."""
    uses = Counter(titles.values())
    return {name: title if uses[title] == 1 else f"{title} ({name})" for name, title in titles.items()}


def site_titles(sites: Mapping[str, SiteFacts]) -> dict[str, str]:
    """Return each site's title: the one given, or else its own name if no other site has that, or its name in words.

    >>> site_titles({"now": SiteFacts("", ["Home | Lowmoor Council"]), "new-menu": SiteFacts("", [])})
    {'now': 'Lowmoor Council', 'new-menu': 'New menu'}
    """
    own = {name: _own_name(site.page_titles) for name, site in sites.items()}
    uses = Counter(own.values())
    unique = {name: title for name, title in own.items() if uses[title] == 1}
    return _told_apart({name: site.title or unique.get(name) or _in_words(name) for name, site in sites.items()})


def _described(arm: TreatmentFacts, arms: Sequence[TreatmentFacts]) -> Label:
    """Return what sets a treatment apart from the others."""
    if arm.changes:
        return Label("With the changes", "with the changes")
    if arm.adds:
        return Label("With added links", "with the added links")
    if arm.browse == "web":
        return Label("Whole web", "with the whole web")
    if not arm.search and any(other.search for other in arms):
        return Label("Site without search", "without the site’s search")
    if any(other.adds or other.changes for other in arms):
        return Label("As it is", "on the site as it is")
    if any(not other.search for other in arms) and arm.search:
        return Label("Site with search", "with the site’s search")
    return Label("Site alone", "on the site alone")


def treatment_labels(treatments: Mapping[str, TreatmentFacts]) -> dict[str, Label]:
    """Return each treatment's label: from the title given, or what it does if that is its own, or its name in words."""
    described = {name: _described(arm, list(treatments.values())) for name, arm in treatments.items()}
    uses = Counter(described.values())
    unique = {name: label for name, label in described.items() if uses[label] == 1 and not treatments[name].title}
    headings = {name: arm.title or _in_words(name) for name, arm in treatments.items()}
    headings = _told_apart(headings | {name: label.heading for name, label in unique.items()})
    labels = {name: _label_of(heading) for name, heading in headings.items()}
    return labels | {name: label for name, label in unique.items() if label.heading == headings[name]}


def question_title(title: str, texts: Sequence[str]) -> str:
    """Return the `title` given, or else the words that the question has on every site.

    >>> question_title("", ["Where is Arden's office?", "Where is Borvia's office?"])
    "Where is …'s office?"
    """
    if title:
        return title
    shared = set.intersection(*(set(regex.findall(r"\w+", text)) for text in texts))
    words = regex.sub(r"\w+", lambda word: word[0] if word[0] in shared else "…", texts[0])
    return re.sub(r"…(?: …)+", "…", words)
