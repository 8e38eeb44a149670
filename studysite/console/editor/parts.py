"""The fields of each part of a study."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from django.urls import reverse

from studysite.console.editor.entries import (
    Choice,
    ChoiceOfLists,
    Entry,
    Flag,
    GivenGroups,
    Lines,
    NoSearch,
    Pairs,
    PairsOfLists,
    Prose,
)
from studysite.console.editor.recruiting import LINK_SETTINGS, screening_question
from studysite.crawls.storage import all_crawl_names
from studysite.design.editing import part
from studysite.design.references import members
from studysite.design.values import fold
from studysite.questions.page.kind import PageKind
from studysite.questions.registry import KINDS

_EACH = "One a line."
_NOT_FOR_PAGES = {"class": "not-for-pages"}  # Such a field is hidden while it is empty and the kind asks for a page.
_STARTS = {"continue": "Where the last one ended", "home": "On the home page, with the other tabs gone"}
_WITHIN = {
    "": "One site under one treatment (between subjects)",
    "site": "Every site, under one treatment",
    "treatment": "Every treatment, on one site",
    "site treatment": "Every site under every treatment",
}
_OUTCOMES = {
    "success_rate": "Success rate: correct answers a minute",
    "completion": "Completion: the share answered correctly",
    "time": "Time: needs a limit on every scored question",
}
_MOMENTS = {
    "": "As usual",
    "before": "Before the questions",
    "block": "After each block",
    "after": "After all the questions",
}
WORDS = Pairs("words", "Words", "One a line, such as “country: France”, which fills {country} in questions.")


def sites_in(data: Any) -> list[str]:
    """Return the names of the sites in a study file's data."""
    return [site.key for site in members(data, "sites")]


_TITLE = Entry("title", "Title in the report", "Optional. Participants never see it.")


def is_tree(site: Any) -> bool:
    """Return whether a site in a study file's data is a tree."""
    return part(site, "tree") is not None and not part(site, "home")


def _rare(*entries: Entry) -> list[Entry]:
    return [replace(entry, is_rare=True) for entry in entries]


def _settings(data: Any) -> list[Entry]:
    orders = {"fixed": "Fixed", "random": "Random, from the seed", "latin": "A balanced Latin square"}
    skipped = {"include": "Counts", "exclude": "Is left out, as in the thesis"}
    texts = "What participants read"
    pay = "Payment"
    balance = "Assignment"
    tests = "Analysis"
    rules = "Whom the analysis leaves out"
    blocks = "Each is a block with its own share of the questions. navlab counterbalances them."
    checks = "So many or more, such as 2. Empty for no rule. No rule changes a payment."
    guesses = "So much or more, such as 0.5. A guess takes 5 seconds or less, with no new page."
    margin = "In the outcome's unit: answers a minute, a share of the questions, or for time a share, as 0.1 for 10%."
    return [
        Entry(
            "time_limit", "Time limit", "For all the questions together, or for each block if there are several: 45m."
        ),
        ChoiceOfLists("within", "Each participant tries", blocks, choices=_WITHIN),
        Choice("start", "Each question begins", choices=_STARTS),
        Choice("order", "Order of the questions", choices=orders),
        Entry("time_zone", "The lab's time zone", "Such as Europe/London. Empty means the server's."),
        Lines("search_engines", "Web search engines", "Offered in whole-web treatments. One address a line."),
        Entry("title", "Title", "On their cards and pages, so it should not say what is being compared.", texts),
        Choice("language", "Language", "", texts, choices={"en": "English", "de": "German (machine-translated)"}),
        Prose("consent", "Consent", "Markdown. Participants must accept it first.", texts),
        Prose("instructions", "Instructions", "Markdown. Shown before the clock starts.", texts),
        Entry("payment.currency", "Currency", "Its three letters, such as GBP or EUR.", pay),
        Entry("payment.flat", "For taking part", "", pay),
        Entry("payment.per_correct", "For each correct answer", "", pay),
        Entry("strata.text", "A question to balance by", "Asked at consent. Empty for no strata.", balance),
        Lines("strata.choices", "Its choices", _EACH, balance),
        Entry("seed", "Seed", "The same seed breaks ties and shuffles questions in the same way.", balance),
        *LINK_SETTINGS,
        Choice("outcome", "Outcome", "The findings rest on it.", tests, choices=_OUTCOMES),
        Choice("correction", "Correction", "", tests, choices={"bonferroni": "Bonferroni", "holm": "Holm"}),
        Choice("skipped_time", "Time on skipped questions", "", tests, choices=skipped),
        Entry("covariate", "Adjust for", "The id of a scale in the questionnaire, for an ANCOVA.", tests),
        Entry("planned_effect", "Effect to plan for", "In standard deviations, for the sample size.", tests),
        Entry("no_worse_than.baseline", "Test for “no worse than”", "The name of a site or a treatment.", tests),
        Entry("no_worse_than.margin", "Its margin", margin, tests),
        Entry("exclude.failed_checks", "Failed attention checks", checks, rules),
        Entry("exclude.guessed_share", "Share of answers guessed", guesses, rules),
    ]


