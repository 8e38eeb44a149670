"""Refusing markup that would hold the HTML parser for minutes. The parser cannot be interrupted once it has begun.

For many a tag, the parser looks through every open element. It also compares each attribute with the others of its
element, and opens again each formatting element that was left unclosed. Those costs are estimated here, in steps.
"""

import re
from collections import defaultdict

MAX_STEPS = 100_000_000  # about half a second
MAX_STEPS_PER_TAG = 100  # on top of that, so that size alone is never refused
MAX_NAMES = 50_000
_STEPS_PER_REOPENING = 100

# Estimating costs more than parsing, so a page is first looked at in samples.
_SAMPLE_LENGTH = 500
_SAMPLE_INTERVAL = 16_000
_SUSPICIOUS_DEPTH = 16
_SUSPICIOUS_PILE = 60
_SUSPICIOUS_NAMES = 300
_SUSPICIOUS_FORMATTING = 4
_SUSPICIOUS_ATTRIBUTES = 10

_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(?P<raw>script|style|textarea)[\s>].*?(?:</(?P=raw)|\Z)"
    r"""|<(?P<slash>/?)(?P<name>[a-z][^\s/>]*+)(?P<rest>(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+)""",
    re.I | re.S,
)
_ATTRIBUTE = re.compile(r"""([^\s/=]+)(?:\s*=\s*(?:"[^"]*"?|'[^']*'?|\S*))?""")
_SEPARATOR = re.compile(r"""[\s"']""")
_QUOTED_VALUE = re.compile(r"""=["']""")


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Void elements, and those that the next of their kind closes.
_NEVER_NESTED = _names("area base br col embed hr img input link meta param source track wbr a p option html head body")
_FORMATTING = _names("b big code em font i nobr s small strike strong tt u")
_ITEMS = _names("li dd dt")
_TABLE_PARTS = _names("td th tr")
_BLOCKS = _names(
    "applet article aside blockquote button center details dir div dl fieldset figure footer form h1 h2 h3 h4 h5 h6"
    " header main marquee menu nav object ol pre section table template ul li dd dt td th tr"
)


class TangledMarkup(Exception):
    """A page is too tangled to parse. The message is a short reason."""


def check_markup(text: str) -> None:
    """Raise TangledMarkup if parsing this HTML would take far longer than its size explains."""
    if len(text) > _SAMPLE_INTERVAL and _is_suspicious(text):
        _estimate(text)


def _is_suspicious(text: str) -> bool:
    """Whether samples of the page show an endless tag, or elements that pile up at one place or all along."""
    piled_up: dict[str, int] = defaultdict(int)
    for start in range(0, len(text) - _SAMPLE_LENGTH, _SAMPLE_INTERVAL):
        sample = text[start : start + _SAMPLE_LENGTH].lower()
        tokens = _TOKEN.findall(sample)
        if _may_be_in_endless_tag(text, start, sample, tokens):
            return True
        opened = []
        for _, slash, name, _ in tokens:
            if name and not slash:
                opened.append(name)
            if name and name not in _NEVER_NESTED:
                piled_up[name] += -1 if slash else 1
        if _are_enough_to_pile_up(opened) and _are_left_open(tokens):
            return True
        if max(piled_up.values(), default=0) >= _SUSPICIOUS_PILE or len(piled_up) >= _SUSPICIOUS_NAMES:
            return True
    return False


def _are_enough_to_pile_up(opened: list[str]) -> bool:
    """Few samples have enough start tags for it to be worth following them."""
    formatting = [name for name in opened if name in _FORMATTING]
    return len(opened) >= _SUSPICIOUS_DEPTH or len(formatting) >= _SUSPICIOUS_FORMATTING


def _are_left_open(tokens: list[tuple[str, ...]]) -> bool:
    """Whether a sample's tokens leave suspiciously many elements open."""
    elements = _OpenElements()
    for _, slash, name, _ in tokens:
        elements.follow(name, is_end=bool(slash))
    return len(elements.stack) >= _SUSPICIOUS_DEPTH or elements.unclosed_formatting >= _SUSPICIOUS_FORMATTING


