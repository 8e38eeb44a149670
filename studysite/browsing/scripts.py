"""The scripts that are added to a page. Each file holds one function, and they are put together here.

Every page carries them, so indentation and whole-line `//` comments are stripped. The files must therefore be in
ASCII, and hold no string that runs over several lines.
"""

import json
import re
from functools import cache
from pathlib import Path

from crawler import search_box
from studysite.browsing import challenges
from studysite.browsing.changes import SPELLINGS

_INDENT_AND_COMMENTS = re.compile(r"^\s*(//.*\n)?", re.M)

# In a layer, it outweighs the site's own !important rules. What follows `display` is for one that is given inline.
HIDING_RULE = (
    "@layer{SELECTOR{display:none!important;visibility:hidden!important;content-visibility:hidden!important;"
    "--navlab-hidden:1}}"
)


def function_in(path: Path) -> str:
    """Return the function that a file holds, as an expression."""
    source = path.read_text(encoding="ascii")
    expression = _INDENT_AND_COMMENTS.sub("", source).removesuffix(";\n")
    return f"({expression})"


def with_parts(function: str, **parts: str) -> str:
    """Return a call of the function, with an object of these expressions as its argument."""
    listed = ",".join(f"{name}:{source}" for name, source in parts.items())
    return f"{function}({{{listed}}})"


def _function_in(name: str) -> str:
    return function_in(Path(__file__).with_name(name))


IS_SEARCH_BOX = f"{_function_in('search_box.js')}({json.dumps(search_box.DEFINITION)})"
WRAPPING = f"{_function_in('wrapping.js')}()"
LINK_READER = f"{_function_in('link_texts.js')}()"


@cache
def recorder(adds: bool = False, changes: bool = False) -> str:
    """Return the recorder, with the parts for a treatment that `adds` links, and for one that `changes` pages."""
    parts = {
        "makeStorage": _function_in("storage.js"),
        "makeOutbox": _function_in("outbox.js"),
        "makeFrames": _function_in("frames.js"),
        "makeCover": _function_in("cover.js"),
        "makeStarts": _function_in("starts.js"),
        "followDownloads": _function_in("downloads.js"),
        "watchPresses": _function_in("presses.js"),
        "watchLookups": _function_in("search_answers.js"),
        "links": LINK_READER,
        "wrapping": WRAPPING,
        "isSearchBox": IS_SEARCH_BOX,
        "challengeSelector": json.dumps(challenges.SELECTOR),
    }
    if adds:
        parts["makeAdditions"] = _function_in("additions.js")
    if changes:
        parts["applyChanges"] = with_parts(
            _function_in("changes.js"),
            makeRenaming=_function_in("renaming.js"),
            pageKey=f"{_function_in('page_keys.js')}({json.dumps(SPELLINGS)})",
            hidingRule=json.dumps(HIDING_RULE),
        )
    return with_parts(_function_in("recorder.js"), **parts)


RECORDER = recorder()
