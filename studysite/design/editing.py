"""Changing one part of a study file, and leaving the rest as it was written, comments included."""

import io
from collections.abc import Callable
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import RoundTripConstructor
from ruamel.yaml.representer import RoundTripRepresenter
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from studysite.design.checks import Place
from studysite.design.loading import Document
from studysite.design.values import fold

_READ_AS_OTHER_THAN_TEXT = ("int", "float", "bool", "timestamp")


class _Constructor(RoundTripConstructor):
    """Keeps numbers, dates and truth values as they were typed."""


class _Representer(RoundTripRepresenter):
    """Writes text bare wherever navlab reads it back unchanged."""

    def represent_text(self, text: str) -> Any:
        tag = self.dumper.resolver.resolve(type(self.represent_str(text)), text, (True, False))
        bare = str(tag).rpartition(":")[2] in _READ_AS_OTHER_THAN_TEXT
        return self.represent_scalar(tag, text) if bare else self.represent_str(text)


for _kind in _READ_AS_OTHER_THAN_TEXT:
    _Constructor.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: node.value)
_Constructor.add_constructor("tag:yaml.org,2002:null", lambda _, node: node.value if node.value.strip("~") else None)
_Representer.add_representer(str, _Representer.represent_text)


def _key(container: Any, step: str | int) -> Any:
    if isinstance(container, dict) and step not in container and fold(step) == step:
        return next((key for key in container if fold(key) == step), step)
    return step


def part(data: Any, *place: str | int) -> Any:
    """The value at this place in a `Document`'s data, or None."""
    for step in place:
        try:
            data = data[_key(data, step)]
        except (LookupError, TypeError):
            return None
    return data


def _styled(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _styled(child) for key, child in value.items() if child is not None}
    if isinstance(value, list):
        return [_styled(child) for child in value]
    if isinstance(value, str) and (value[:1].isspace() or not value.replace("\n", "").isprintable()):
        return DoubleQuotedScalarString(value)  # No other style can hold these.
    return LiteralScalarString(value) if isinstance(value, str) and "\n" in value else value


class Editor:
    """Values are text, lists and dicts, as in a `Document`. None removes a key."""

    def __init__(self, source: str) -> None:
        Document(source)
        self._yaml = YAML()
        self._yaml.Constructor, self._yaml.Representer = _Constructor, _Representer
        self._yaml.preserve_quotes = True
        self._yaml.width = 4096
        self._yaml.indent(mapping=2, sequence=4, offset=2)
        self.data = self._yaml.load(source)

    @property
    def source(self) -> str:
        text = io.StringIO()
        self._yaml.dump(self.data, text)
        return text.getvalue()

    def _container(self, place: Place, make: Callable[[], Any]) -> Any:
        """Copies what an alias shares on the way, so that an edit changes one place only."""
        container = self.data
        for depth, step in enumerate(place, 1):
            key, child = _key(container, step), part(container, step)
            if not isinstance(child, dict | list):
                container[key] = make() if depth == len(place) else {}
            elif getattr(getattr(child, "anchor", None), "value", None):
                container[key] = _styled(child)
            container = container[key]
        return container

    def put(self, place: Place, value: Any) -> None:
        """A dict is merged key by key."""
        old = part(self.data, *place)
        if isinstance(value, dict) and isinstance(old, dict):
            for key, child in value.items():
                self.put((*place, key), child)
        elif value != old:
            container = self._container(place[:-1], dict)
            if value is None:
                del container[_key(container, place[-1])]
            else:
                container[_key(container, place[-1])] = _styled(value)

    def replace(self, place: Place, value: Any, keep: int = 0) -> None:
        """Unlike `put`, drops a dict's other keys. A dict left empty goes too, unless it is within `keep` steps."""
        old = part(self.data, *place)
        if isinstance(value, dict) and isinstance(old, dict):
            value = dict.fromkeys(old) | value
        self.put(place, value)
        for depth in range(len(place) - 1, keep, -1):
            if part(self.data, *place[:depth]) == {}:
                self.remove(place[:depth])

    def remove(self, place: Place) -> None:
        container = part(self.data, *place[:-1])
        if isinstance(container, list) or isinstance(container, dict) and place[-1] in container:
            del self._container(place[:-1], dict)[place[-1]]

    def append(self, place: Place, value: Any) -> None:
        self._container(place, list).append(_styled(value))

    def rename(self, place: Place, name: str) -> None:
        container = self._container(place[:-1], dict)
        if place[-1] != name and place[-1] in container:
            entries = [(name if key == place[-1] else key, container.pop(key)) for key in list(container)]
            container.update(entries)

    def move(self, place: Place, to: int) -> None:
        container = self._container(place[:-1], list)
        if 0 <= to < len(container):
            container.insert(to, container.pop(place[-1]))
