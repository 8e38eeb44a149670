"""The report's words for participants, treatments, corrections, wrong turns and partial crawls."""

from collections.abc import Iterable

from analysis.names import Names
from analysis.plan import Plan, RenamePlan, TreatmentPlan
from analysis.words import counted, joined

_MAX_CHANGES_NAMED = 10
WRONG_TURN = (
    "A click is on course if it shortens the distance to the nearest answer page, with menus or without them. So is a "
    "click to one of that page’s ancestors, unless it comes from a lower ancestor. Any other click is a wrong turn."
)


def _rename_words(rename: RenamePlan) -> str:
    links = f"the links “{rename.was}”" if rename.was else "the links"
    return f"{links} to {rename.target} renamed “{rename.text}”"


def treatment_words(treatment: TreatmentPlan) -> str:
    """Return a phrase that says what `treatment` allows and alters, such as "the site only, with added links"."""
    words = "the whole web" if treatment.browse == "web" else "the site only"
    if not treatment.search:
        words += ", without the site’s own search"
    if treatment.recommender:
        words += f", with a panel of related pages from {treatment.recommender}"
    elif treatment.adds:
        words += ", with added links"
    if treatment.renames:
        words += f", with {joined(map(_rename_words, treatment.renames), most=_MAX_CHANGES_NAMED)}"
    if treatment.hides:
        hidden = (f"“{element.selector}” on {element.site}" for element in treatment.hides)
        words += f", with the elements that match {joined(hidden, most=_MAX_CHANGES_NAMED)} hidden"
    return words


def participant_words(count: int, plan: Plan) -> str:
    """Return so many participants in words, which name their cohort unless they are real."""
    return counted(count, "participant" if plan.cohort == "real" else f"{plan.cohort} participant")


def correction_note(plan: Plan) -> str:
    """Return the note under a table of secondary tests, which says how its p-values are adjusted."""
    return f"Adjusted by {plan.correction.title()}’s method within this table."


def partial_crawls(plan: Plan, sites: Iterable[str], names: Names) -> str:
    """Return a caveat for whatever rests on the crawls of `sites`. It is empty if they are all whole."""
    wanted = set(sites)
    partial = [names.site(name) for name, site in plan.sites.items() if name in wanted and site.is_partial]
    if not partial:
        return ""
    subject = f"crawl of {partial[0]} is" if len(partial) == 1 else f"crawls of {joined(partial)} are"
    return f"The {subject} partial, so there may be shorter ways than this rests on."


def sentences(*parts: str) -> str:
    """Join those of `parts` that say anything into one paragraph."""
    return " ".join(filter(None, parts))
