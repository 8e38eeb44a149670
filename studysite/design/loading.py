"""Reading a study file, so that each mistake is reported with its line.

`parse` opens whatever was once stored. Text that someone has just written must pass `check_new` too.
"""

import difflib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from analysis import tables
from studysite.design import checks, spellings
from studysite.design.document import EXPECTED_TEXT, MAX_BYTES, DesignError, Document, Problem, refusal
from studysite.design.schema import FORMAT_VERSION, Design
from studysite.design.sites import WORD
from studysite.design.unsafe_rules import unsafe_rules
from studysite.design.values import Part, fold
from studysite.questions.findings import Finding

__all__ = ["DesignError", "Document", "Problem", "check_new", "doubts_in", "parse", "read_source", "read_text"]

MAX_WORD_CHARACTERS = 10_000_000  # that `words` add to all the questions on all the sites
_MAX_ERRORS = 2000
_EXPECTED = {
    "string_type": EXPECTED_TEXT,
    "tuple_type": "expected a list",
    "dict_type": "expected keys with their values",
    "model_type": "expected keys with their values",
    "bool_parsing": "expected true or false",
    "int_parsing": "expected a whole number",
    "float_parsing": "expected a number",
    "decimal_parsing": "expected a number",
}


def _finding(error: Mapping[str, Any]) -> Finding:
    """Return one of pydantic's errors in the words of a study file."""
    place = tuple(step for step in error["loc"] if step != "[key]")
    if error["type"] == "missing" and isinstance(place[-1], str):
        return Finding(place[:-1], f"expected the key `{place[-1]}`")
    if error["type"] == "extra_forbidden":
        return Finding(place, _unexpected_key(str(place[-1])))
    if error["type"] in ("too_short", "too_long"):
        if min_length := error["ctx"].get("min_length"):
            return Finding(place, f"expected at least {min_length}")
        return Finding(place, f"expected at most {error['ctx'].get('max_length')}")
    message = _EXPECTED.get(error["type"]) or error["msg"].replace("Input should be", "expected")
    if error["type"] != "value_error" and isinstance(error["input"], str):
        message += f", found {error['input'][:60]!r}"
    return Finding(place, message.removeprefix("Value error, "))


def _unexpected_key(key: str) -> str:
    known = {name for part in Part.__subclasses__() for name in part.model_fields}
    near = difflib.get_close_matches(key, known - {key}, 1)
    if near:
        return f"this key is not expected here; did you mean `{near[0]}`?"
    return "this key is not expected here"


def _too_many_words(design: Design) -> Iterator[Finding]:
    """Yield a finding if the sites' words would add too much. It counts them without filling them in."""
    added = 0
    for index, question in enumerate(design.questions):
        shared = Counter(WORD.findall(" ".join([question.text, *question.choices])))
        for name, site in design.sites.items():
            key = question.answers.get(name)
            own = Counter(WORD.findall(" ".join([*key.choices, *key.correct]))) if key else Counter()
            added += sum(len(value) * (shared[word] + own[word]) for word, value in site.words.items())
            if added > MAX_WORD_CHARACTERS:
                limit = f"{MAX_WORD_CHARACTERS:,} characters"
                message = f"filled in, the words of the site {name} add more than {limit}"
                yield Finding(("questions", index, "text"), message)
                return


@lru_cache(maxsize=64)
def parse(source: str) -> Design:
    """Return the design that a study file's text describes. Raises DesignError with all its mistakes."""
    document = Document(source)
    version = str(document.data.get("format") or "")
    if version.isdecimal() and float(version) > FORMAT_VERSION:
        newer = f"format {version} is from a newer navlab; upgrade navlab to open it"
        raise DesignError(document.locate([Finding(("format",), newer)]))
    try:
        design = Design.model_validate(document.data)
    except ValidationError as invalid:
        errors = invalid.errors()[:_MAX_ERRORS]
        # A list whose entries all failed is also reported as too short, which would only mislead.
        errors = [error for error in errors if error["type"] != "too_short" or not error["input"]] or errors
        raise DesignError(document.locate(map(_finding, errors))) from None
    # The checks fill in the words, so they run only once that is known to be affordable.
    problems = document.locate(_too_many_words(design)) or document.locate(checks.mistakes(design))
    if problems:
        raise DesignError(problems)
    return design


def doubts_in(source: str, is_new: bool = False) -> list[Problem]:
    """Return the doubtful spellings and unsafe search rules in a study file's text, from the top down."""
    document = Document(source, is_new)
    return sorted(spellings.doubtful(document) + unsafe_rules(document), key=lambda problem: problem.line)


def check_new(source: str, stored: str = "") -> None:
    """Raise DesignError for each of the `doubts_in` the source, unless the stored study that it edits has it too."""
    problems = doubts_in(source, is_new=True)
    if problems and stored:
        accepted = {problem.message for problem in doubts_in(stored)}
        problems = [problem for problem in problems if problem.message not in accepted]
    if problems:
        raise DesignError(problems)


def read_text(path: Path) -> str:
    """Return the text of a study file, unchecked. Raises DesignError if the file is far too large."""
    if path.stat().st_size > 4 * MAX_BYTES:  # A character takes four bytes at most.
        raise refusal(1, "a study file may hold at most 1 MB")
    return tables.read_text(path).replace("\r\n", "\n")


def read_source(path: Path, stored: Callable[[str], str] | None = None) -> str:
    """Return the text of a study file, or raise DesignError with its mistakes.

    `stored` gives the stored text of the study with a given name, whose doubtful spellings may stay.
    """
    try:
        source = read_text(path)
        data = Document(source, is_new=True).data
        name = next((value for key, value in data.items() if fold(key) == "name"), None)
        stored_source = stored(str(name)) if stored and name else ""
        check_new(source, stored_source)
        parse(source)
    except DesignError as error:
        raise DesignError(error.problems, str(path)) from None
    return source
