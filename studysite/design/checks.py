"""The rules that span a design's parts. Those that depend on a question's kind are in that kind's folder."""

from collections.abc import Iterator

from crawler.web.urls import resolve
from studysite.design import blocks, change_checks, item_checks, sort_checks, tree_checks
from studysite.design.questionnaire import items
from studysite.design.questions import Question
from studysite.design.schema import Design
from studysite.design.sites import WORD
from studysite.questions.findings import Finding
from studysite.questions.registry import kind_of


def mistakes(design: Design) -> Iterator[Finding]:
    """Yield everything that makes a design unusable, though each of its values is valid by itself."""
    if design.websites and "treatments" not in design.model_fields_set:
        yield Finding((), "expected the key `treatments`")
    yield from _in_search_rules(design)
    yield from _in_frozen_sites(design)
    yield from _in_questions(design)
    yield from blocks.mistakes(design)
    yield from item_checks.mistakes(design)
    yield from _in_screening(design)
    yield from _in_covariate(design)
    yield from change_checks.mistakes(design)
    if design.no_worse_than and design.no_worse_than.baseline not in (*design.sites, *design.treatments):
        yield Finding(("no_worse_than", "baseline"), "expected the name of a site or of a treatment")


def doubts(design: Design) -> Iterator[Finding]:
    """Yield what a design is allowed to say, but probably does not mean."""
    for index, question in enumerate(design.questions):
        unfilled = set()
        for tasks in design.tasks.values():
            unfilled.update(WORD.findall(tasks[question.id].text))
        for word in sorted(unfilled):
            message = f"no site has the word {{{word}}}, so it is shown with its braces"
            yield Finding(("questions", index, "text"), message)
    if not any(question.counts for question in design.questions) and not design.has_only_sorts:
        yield Finding(("questions",), "no question is scored, so nobody will have a success rate")
    yield from _repeated_questions(design)
    yield from blocks.doubts(design)
    yield from tree_checks.doubts(design)


def _repeated_questions(design: Design) -> Iterator[Finding]:
    first_ids: dict[str, str] = {}
    for index, question in enumerate(design.questions):
        first = first_ids.setdefault(question.model_dump_json(exclude={"id"}), question.id)
        if first != question.id:
            yield Finding(("questions", index, "text"), f"this repeats the question {first}, with the same answers")


def _in_search_rules(design: Design) -> Iterator[Finding]:
    without_search = [name for name, treatment in design.treatments.items() if not treatment.search]
    if not without_search:
        return
    for name, site in design.websites.items():
        if site.search is None:
            advice = "give this site's `search` rules, or say `search: none`"
            yield Finding(("sites", name), f"the treatment {without_search[0]} turns search off, so {advice}")
        elif site.search and not (site.search.urls or site.search.resources):
            message = "hiding the box leaves the search usable: expected urls or resources too"
            yield Finding(("sites", name, "search"), message)


def _in_frozen_sites(design: Design) -> Iterator[Finding]:
    for name, site in design.websites.items():
        if site.frozen and not site.crawl:
            message = "a frozen site is served from a snapshot, so expected the name of the `crawl` that has it"
            yield Finding(("sites", name, "frozen"), message)


def _in_questions(design: Design) -> Iterator[Finding]:
    seen: set[str] = set()
    for index, question in enumerate(design.questions):
        if question.id in seen:
            yield Finding(("questions", index, "id"), f"expected a new id, but {question.id} is used above")
        seen.add(question.id)
        for finding in _in_question(design, question):
            yield Finding(("questions", index, *finding.place), finding.message)


def _in_question(design: Design, question: Question) -> Iterator[Finding]:
    """Yield a question's mistakes, at places within the question."""
    yield from sort_checks.in_question(design, question)
    if question.is_sort:
        return
    for name in question.answers:
        if name not in design.sites:
            yield Finding(("answers", name), f"expected one of the sites: {', '.join(design.sites)}")
    known_words = {word for site in design.sites.values() for word in site.words}
    for name, site in design.sites.items():
        task = design.tasks[name][question.id]
        unfilled = set(WORD.findall(" ".join([task.text, *task.choices])))
        for word in sorted(unfilled & known_words):
            if word not in site.words:
                yield Finding(("text",), f"expected a value for {{{word}}} under the `words` of the site {name}")
        yield from _in_key(design, question, name)


def _in_key(design: Design, question: Question, site: str) -> Iterator[Finding]:
    key = question.answers.get(site)
    if key is None:
        yield Finding(("answers",), f"expected an answer for the site {site}")
        return
    key_place = ("answers", site)
    for page in key.pages:
        if site in design.websites and resolve(page, design.sites[site].home) is None:
            yield Finding((*key_place, "pages"), f"expected a path or a web address, found {page!r}")
    task = design.tasks[site][question.id]
    kind = kind_of(task)
    if task.choices and not kind.takes_choices:
        yield Finding(("kind",), f"a {kind.name} question has no choices")
    else:
        yield from kind.mistakes(task, key, key_place)


def _in_screening(design: Design) -> Iterator[Finding]:
    """The answers are exported with the questionnaire's, so they share its ids."""
    taken = {item.id for item in items(design)}
    for index, question in enumerate(design.screening):
        if question.id in taken:
            yield Finding(("screening", index, "id"), f"expected a new id, but {question.id} is taken")
        taken.add(question.id)


def _in_covariate(design: Design) -> Iterator[Finding]:
    scales = [str(item.id) for item in design.questionnaire if item.scale and item.when != "block"]
    if design.covariate and design.covariate not in scales:
        listed = ", ".join(scales) or "it has none"
        yield Finding(("covariate",), f"expected the id of a scale in the questionnaire ({listed})")
