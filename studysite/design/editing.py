"""Changing one part of a study file, and leaving the rest as it was written, comments included."""

import io
from collections.abc import Callable, Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import RoundTripConstructor
from ruamel.yaml.representer import RoundTripRepresenter
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from studysite.design.comments import Comments
from studysite.design.document import Document
from studysite.design.values import fold
from studysite.questions.findings import Place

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
    """Return the key under which the container holds this step, in the file's own spelling."""
    if isinstance(container, dict) and step not in container and fold(step) == step:
        return next((key for key in container if fold(key) == step), step)
    return step


def part(data: Any, *place: str | int) -> Any:
    """Return the value at this place in a `Document`'s data, or None if there is none."""
    for step in place:
        try:
            data = data[_key(data, step)]
        except (LookupError, TypeError):
            return None
    return data


def as_list(value: Any) -> list[str]:
    """Return a value as a list of texts. A study file may give one value where it could give several."""
    if isinstance(value, list):
        return list(map(str, value))
    return [str(value)] if value else []


def _styled(value: Any) -> Any:
    """Return a copy of a value, without its None keys, and with each text in a YAML style that can hold it."""
    if isinstance(value, dict):
        return {key: _styled(child) for key, child in value.items() if child is not None}
    if isinstance(value, list):
        return [_styled(child) for child in value]
    if isinstance(value, str) and (value[:1].isspace() or not value.replace("\n", "").isprintable()):
        return DoubleQuotedScalarString(value)  # No other style can hold these.
    if isinstance(value, str) and "\n" in value:
        return LiteralScalarString(value)
    return value


def _is_shared(value: Any) -> bool:
    """Return whether a list or mapping has an anchor that an alias may repeat, or takes keys from another."""
    anchor = getattr(value, "anchor", None)
    return bool(getattr(anchor, "value", None) or getattr(value, "merge", None))


def _new_indexes(old: Sequence[Any], new: Sequence[Any]) -> dict[str | int, int]:
    """Return the new index of each item that stayed in a list. One that was reworded in place counts as the same."""
    indexes: dict[str | int, int] = {}
    for index, item in enumerate(old):
        if item in new:
            indexes[index] = new.index(item)
        elif index < len(new) and new[index] not in old:
            indexes[index] = index
    return indexes


class Editor:
    """Edits the text of a study file. Comments follow what they describe.

    Values are text, lists and dicts, as in a `Document`, and `data` holds them as they now stand.
    """

    def __init__(self, source: str) -> None:
        Document(source)
        self._yaml = YAML()
        self._yaml.Constructor = _Constructor
        self._yaml.Representer = _Representer
        self._yaml.preserve_quotes = True
        self._yaml.width = 4096
        self._yaml.indent(mapping=2, sequence=4, offset=2)
        self._comments = Comments(source)
        self.data = self._yaml.load(self._comments.bare)

    @property
    def source(self) -> str:
        """The text of the study file, with the edits so far."""
        text = io.StringIO()
        self._yaml.dump(self.data, text)
        return self._comments.put_into(text.getvalue())

    def comments_on(self, place: Place) -> list[str]:
        """Return the comments that removing this place would remove."""
        return self._comments.within(self._as_written(place))

    def _as_written(self, place: Place) -> Place:
        """Return the place with each key in the file's own spelling."""
        return tuple(_key(part(self.data, *place[:depth]), step) for depth, step in enumerate(place))

    def _container(self, place: Place, make: Callable[[], Any]) -> Any:
        """Return the list or dict at this place, which `make` gives if there is none.

        What an alias shares is copied on the way, so that an edit changes one place only.
        """
        container = self.data
        for depth, step in enumerate(place, 1):
            key = _key(container, step)
            child = part(container, step)
            if not isinstance(child, dict | list):
                container[key] = make() if depth == len(place) else {}
            elif _is_shared(child):
                container[key] = _styled(child)
            container = container[key]
        return container

    def put(self, place: Place, value: Any) -> None:
        """Set the value at a place. A dict is merged key by key, and None removes what is there."""
        old = part(self.data, *place)
        if isinstance(value, dict) and isinstance(old, dict):
            for key, child in value.items():
                self.put((*place, key), child)
        elif value is None and old is not None:
            self.remove(place)
        elif value != old:
            if isinstance(value, list) and isinstance(old, list) and self.comments_on(place):
                self._comments.follow(self._as_written(place), _new_indexes(old, value).get)
            container = self._container(place[:-1], dict)
            container[_key(container, place[-1])] = _styled(value)

    def replace(self, place: Place, value: Any, keep: int = 0) -> None:
        """Do as `put` does, but drop a dict's other keys. A dict left empty goes too, unless within `keep` steps."""
        old = part(self.data, *place)
        if isinstance(value, dict) and isinstance(old, dict):
            value = dict.fromkeys(old) | value
        self.put(place, value)
        for depth in range(len(place) - 1, keep, -1):
            if part(self.data, *place[:depth]) == {}:
                self.remove(place[:depth])

    def remove(self, place: Place) -> None:
        """Remove a key or an item, if it is there, with its comments."""
        *parent, gone = self._as_written(place)
        container = part(self.data, *parent)
        if isinstance(container, list):
            staying = [index for index in range(len(container)) if index != gone]
            self.reorder(tuple(parent), staying)
        elif isinstance(container, dict) and gone in container:
            del self._container(tuple(parent), dict)[gone]
            self._comments.follow(tuple(parent), lambda key: None if key == gone else key)

    def append(self, place: Place, value: Any) -> None:
        """Add an item to the list at this place, which is made if there is none."""
        items = self._container(place, list)
        if not items and hasattr(items, "fa"):
            items.fa.set_block_style()  # Else all that is added to [] would stand on one line.
        items.append(_styled(value))

    def rename(self, place: Place, name: str) -> None:
        """Give the key at this place another name, in the same position."""
        *parent, old = place
        container = self._container(tuple(parent), dict)
        if old != name and old in container:
            entries = [(key, container.pop(key)) for key in list(container)]
            for key, value in entries:
                container[name if key == old else key] = value
            self._comments.follow(self._as_written(tuple(parent)), lambda key: name if key == old else key)

    def move(self, place: Place, to: int) -> None:
        """Move the item at this place to the index `to`, if its list has that index."""
        order = list(range(len(self._container(place[:-1], list))))
        if to in order:
            order.insert(to, order.pop(int(place[-1])))
            self.reorder(place[:-1], order)

    def reorder(self, place: Place, order: Sequence[int]) -> None:
        """Leave the list at this place with the items of these indexes, in this order."""
        items = self._container(place, list)
        chosen = [items[index] for index in order]
        items.clear()
        items.extend(chosen)
        new_indexes: dict[str | int, int] = {old: new for new, old in enumerate(order)}
        self._comments.follow(self._as_written(place), new_indexes.get)