def _site(data: Any) -> list[Entry]:
    search = "The site's own search"
    crawls = {"": "None yet"} | {name: name for name in all_crawl_names()}
    return [
        _TITLE,
        Entry("home", "Home page", "If this is left empty, it is the crawl's."),
        Choice("crawl", "Crawl", "It gives the shortest paths and the structure.", choices=crawls),
        Flag("frozen", "Show participants the crawl's snapshot, not the live site", "The site then cannot change."),
        Lines("domains", "Other hosts of the site", "One a line, such as *.example.org."),
        WORDS,
        PairsOfLists("host_groups", "Other sources of answers", "For the report, such as “government: *.gov.uk”."),
        Lines("search.urls", "Its addresses", "Regular expressions, one a line.", search),
        Lines("search.resources", "Its index files", "For a search that runs in the page. One a line.", search),
        Lines("search.hide", "Its boxes", "CSS selectors of what to hide, one a line.", search),
        NoSearch("search", "This site has no search of its own", "", search),
    ]


def _treatment(data: Any) -> list[Entry]:
    return [
        _TITLE,
        Choice("browse", "Participants may browse", choices={"": "…", "site": "The site only", "web": "The whole web"}),
        Flag("search", "They may use the site's own search", default=True),
    ]


def _question(data: Any) -> list[Entry]:
    kinds = {"": "Multiple choice if it has choices, else typed"}
    kinds |= {name: kind.label for name, kind in KINDS.items()}
    has_only_trees = all(is_tree(site.value) for site in members(data, "sites"))
    starts = "A path such as /parking, or home or continue. Empty for the study's setting."
    entries = [
        Prose("text", "Question"),
        Choice("kind", "Kind", choices=kinds, is_rare=has_only_trees),
        Lines("choices", "Choices", _EACH, attributes=_NOT_FOR_PAGES, is_rare=has_only_trees),
        Entry("id", "Id", "A short name for the data and the report."),
        *_rare(
            _TITLE,
            Entry("tolerance", "Tolerance", "How far a typed number may be from the key."),
            Entry("time_limit", "Its own time limit", "Such as 3m. Empty for none."),
            Entry("start", "Start page", starts),
            Flag("scored", "It counts towards the scores", default=True),
            Flag("practice", "It is for practice: asked first, and neither scored nor paid"),
        ),
    ]
    crawls = all_crawl_names()
    sites = sites_in(data)
    for place, site in enumerate(sites):
        group = f"The answer on {site}" if len(sites) > 1 else "The answer"
        key = ("answers", site)
        if is_tree(part(data, "sites", site)):
            # From the page of a question, whose own address ends in design/questions/ and perhaps a number.
            items = {"data-tree": f"../tree/{place}/items"}
            hint = "Paths such as Bins > Bulky items, one a line. List each place of an item that lies in several."
            entries.append(Lines((*key, "pages"), "Answer items", hint, group, items))
            continue
        crawl = part(data, "sites", site, "crawl")
        picker = {"data-pick": reverse("console:crawl-pages", args=[crawl])} if crawl in crawls else {}
        entries += [
            Lines(
                (*key, "correct"), "Correct answer", "Each accepted spelling on its own line.", group, _NOT_FOR_PAGES
            ),
            Lines((*key, "pages"), "Answer pages", "Paths or addresses, one a line.", group, picker),
            *_rare(
                Lines((*key, "choices"), "Choices on this site", "Only if they differ from those above.", group),
                Entry((*key, "tolerance"), "Tolerance on this site", "Only if it differs.", group),
                Entry((*key, "start"), "Start page on this site", "Only if it differs.", group),
            ),
        ]
    return entries


