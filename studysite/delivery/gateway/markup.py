"""Changing the few tags that would reach another host before any script could stop them.

scripts/sealing.js does the same to the markup that scripts write, and takes back a seal that was not needed.
"""

import html
import re
from functools import partial

from studysite.browsing.tag_editing import MAX_TAG_LENGTH, TagEdits

# sealing.js is given these two, so they must mean the same in JavaScript.
_FOREIGN = re.compile(r"""[\s"']sandbox(?=[\s=/>])(?!\s*=\s*["']?[^"'=>]*allow-same-origin)""", re.I | re.A)
_HINT = re.compile(r"""(^|[\s"'=])(?:preconnect|dns-prefetch)(?=[\s"'/>]|$)""", re.I | re.A)
PATTERNS = {"foreign": _FOREIGN.pattern, "hint": _HINT.pattern}

_OWN_POLICY = re.compile(r"""\scsp\s*=\s*(?:"[^"<]*"|'[^'<]*')""", re.A)
_OWN_LOADING = re.compile(r"""[\s"']loading\s*=""", re.I | re.A)
_OWN_CLASS = re.compile(r"""[\s"']is\s*=""", re.I | re.A)
# The frame waits until scripts/elements.js has given it its address. A request before that could be logged as a view.
_HOLDING = {"loading": "lazy", "data-navlab-held": "yes"}


def _without_hints(attributes: str) -> str:
    return _HINT.sub(r"\1no-hint", attributes)


def _attribute(name: str, value: str, is_xml: bool) -> str:
    if is_xml:
        return f' {name}="{html.escape(value)}"'
    # It needs no quotation marks, and so can do no harm inside another attribute.
    return f" {name}={html.escape(value).replace(' ', '&#32;')}"


def _sealed(seal: str, is_xml: bool, attributes: str) -> str:
    is_cut_short = len(f"<iframe{attributes}") >= MAX_TAG_LENGTH
    if not (is_cut_short or _FOREIGN.search(attributes)):
        return attributes
    if is_xml:
        attributes = _OWN_POLICY.sub("", attributes)  # An attribute that stood twice would end the page.
    added = {"csp": seal}
    if not _OWN_CLASS.search(attributes):
        added["is"] = "navlab-frame"  # By this, scripts/elements.js finds it even in a closed shadow tree.
    if not _OWN_LOADING.search(attributes):
        added |= _HOLDING
    start = "".join(_attribute(name, value, is_xml) for name, value in added.items())
    gap = "" if attributes[:1].isspace() else " "
    return start + gap + attributes


def confining_edits(seal: str, is_xml: bool) -> TagEdits:
    """Return the edits that put the policy `seal` on a page's sandboxed frames, and remove hints to connect early."""
    return {"iframe": partial(_sealed, seal, is_xml), "link": _without_hints}
