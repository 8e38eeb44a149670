"""What a stored study may hold, but nobody may write anew: YAML that reads otherwise than it looks."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from studysite.design.document import Document, Problem
from studysite.design.values import fold
from studysite.questions.findings import Place

_NUMBER_WITH_COMMAS = re.compile(r"[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d{3})*,\d+")
_TWO_YEARS = re.compile(r"(?:19|20)\d\d,(?:19|20)\d\d")
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DAY = rf"(?:{_MONTH} \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th|\.)? {_MONTH})"
_WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch)"
_DATE_WITH_COMMA = re.compile(rf"(?:.* )?(?:{_DAY}, ?(?:1\d|20)\d\d|{_WEEKDAY}, ?{_DAY}(?: \d{{4}})?)", re.IGNORECASE)
_ADDRESS = re.compile(r"\^?(?:/|https?://)")
_DIGITS_AND_COMMAS = re.compile(r"\d[\d.]*(?:,\d+)+(?:\.\d+)?")
_COMMENT = re.compile(r" (#.*)")
_AS_VALUE = re.compile(r": (#[^\s#].*)")
_SENTENCE_END = re.compile(r"[?!.。？][\"'”’)]?$")
_OPEN_END = re.compile(r"\b(?:the|an?|your|its|which|what|phone|telephone|fax)$", re.IGNORECASE)
_GOES_ON = re.compile(r"# (?:(?:of|for|on|in|at|to|that|and|or|is)\b.*|.*\?|[a-z].*\.)")
_PROSE = {"text", "title", "consent", "instructions"}
_FREE_TEXT = {"text", "title", "consent", "instructions", "correct", "choices", "ends", "words", "origin"}
_FREE_TEXT |= {"pages", "source", "target", "urls", "resources", "hide"}


def doubtful(document: Document) -> list[Problem]:
    """Return the places where YAML would read something other than what seems to be written.

    Each message says how to write what may have been meant, and is the same wherever the spelling stands.
    """
    problems: list[Problem] = []
    for place, node in document.nodes():
        if isinstance(node, ScalarNode):
            problems += _in_value(document.source, place, node)
        elif getattr(node, "flow_style", False):
            problems += _split_values(document.source, node)
        elif isinstance(node, MappingNode):
            problems += _commented_out(document.source, node)
    return sorted(problems, key=lambda problem: problem.line)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _short(text: str) -> str:
    return text if len(text) <= 70 else f"…{text[-69:]}"


def _is_plain(node: Node) -> bool:
    return isinstance(node, ScalarNode) and not node.style


def _in_value(source: str, place: Place, node: ScalarNode) -> Iterator[Problem]:
    keys = [fold(step) for step in place if isinstance(step, str)]
    if not _is_plain(node) or not (keys[-1] in _FREE_TEXT or keys[-2:-1] == ["words"]):
        return
    written = source[node.start_mark.index : node.end_mark.index]
    if re.match(r"![^!]", written):
        yield _left_out(node, written, f"{written.split()[0]} is read as a YAML tag")
    if node.anchor and f"*{node.anchor}" not in source:
        yield _left_out(node, written, f"&{node.anchor} is read as a YAML anchor")
    comment = _COMMENT.match(source, node.end_mark.index)
    if comment and _may_be_text(node.value, comment[1].rstrip(), is_prose=keys[-1] in _PROSE):
        yield _cut_off(node.end_mark.line + 1, node.value, comment[1])


def _left_out(node: ScalarNode, written: str, reason: str) -> Problem:
    advice = f"If it is part of the text, write {_quoted(_short(written))}. If not, remove it"
    return Problem(node.start_mark.line + 1, (), f"{reason}, and left out. {advice}")


def _commented_out(source: str, mapping: MappingNode) -> Iterator[Problem]:
    """A value that starts with # leaves its key empty."""
    for key, value in mapping.value:
        comment = _AS_VALUE.match(source, key.end_mark.index)
        if comment and fold(key.value) in _FREE_TEXT and _is_plain(value) and not value.value:
            yield _cut_off(key.end_mark.line + 1, "", comment[1])


def _cut_off(line: int, value: str, comment: str) -> Problem:
    rest = _short(comment.rstrip())
    whole = f"{_short(value)} {rest}".strip()
    message = (
        f"{rest} is read as a comment, and left out. If it is part of the text, write {_quoted(whole)}, "
        "with the quotes. If it is a comment, put two spaces before the # and one after it"
    )
    return Problem(line, (), message)


def _may_be_text(value: str, comment: str, is_prose: bool) -> bool:
    """Return whether a comment may be the rest of the value, as in "ward # 3" or "the # of homes".

    A remark such as "# checked" is not, and nor is what follows a full sentence.
    """
    if re.match(r"#\d", comment):
        return True
    if is_prose and _SENTENCE_END.search(value):
        return False
    if re.match(r"#[^\s#]", comment):
        return True
    number_sign = r"#(?: \d.*)?" if is_prose else r"# \d+\w?"
    if value[-1:].isalpha() and re.fullmatch(number_sign, comment):
        return True
    return is_prose and bool(_GOES_ON.fullmatch(comment) or _OPEN_END.search(value))


def _split_values(source: str, collection: Node) -> Iterator[Problem]:
    """Between brackets, the comma of a number, a date or an address parts two values."""
    if isinstance(collection, MappingNode):
        nodes = [node for pair in collection.value for node in pair if node.value]
    else:
        nodes = collection.value
    for run in _runs(source, nodes):
        written = source[run[0].start_mark.index : run[-1].end_mark.index]
        is_date = _is_date(run[0], run[1])
        if not (is_date or _ADDRESS.match(written) or _holds_number_with_commas(written)):
            continue
        apart = ", ".join(_quoted(node.value) if is_date else node.value for node in run)
        if not isinstance(collection, SequenceNode):
            apart = f"[{apart}]"
        message = (
            f"{_short(written)} is read as {len(run)} values, since a comma parts them. If it is one, write "
            f"{_quoted(_short(written))}, with the quotes. If they are {len(run)}, write {_short(apart)}"
        )
        yield Problem(run[0].start_mark.line + 1, (), message)


def _holds_number_with_commas(text: str) -> bool:
    numbers = _DIGITS_AND_COMMAS.findall(text)
    return any(_NUMBER_WITH_COMMAS.fullmatch(number) and not _TWO_YEARS.fullmatch(number) for number in numbers)


def _is_date(one: Node, other: Node) -> bool:
    return _DATE_WITH_COMMA.fullmatch(f"{one.value[-40:]},{other.value[:40]}") is not None


def _runs(source: str, nodes: list[Node]) -> Iterator[list[Node]]:
    """Yield each run of neighbours that may be meant as one value."""
    run: list[Node] = []
    for one, other in pairwise(nodes):
        first = run[0] if run else one
        if _may_go_on(source, first, one, other):
            if not run:
                run.append(one)
            run.append(other)
        elif run:
            yield run
            run = []
    if run:
        yield run


def _may_go_on(source: str, first: Node, one: Node, other: Node) -> bool:
    """Whether the comma between `one` and `other` may be inside a value that begins with `first`."""
    if not (_is_plain(one) and _is_plain(other)):
        return False
    between = source[one.end_mark.index : other.start_mark.index]
    if between in (",", ", ") and _is_date(one, other):
        return True
    if between != ",":
        return False
    if _ADDRESS.match(first.value):
        is_key = source.startswith(":", other.end_mark.index)
        return not is_key and not _ADDRESS.match(other.value)
    return one.value[-1:].isdecimal() and other.value[:1].isdecimal()