def _asks_for_page(question: Any) -> bool:
    return fold(part(question, "kind")) == PageKind.name


def ordered_for(value: Any, entries: Sequence[Entry]) -> list[Entry]:
    """Return the entries in the order that suits the part with this value.

    A missing answer is reported at the first of its fields. Where a page is asked for, that must be the pages.
    """
    if not _asks_for_page(value):
        return list(entries)
    return sorted(entries, key=lambda entry: entry.steps[-1] == "correct")


def first_values(data: Any, kind: str) -> dict[str, str]:
    """Return what a new part of this kind begins with. A question asks for a page if the last one does."""
    if kind == "treatments":
        return {"browse": "site"}
    if kind != "questions":
        return {}
    questions = [question.value for question in members(data, kind)]
    taken = {fold(part(question, "id")) for question in questions}
    ids = (f"q{number}" for number in count(len(questions) + 1))
    values = {"id": next(id for id in ids if id not in taken)}
    if questions and _asks_for_page(questions[-1]):
        values["kind"] = PageKind.name
    return values


SORT_ENTRIES: list[Entry] = [
    Entry("id", "Id", "A short name for the data and the report."),
    Prose("text", "What to ask", "Such as: Put these into groups that make sense to you."),
    Lines("cards", "Cards", "One a line. Each participant gets them in a random order.", attributes={"rows": 14}),
    GivenGroups("groups", "Groups", "One a line, for a closed sort. Leave this empty for an open one."),
    Flag("new_groups", "Participants may add groups of their own to these, which makes it a hybrid sort"),
    Flag("allow_unsorted", "They may leave cards unsorted"),
    Entry("time_limit", "Its own time limit", "Such as 20m. Empty for none."),
]


def _item(data: Any) -> list[Entry]:
    own = "My own item"
    sets = {
        "": own,
        "sus": "System Usability Scale (SUS)",
        "umux_lite": "UMUX-Lite",
        "seq": "Single Ease Question (SEQ), after each",
    }
    usual = "Usually, SUS and UMUX-Lite follow each block, and your own items come after all the questions."
    return [
        Choice("use", "What to ask", choices=sets),
        Choice("when", "When", usual, choices=_MOMENTS),
        Flag("required", "It must be answered"),
        Entry("id", "Id", "A short name for the data.", own),
        Prose("text", "Text", "With neither a scale nor choices, the answer is free text.", own),
        Entry("scale", "Points on the scale", "From 2 to 11.", own),
        Lines("ends", "The scale's two ends", _EACH, own),
        Lines("choices", "Choices", _EACH, own),
        Flag("multiple", "Several of the choices may be chosen", "", own),
        Lines("expect", "Expected reply", "This makes it an attention check. If several, one a line.", own),
    ]


# For each kind of part, what gives its fields from the study file's data.
ENTRIES: dict[str, Callable[[Any], list[Entry]]] = {
    "settings": _settings,
    "sites": _site,
    "treatments": _treatment,
    "questions": _question,
    "questionnaire": _item,
    "screening": screening_question,
}
NOUNS = {
    "sites": "site",
    "treatments": "treatment",
    "questions": "question",
    "questionnaire": "questionnaire item",
    "screening": "screening question",
}
