"""Reading a study file, so that each mistake is reported with its line."""

import difflib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from analysis import tables
from crawler.errors import UserError
from studysite.design import checks
from studysite.design.checks import Finding, Place
from studysite.design.schema import FORMAT_VERSION, Design
from studysite.design.values import Part, fold

MOST_BYTES = 2**20
_MOST_VALUES = 200_000
_MOST_NESTING = 20
_MOST_SHOWN = 20
_EXPECTED = {
    "string_type": "expected text; put it in quotes if it starts with [ or { or holds a colon",
    "tuple_type": "expected a list",
    "dict_type": "expected keys with their values",
    "model_type": "expected keys with their values",
    "bool_parsing": "expected true or false",
    "int_parsing": "expected a whole number",
    "float_parsing": "expected a number",
    "decimal_parsing": "expected a number",
}


class Problem(NamedTuple):
    line: int
    place: Place
    message: str

    def __str__(self) -> str:
        where = ".".join(str(step + 1 if isinstance(step, int) else step) for step in self.place)
        return f"line {self.line}: {where + ': ' if where else ''}{self.message}"


class DesignError(UserError):
    def __init__(self, problems: list[Problem], origin: str = "The study file") -> None:
        self.problems = problems
        lines = [f"{origin}, {problem}" for problem in problems[:_MOST_SHOWN]]
        super().__init__("\n".join(lines + ["…and more."] * (len(problems) > _MOST_SHOWN)))


class Document:
    """A YAML file as plain data. Every value stays the text that was typed, so 1.10 and 007 keep their digits."""

    def __init__(self, source: str) -> None:
        self._lines: dict[tuple[str, ...], int] = {(): 1}
        self._values = 0
        if len(source) > MOST_BYTES:
            raise DesignError([Problem(1, (), "a study file may hold at most 1 MB")])
        try:
            yaml = YAML(typ="rt")
            yaml.max_depth = _MOST_NESTING
            root = yaml.compose(source)
        except YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            begun = getattr(error, "context_mark", None)
            reason = getattr(error, "problem", None) or str(error).splitlines()[0]
            hint = f" (in what begins on line {begun.line + 1})" if begun else ""
            raise DesignError([Problem(mark.line + 1 if mark else 1, (), f"not valid YAML: {reason}{hint}")]) from None
        self.data: Any = self._plain(root, ()) if root else None
        if not isinstance(self.data, dict):
            raise DesignError([Problem(1, (), "expected the keys name, time_limit, sites, treatments and questions")])

    def _plain(self, node: Node, place: Place) -> Any:
        line = node.start_mark.line + 1
        self._lines.setdefault(tuple(map(fold, place)), line)
        self._values += 1
        if self._values > _MOST_VALUES or len(place) > _MOST_NESTING:
            raise DesignError([Problem(line, (), "the file nests too deeply, or its aliases repeat too much")])
        if isinstance(node, SequenceNode):
            return [self._plain(child, (*place, index)) for index, child in enumerate(node.value)]
        if not isinstance(node, MappingNode):
            return None if node.value in ("", "~") and not getattr(node, "style", None) else node.value
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, child in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key.value, str):
                raise DesignError([Problem(line, place, _EXPECTED["string_type"])])
            if key.value in own:
                raise DesignError([Problem(line, (*place, key.value), "this key is given twice")])
            self._lines[tuple(map(fold, (*place, key.value)))] = line
            value = self._plain(child, (*place, key.value))
            if key.value == "<<" and isinstance(value, dict):
                merged = value
            else:
                own[key.value] = value
        return merged | own

    def locate(self, findings: Iterable[Finding]) -> list[Problem]:
        problems = []
        for place, message in dict.fromkeys(findings):
            key = tuple(map(fold, place))
            while key not in self._lines:
                key = key[:-1]
            problems.append(Problem(self._lines[key], place, message))
        return sorted(problems, key=lambda problem: problem.line)


def _finding(error: Mapping[str, Any]) -> Finding:
    place = tuple(step for step in error["loc"] if step != "[key]")
    if error["type"] == "missing" and isinstance(place[-1], str):
        return place[:-1], f"expected the key `{place[-1]}`"
    if error["type"] == "extra_forbidden":
        keys = {key for part in Part.__subclasses__() for key in part.model_fields} - {place[-1]}
        near = difflib.get_close_matches(str(place[-1]), keys, 1)
        return place, "this key is not expected here" + (f"; did you mean `{near[0]}`?" if near else "")
    if error["type"] in ("too_short", "too_long"):
        least, most = error["ctx"].get("min_length"), error["ctx"].get("max_length")
        return place, f"expected at least {least}" if least else f"expected at most {most}"
    message = _EXPECTED.get(error["type"]) or error["msg"].replace("Input should be", "expected")
    if error["type"] != "value_error" and isinstance(error["input"], str):
        message += f", found {error['input'][:60]!r}"
    return place, message.removeprefix("Value error, ")


@lru_cache(maxsize=64)
def parse(source: str) -> Design:
    document = Document(source)
    version = str(document.data.get("format") or "")
    if version.isdecimal() and float(version) > FORMAT_VERSION:
        newer = f"format {version} is from a newer navlab; upgrade navlab to open it"
        raise DesignError(document.locate([(("format",), newer)]))
    try:
        design = Design.model_validate(document.data)
    except ValidationError as invalid:
        errors = invalid.errors()
        # A list whose entries all failed is also reported as too short, which would only mislead.
        errors = [error for error in errors if error["type"] != "too_short" or not error["input"]] or errors
        raise DesignError(document.locate(map(_finding, errors))) from None
    if problems := document.locate(checks.mistakes(design)):
        raise DesignError(problems)
    return design


def decode(content: bytes) -> str:
    return tables.decode(content).replace("\r\n", "\n")


def read_source(path: Path) -> str:
    """The text of a study file that has no mistakes."""
    with path.open("rb") as file:
        source = decode(file.read(4 * MOST_BYTES))
    try:
        parse(source)
    except DesignError as error:
        raise DesignError(error.problems, str(path)) from None
    return source
