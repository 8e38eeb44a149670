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


def _without_hints(attributes: str) -> str:
    return _HINT.sub(r"\1no-hint", attributes)


def _sealed(seal: str, is_xml: bool, attributes: str) -> str:
    is_cut_short = len(f"<iframe{attributes}") >= MAX_TAG_LENGTH
    if not (is_cut_short or _FOREIGN.search(attributes)):
        return attributes
    if is_xml:
        # An attribute that stood twice would end the page.
        return f' csp="{html.escape(seal)}"{_OWN_POLICY.sub("", attributes)}'
    # It needs no quotation marks, and so can do no harm inside another attribute.
    value = html.escape(seal).replace(" ", "&#32;")
    gap = "" if attributes[:1].isspace() else " "
    return f" csp={value}{gap}{attributes}"


def confining_edits(seal: str, is_xml: bool) -> TagEdits:
    """Return the edits that put the policy `seal` on a page's sandboxed frames, and remove hints to connect early."""
    return {"iframe": partial(_sealed, seal, is_xml), "link": _without_hints}