def _may_be_in_endless_tag(text: str, start: int, sample: str, tokens: list[tuple[str, ...]]) -> bool:
    if "<" not in sample and ">" not in sample:
        return bool(_SEPARATOR.search(sample)) and text.rfind("<", 0, start) > text.rfind(">", 0, start)
    if sample.count("<body") + sample.count("<html") > 2:
        return True
    within_tags = "".join([rest for _, _, _, rest in tokens])
    if sample.count("=") - within_tags.count("=") < _SUSPICIOUS_ATTRIBUTES:
        return False
    return len(_QUOTED_VALUE.findall(_TOKEN.sub("", sample))) >= _SUSPICIOUS_ATTRIBUTES


def _estimate(text: str) -> None:
    """Count the parser's steps over the whole page, and raise TangledMarkup once they are too many."""
    elements = _OpenElements()
    names: set[str] = set()
    merged_attributes = 0
    steps = 0
    for token in _TOKEN.finditer(text):
        name = (token["name"] or "").lower()
        rest = token["rest"] or ""
        attributes = _ATTRIBUTE.findall(rest)
        names.add(name)
        names.update(attributes)
        if name in ("html", "body"):  # A repeated one gives its attributes to the first.
            merged_attributes += len(attributes)
            steps += merged_attributes * len(attributes)
        steps += len(attributes) ** 2
        if steps > MAX_STEPS or len(names) > MAX_NAMES:
            raise TangledMarkup("too many attributes or kinds of tag")
        is_end = bool(token["slash"])
        closes_itself = rest.endswith("/") and elements.is_in_drawing
        if not closes_itself:
            elements.follow(name, is_end, rest)
        steps += len(elements.stack) + _STEPS_PER_REOPENING * elements.reopened - MAX_STEPS_PER_TAG
        if steps > MAX_STEPS:
            raise TangledMarkup("elements nested too deeply")


class _OpenElements:
    """A rough copy of the parser's stack of open elements. Each tag costs it constant time, on average."""

    def __init__(self) -> None:
        self.stack: list[str] = []
        self._places: dict[str, list[int]] = defaultdict(list)
        self._blocks: list[int] = []
        self._formatting: dict[str, list[str]] = defaultdict(list)
        self._different_formatting: set[str] = set()
        self.unclosed_formatting = 0

    @property
    def is_in_drawing(self) -> bool:
        return bool(self._places["svg"] or self._places["math"])

    @property
    def reopened(self) -> int:
        """How many formatting elements the parser may have to open again. It forgets repeats of one."""
        return len(self._different_formatting)

    def follow(self, name: str, is_end: bool, attributes: str = "") -> None:
        """Take the next tag into account, given its name in lower case and the text of its attributes."""
        if not name or (name in _NEVER_NESTED and not self.is_in_drawing):
            return
        if name in _TABLE_PARTS and not self._places["table"]:
            return
        if name in _FORMATTING:
            self._follow_formatting(name, is_end, attributes)
        if is_end:
            self._close(name)
        else:
            self._open(name)

    def _follow_formatting(self, name: str, is_end: bool, attributes: str) -> None:
        unclosed = self._formatting[name]
        if not is_end:
            unclosed.append(name + attributes)
            self._different_formatting.add(name + attributes)
            self.unclosed_formatting += 1
        elif unclosed:
            self._different_formatting.discard(unclosed.pop())
            self.unclosed_formatting -= 1

    def _open(self, name: str) -> None:
        if name in _TABLE_PARTS:
            self._different_formatting.clear()  # A cell reopens nothing from outside it.
            if self._last(name) > self._last("table"):
                self._close(name)
        elif name in _ITEMS and self._blocks and self.stack[self._blocks[-1]] in _ITEMS:
            self._close(self.stack[self._blocks[-1]])
        if name in _BLOCKS:
            self._blocks.append(len(self.stack))
        self._places[name].append(len(self.stack))
        self.stack.append(name)

    def _close(self, name: str) -> None:
        place = self._last(name)
        is_behind_a_block = name not in _BLOCKS and bool(self._blocks) and self._blocks[-1] > place
        if place < 0 or is_behind_a_block or place < self._last("table"):
            return
        while len(self.stack) > place:
            closed = self.stack.pop()
            self._places[closed].pop()
            if closed in _BLOCKS:
                self._blocks.pop()

    def _last(self, name: str) -> int:
        places = self._places[name]
        return places[-1] if places else -1
