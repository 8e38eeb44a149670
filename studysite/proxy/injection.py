"""Adding the recorder and the hiding rules to a page, and changing nothing else in it."""

import codecs
import html
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from crawler.urls import split
from studysite.proxy import csp
from studysite.proxy.exchange import Headers

LOG_PATH = "/__navlab__/events"
XHTML = "application/xhtml+xml"
MOST_HEAD = 512 * 1024
_RECORDER, _ADDITIONS = (
    re.sub(r"(?m)^\s*(//.*\n)?", "", Path(__file__).with_name(name).read_text(encoding="ascii"))
    for name in ("recorder.js", "additions.js")
)
RECORDER, ADDING_RECORDER = f"{_RECORDER}()", f"{_RECORDER}({_ADDITIONS})"

_TAG_REST = r"""(?:[^>"']|"[^"]*"|'[^']*')*+>"""
_PROLOGUE = re.compile(
    rf"(?:\ufeff|\xef\xbb\xbf)?(?:[ \t\r\n\f]+|<!--.*?-->|<\?[^>]*>|<!doctype[^>]*>|<html(?=[\s>]){_TAG_REST})*+"
    rf"(?:<head(?=[\s>]){_TAG_REST})?",
    re.I | re.S,
)
# Scripts and comments are matched only so that what they hold is passed over.
_META = re.compile(
    rf"<!--.*?(?:-->|\Z)|<script\b.*?(?:</script|\Z)|(<meta\b{_TAG_REST})|(</head\b|<body\b)", re.I | re.S
)
_CONTENT = re.compile(r"""(\scontent\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)""", re.I)
_CHARSET = re.compile(r"""charset\s*=\s*["']?\s*([\w.:-]+)""", re.I | re.A)
_POLICY_HEADERS = ("content-security-policy", "content-security-policy-report-only")
_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def has_whole_head(start: bytes) -> bool:
    if len(start) >= MOST_HEAD:
        return True
    return any(match[2] for match in _META.finditer(start.decode("latin-1")))


def hiding_style(selectors: Sequence[str]) -> str:
    """One rule each, since a browser drops a whole rule for one selector that it does not know."""
    rules = "".join(f"{' '.join(selector.split())}{{display:none!important}}" for selector in selectors)
    return re.sub(r"[^ -~]|<", lambda match: f"\\{ord(match[0]):06x}", rules)


@dataclass(frozen=True)
class Injection:
    """`facts` reach the recorder as data attributes, so that its text, and so its hash, never changes."""

    url: str
    hidden: Sequence[str] = ()
    facts: Mapping[str, str] = field(default_factory=dict)
    script: str = RECORDER

    def markup(self, is_xml: bool = False) -> str:
        texts = self.script, hiding_style(self.hidden)
        script, rules = (html.escape(text, quote=False) for text in texts) if is_xml else texts
        attributes = "".join(f' data-{name}="{html.escape(value)}"' for name, value in self.facts.items() if value)
        style = f"<style>{rules}</style>" if self.hidden else ""
        return f"<script{attributes.encode('ascii', 'xmlcharrefreplace').decode()}>{script}</script>{style}"

    def _widen(self, policy: str) -> str:
        scheme, host, _, _ = split(self.url)
        additions = {"script": csp.hash_source(self.script), "connect": f"{scheme}://{host}{LOG_PATH}"}
        if self.hidden:
            additions["style"] = csp.hash_source(hiding_style(self.hidden))
        return csp.widen(policy, additions)

    def in_headers(self, headers: Headers) -> Headers:
        return [(name, self._widen(value) if name in _POLICY_HEADERS else value) for name, value in headers]

    def _in_meta(self, match: re.Match[str]) -> str:
        if not match[1] or not re.search(r"""http-equiv\s*=\s*["']?content-security-policy""", match[1], re.I):
            return match[0]

        def widened(content: re.Match[str]) -> str:
            policy = html.unescape(content[2][1:-1] if content[2][0] in "\"'" else content[2])
            return f'{content[1]}"{html.escape(self._widen(policy))}"'

        return _CONTENT.sub(widened, match[1], count=1)

    def in_page(self, start: bytes, headers: Headers) -> tuple[bytes, Headers]:
        """`start` holds at least the page's head. Latin-1 keeps the bytes of every ASCII-based encoding."""
        codec = _WIDE.get(start[:2], "latin-1")
        whole = len(start) if codec == "latin-1" else len(start) // 2 * 2
        text = start[:whole].decode(codec, "surrogatepass")
        metas = (match[1] for match in _META.finditer(text) if match[1])
        declared = next((found[1] for meta in metas if (found := _CHARSET.search(meta))), None)
        is_xml = any(name == "content-type" and XHTML in value.lower() for name, value in headers)
        if declared and codec == "latin-1" and not is_xml:
            # The recorder pushes the declaration past the first 1024 bytes, where a browser looks for it.
            label = "utf-8" if declared.lower().startswith("utf-16") else declared
            headers = [
                (name, f"{value}; charset={label}" if name == "content-type" and not _CHARSET.search(value) else value)
                for name, value in headers
            ]
        prologue = _PROLOGUE.match(text)
        assert prologue is not None
        if is_xml and "<html" not in prologue[0]:  # Outside the root, anything more would make it unreadable.
            return start, headers
        text = prologue[0] + self.markup(is_xml) + _META.sub(self._in_meta, text[prologue.end() :])
        encoded = text.encode(codec, "surrogatepass" if codec != "latin-1" else "xmlcharrefreplace")
        return encoded + start[whole:], self.in_headers(headers)
