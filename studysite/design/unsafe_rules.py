"""Search rules that a stored study may hold, but that are too large or too slow for anyone to write anew."""

from ruamel.yaml.nodes import ScalarNode

from crawler import patterns
from studysite.design.document import Document, Problem
from studysite.design.values import fold


def unsafe_rules(document: Document) -> list[Problem]:
    """Return a problem for each search rule that is a regular expression, but too large or too slow to be used."""
    problems = []
    for place, node in document.nodes():
        keys = [fold(step) for step in place if isinstance(step, str)]
        is_rule = keys[:1] == ["sites"] and keys[2:] in (["search", "urls"], ["search", "resources"])
        if is_rule and isinstance(node, ScalarNode) and (message := _why_unsafe(node.value)):
            problems.append(Problem(node.start_mark.line + 1, place, message))
    return problems


def _why_unsafe(pattern: str) -> str | None:
    try:
        patterns.check_syntax(pattern)
    except patterns.PatternError:
        return None  # That is an ordinary mistake, which `parse` reports.
    try:
        patterns.check_new(pattern)
    except patterns.PatternError as error:
        return str(error)
    return None
