"""Opening the closed shadow trees in a page's markup, which no script could otherwise reach to change."""

import re

from studysite.browsing.tag_editing import TagEdits

_CLOSED = re.compile(r"""(shadowrootmode\s*=\s*["']?)closed""", re.I | re.A)


def _opened(attributes: str) -> str:
    return _CLOSED.sub(r"\1open", attributes)


OPENING_TREES: TagEdits = {"template": _opened}
