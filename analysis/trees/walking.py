"""Placing each record of another tool's tree test in the tree: the route that it took, and the result it states."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from analysis.tables import is_marker
from analysis.trees.clicks import clicked_items, route_of
from analysis.trees.result_files import Record
from analysis.trees.tree import Tree, TreeError, label_key
from crawler.errors import UserError

_RESULT = re.compile(
    r"""
    (?: (?P<direct>direct) | (?P<indirect>indirect) )? [\s_-]*
    (?: (?P<success>success(?:ful)?|correct|true|yes|1)
      | (?P<failure>fail(?:ure|ed)?|wrong|incorrect|false|no|0)
      | (?P<skip>skip(?:ped)?) )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_MAX_CLICKS = 5000


class Stated(NamedTuple):
    """The export's own result. A field is None where it says nothing."""

    verdict: str | None = None
    is_direct: bool | None = None


class Walked(NamedTuple):
    """A record, with its path placed in the tree."""

    record: Record
    stated: Stated
    route: tuple[int, ...]
    has_chosen: bool


def _stated(result: str) -> Stated:
    if is_marker(result):
        return Stated()
    match = _RESULT.fullmatch(result)
    if match is None:
        raise TreeError(
            f"expected a result like direct success, indirect failure or direct skip, found “{result[:60]}”"
        )
    if not (match["direct"] or match["indirect"]):
        return Stated(match.lastgroup)
    return Stated(match.lastgroup, is_direct=bool(match["direct"]))


def walk(records: Sequence[Record], tree: Tree, path: Path) -> Iterator[Walked]:
    """Yield each of the records with its route. Raises UserError with its line in the file at `path`."""

    @cache  # Many people take the same path.
    def route(written: str, destination: str) -> tuple[int, ...]:
        if len(re.findall("[<>/]", written)) > _MAX_CLICKS:
            raise TreeError(f"a path may have at most {_MAX_CLICKS:,} clicks")
        return _route(tree, written, destination)

    for record in records:
        try:
            stated = _stated(record.result)
            is_skip = stated.verdict == "skip"
            destination = "" if is_skip or _is_blank(tree, record.destination) else str(record.destination)
            walked = route("" if _is_blank(tree, record.path) else record.path, destination)
        except TreeError as error:
            advice = " Is this the tree that was tested?" if "the tree has no" in str(error) else ""
            raise UserError(f"{path}, line {record.line}: {error}.{advice}") from None
        names_no_end = record.destination is not None and not destination and stated.verdict is None
        has_chosen = not (is_skip or names_no_end or walked[-1] == tree.start)
        yield Walked(record, stated, walked, has_chosen)


def _is_blank(tree: Tree, cell: str | None) -> bool:
    if not cell:
        return True
    return not tree.labelled(cell) and (is_marker(cell) or label_key(cell) in ("-", "skip", "skipped"))


def _route(tree: Tree, written: str, destination: str) -> tuple[int, ...]:
    """Return the route of a path, which is led on to the `destination` if it stops short of it."""
    clicked = clicked_items(tree, written)
    if destination and not (clicked and clicked[-1] in tree.labelled(destination)):
        is_label = bool(tree.labelled(destination))
        end = clicked_items(tree, f"{written} > {destination}" if is_label else destination)[-1:]
        if end != clicked[-1:]:
            clicked += end
    return route_of(tree, clicked)
