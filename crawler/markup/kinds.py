"""Sorting pages into kinds by what their scripts have to work with, and seeing signs that those scripts make links.

Two pages are of one kind if they have the same scripts and the same empty places. Numbers and quoted texts do not
count, since they are a page's data and not its template.
"""

import re
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from selectolax.lexbor import LexborHTMLParser, LexborNode

_MAX_SCRIPT_CHARACTERS = 20_000
_MAX_CONTROLS = 50

_PLACEHOLDER = r"(?:[Ll]oading|Please wait|Wird geladen|Lädt|Chargement|Cargando)(?:[\w ]{0,30}(?:\.\.\.|…|&hellip;))?"
_EMPTY_PLACE = re.compile(
    r"<(?!/|span[ >]|a )"  # The commonest tags are turned away first.
    r"((?:div|nav|ul|ol|main|section|aside|header|footer|tbody|[a-z]++-[\w-]++)\b[^<>]{0,300}+)>\s*+"
    rf"(?:</|(?:<(?:p|span|li)\b[^<>]{{0,100}}+>\s*+)?({_PLACEHOLDER})\s*+</)"
)
_NAME = re.compile(r"""\s(id|class)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))|\s(data-[\w-]+|ng-view|ui-view)""")
_NUMBER = re.compile(r"\d+")
_DATA = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|[\d,\s]+""")
_MAKES_LINKS = re.compile(
    r"""createElement\(\s*["'`]a["'`]|<a\s[^<>]{0,200}?href\s*=\s*+(?!\\?["']?(?:mailto|tel|javascript):)"""
    r"|attachShadow|pushState"
)
_SHOWS_A_SEARCH = re.compile(r"(?<![.\w])search", re.I)
_MOUNT = re.compile(r"#(?:root|app|__next|__nuxt|___gatsby|q-app)(?: |$)|ng-view|ui-view")
_HOLDS_LINKS = re.compile(
    r"^(?:nav|ul|ol|main|header|footer|tbody) .*#"
    r"|#(?:\S*[-_])?(?:nav|navbar|navigation|menu|header|footer|sidebar|links|list|listing|items|results|catalog"
    r"|catalogue|products|articles|posts|news|content|app|view|outlet)"
    r"(?:[-_](?:container|wrapper|root|placeholder|mount))?[-_]?(?: |$)"
    r"|^[a-z]+-"
)
_HOLDS_NO_LINKS = re.compile(r"search|icon|cookie|consent|^mjx-|^font-")


class Kind(NamedTuple):
    """A kind of page, or one feature of it. `is_suspect` says that its scripts seem to make links."""

    number: int
    is_suspect: bool


def kind_of(text: str, tree: LexborHTMLParser, scripts: list[LexborNode], buttons: list[LexborNode]) -> Kind:
    """Return the kind of a page with this source and tree, given its scripts that run and its buttons."""
    features = {_script_feature(script) for script in scripts}
    features.update(map(_place_feature, set(_EMPTY_PLACE.findall(text))))
    if any(_opens_missing_menu(button, tree) for button in buttons[:_MAX_CONTROLS]):
        features.add(_feature("menu", is_suspect=True))
    numbers = sorted(feature.number for feature in features if feature.number)
    return Kind(crc32(repr(numbers).encode()), any(feature.is_suspect for feature in features))


def _feature(description: str, is_suspect: bool = False) -> Kind:
    return Kind(crc32(f"{description} {is_suspect}".encode()), is_suspect)


def _script_feature(script: LexborNode) -> Kind:
    source = script.attributes.get("src")
    if source:
        return _file_feature(source.partition("?")[0].rpartition("/")[2])
    return _code_feature(script.text()[:_MAX_SCRIPT_CHARACTERS])


@lru_cache(maxsize=1024)
def _file_feature(name: str) -> Kind:
    return _feature(_NUMBER.sub("", name))


@lru_cache(maxsize=256)
def _code_feature(code: str) -> Kind:
    makes_links = bool(_MAKES_LINKS.search(code)) and not _SHOWS_A_SEARCH.search(code)
    return _feature(_DATA.sub("", code), makes_links)


@lru_cache(maxsize=4096)
def _place_feature(place: tuple[str, str]) -> Kind:
    """Takes the start tag of an empty element, without its brackets, and any words that stand in for its content."""
    start_tag, placeholder = place
    names = [start_tag.split()[0]]
    for attribute, *values, marker in _NAME.findall(start_tag):
        sign = "#" if attribute == "id" else "."
        names.append(marker or sign + "".join(values))
    description = _NUMBER.sub("", " ".join(names)).lower()
    holds_links = bool(placeholder or _HOLDS_LINKS.search(description)) and not _HOLDS_NO_LINKS.search(description)
    return _feature(description, holds_links or bool(_MOUNT.search(description)))


def _opens_missing_menu(button: LexborNode, tree: LexborHTMLParser) -> bool:
    """Whether a button says that it opens something, which the markup does not hold."""
    attributes = button.attributes
    popup = attributes.get("aria-haspopup")
    if popup not in ("true", "menu") and (popup or attributes.get("aria-expanded") != "false"):
        return False
    if _HOLDS_NO_LINKS.search(" ".join(filter(None, attributes.values())).lower()):
        return False
    controlled = attributes.get("aria-controls") or attributes.get("data-bs-target") or attributes.get("data-target")
    if controlled and re.fullmatch(r"#?[\w:-]+", controlled):
        return tree.css_first(f'[id="{controlled.removeprefix("#")}"] > *') is None
    return button.parent is not None and button.parent.css_first("ul a[href], div a[href]") is None
