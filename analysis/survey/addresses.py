"""Finding the sites on a line of text, however they and their names are separated."""

import re
from dataclasses import dataclass, field

_HOST = r"(?:(?:\*\.)?(?:[\w-]+\.)+(?:[^\W\d_]{2,}|xn--[\w-]+)|\d+(?:\.\d+){3}|localhost)(?::\d+)?"
_START = rf"(?:https?://[^\s,;|\"<>/?]+|{_HOST})"
# A query may hold commas. One that comes before a space or another address still separates.
_QUERY = rf"\?(?:[^\s,;|\"<>]|[,;|](?![\s,;|\"]|$|{_START}))*"
_PATH = r"[/#](?:[^\s,;|\"<>?]|;(?=\w+=))*"
_BEGINNING = r"(?<![^\s,;|\"<>(\[{'‘“„`:])"
_END = r"(?=[\s,;|\"<>)\]}'’”“`]|$|[.!](?![\w-])|:(?![\d/]))"
_IN_LINE = re.compile(rf"{_BEGINNING}{_START}(?:{_PATH})?(?:{_QUERY})?{_END}", re.I)
_WHOLE = re.compile(rf"https?://(?:(?![,;|]{_START})\S)+|{_HOST}(?:[/?](?:(?![,;|]{_START})\S)*)?", re.I)
_LIST_MARK = re.compile(r"^\s*(?:\d+[.)]|[-*•])\s+")
_COMMENT = re.compile(r"\s#(?!\d)")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\(((?:[^()\s]|\([^()\s]*\))+)(?: \"[^\"]*\")?\)")
_HOST_IN_WORDS = re.compile(r"(?<![\w@.-])(?:[\w-]+\.)+[a-z]{2,}(?![\w@.-]*@)")
_ABBREVIATION = re.compile(r"(?:St|Ste|Mt|Ft|Dr|Mr|Mrs|Co|[A-Z])\.[A-Z][a-z][\w-]*")
_BRAND = re.compile(r"[A-Z][\w-]*\.[a-z]+")  # such as Booking.com, in the cell before a full address
_PREPOSITION = re.compile(r"\w (?:of|at|for|by|on|from|the) $")
_AROUND_A_NAME = ' \t,;|:"<>-–—'
_BRACKETS = {")": "(", "]": "[", "}": "{"}
_QUOTES = {"'": "'", "‘": "’", "“": "”", "„": "“", "`": "`"}


@dataclass
class Mention:
    """A site as it was written."""

    address: str
    name: str = ""
    domains: list[str] = field(default_factory=list)
    group: str = ""
    doubt: str = ""  # text on its line that may be a site as well as part of a name


@dataclass(frozen=True)
class _Found:
    """An address, and its place on the line with the punctuation that wraps it."""

    address: str
    start: int
    end: int

    @property
    def is_full(self) -> bool:
        return "://" in self.address


def is_address(text: str) -> bool:
    """Return whether all of `text` is one web address or host name."""
    return bool(_WHOLE.fullmatch(text))


def host_in(words: str) -> str:
    """Return the first thing in `words` that looks like a host name and is not part of an email address, or ""."""
    match = _HOST_IN_WORDS.search(words)
    return match[0] if match else ""


def sites_in(line: str) -> list[Mention]:
    """Return every address on the line, each with the words beside it as its name.

    >>> [(site.address, site.name) for site in sites_in("a.org Bristol, City of; b.org,c.org")]
    [('a.org', 'Bristol, City of'), ('b.org', ''), ('c.org', '')]
    """
    line = _LIST_MARK.sub("", _COMMENT.split(line)[0])
    line = _MARKDOWN_LINK.sub(r"\1 <\2>", line)
    candidates = [_unwrapped(line, match) for match in _IN_LINE.finditer(line)]
    found = _without_names(line, candidates)
    if not found:
        return []
    words = [_name(text) for text in _between(line, found)]
    names_come_first = bool(words[0])
    names = words[:-1] if names_come_first else words[1:]
    sites: list[Mention] = []
    for one, name in zip(found, names, strict=True):
        if sites and not name and _is_further_host(one.address, sites[-1]):
            sites[-1].domains.append(one.address)
        else:
            sites.append(Mention(one.address, name))
    if names_come_first and words[-1]:
        sites[-1].name += f"\t{words[-1]}"
    sites[0].doubt = host_in(" ".join(_between(line, candidates))) or _doubtful_address(line, found, names)
    return sites


def _between(line: str, found: list[_Found]) -> list[str]:
    """The text before each address, and after the last."""
    starts = [0, *(one.end for one in found)]
    ends = [*(one.start for one in found), len(line)]
    return [line[start:end] for start, end in zip(starts, ends, strict=True)]


def _unwrapped(line: str, match: re.Match[str]) -> _Found:
    """The address less the quotation marks, brackets or full stop around it."""
    address = match[0]
    start, end = match.span()
    if closing := _QUOTES.get(line[start - 1 : start]):
        start -= 1
        if closing in address:
            address = address.rpartition(closing)[0]
        elif line.startswith(closing, end):
            end += 1
    bare = address.rstrip(".:!")
    if bare.endswith(("/", *_BRACKETS)) or "/" not in bare.rpartition("://")[2]:
        address = bare
    for closer, opener in _BRACKETS.items():
        if address.count(closer) > address.count(opener):
            address = address.removesuffix(closer)
    if line.startswith((".", "!"), end):
        end += 1
    return _Found(address, start, end)


def _host(address: str) -> str:
    without_scheme = address.lower().rpartition("://")[2]
    return without_scheme.partition("/")[0].removeprefix("www.")


def _without_names(line: str, found: list[_Found]) -> list[_Found]:
    """Beside an address, `St.Helens` is a name, and so is that address's own host, as in `Booking.com`."""
    sure = [one for one in found if one.is_full or not one.address[0].isupper()]
    hosts = {_host(one.address) for one in sure}

    def is_name(one: _Found) -> bool:
        if one.is_full or "/" in one.address or not one.address[0].isupper():
            return False
        return _host(one.address) in hosts or bool(_ABBREVIATION.fullmatch(one.address))

    kept = found
    if sure:
        kept = [one for one in found if not is_name(one)]
    if len(kept) != 2 or kept[0].is_full == kept[1].is_full:
        return kept
    # A full address that has no other name may have one such as `Friends of example.org`.
    before, between, after = _between(line, kept)
    is_name_cell = between == "\t" and not before and not after and _BRAND.fullmatch(kept[0].address)
    if is_name_cell:
        return kept[1:]
    if kept[0].is_full and not _name(before) and not _name(after) and _PREPOSITION.search(between):
        return kept[:1]
    if kept[1].is_full and not _name(between) and not _name(after) and _PREPOSITION.search(before):
        return kept[1:]
    return kept


def _doubtful_address(line: str, found: list[_Found], names: list[str]) -> str:
    """An address that may have been cut at a comma, or a bare host that may belong to a full address's name."""
    texts = _between(line, found)
    has_full = any(one.is_full for one in found)
    for place, one in enumerate(found):
        before = texts[place]
        after = texts[place + 1]
        has_path = re.search(r"/[^/]+$", one.address.rpartition("://")[2])
        rest = re.match(r",\d\S*", after)
        if has_path and rest:
            return one.address + rest[0]
        if one.is_full or not has_full or one.address.startswith("*."):
            continue
        ends_a_name = not names[place] and _name(before) and before.rstrip(" ")[-1:].isalnum()
        follows_full = place > 0 and found[place - 1].is_full and not before.strip(" ")
        precedes_full = place + 1 < len(found) and found[place + 1].is_full and not after.strip(" ")
        is_brand = len(found) == 2 and _BRAND.fullmatch(one.address) and not any(names)
        is_capitalised = is_brand or (one.address[0].isupper() and (follows_full or precedes_full))
        is_sub_domain = _host(one.address).endswith(f".{_host(found[0].address)}")
        if (ends_a_name and not is_sub_domain) or is_capitalised:
            return one.address
    return ""


def _name(words: str) -> str:
    """The text beside an address as a name, or "" if it only separates two addresses."""
    name = words.strip(_AROUND_A_NAME)
    # These are the brackets around a neighbouring address.
    name = name.removesuffix("(").removeprefix(")")
    name = name.removesuffix("[").removeprefix("]")
    name = name.strip(_AROUND_A_NAME)
    if name in ("and", "or") or not any(map(str.isalnum, name)):
        return ""
    return name


def _is_further_host(address: str, site: Mention) -> bool:
    """A wildcard, or a sub-domain that follows a named site and has no name of its own."""
    host = _host(site.address)
    is_sub_domain = "/" not in address and address.endswith(f".{host}")
    return address.startswith("*.") or (is_sub_domain and bool(site.name))
