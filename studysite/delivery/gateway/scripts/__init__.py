"""The gateway's scripts, put together as `studysite.browsing.scripts` does the recorder's."""

import json
from collections.abc import Mapping
from pathlib import Path

from studysite.browsing.scripts import IS_SEARCH_BOX, WRAPPING, function_in, with_parts
from studysite.delivery.gateway.markup import PATTERNS


def _function(name: str) -> str:
    return function_in(Path(__file__).with_name(name))


_ADDRESSES = _function("addresses.js")
_WORKER = _function("worker.js")

PAGE = with_parts(
    _function("page.js"),
    makeAddresses=_ADDRESSES,
    makeOuterPage=_function("outer_page.js"),
    keepCookies=_function("cookies.js"),
    steer=_function("steering.js"),
    mendInterfaces=_function("interfaces.js"),
    confine=_function("confinement.js"),
    makeSealing=f"{_function('sealing.js')}({json.dumps(PATTERNS)})",
    intercept=_function("interception.js"),
    watchElements=_function("elements.js"),
    watchIntent=_function("intent.js"),
    isSearchBox=IS_SEARCH_BOX,
    wrapping=WRAPPING,
)
INSTALL = _function("install.js")
FILE = _function("file.js")
NEW_TAB = _function("new_tab.js")
CHECK_WORKER = f"{_function('check_worker.js')}()"


def worker(settings: Mapping[str, object]) -> str:
    """Return the service worker for the label that these settings describe."""
    return f"{_WORKER}({json.dumps(settings)},{_ADDRESSES})"


def called(function: str, settings: Mapping[str, object]) -> str:
    """Return a call of one of these functions, safe to stand in a page's script element."""
    argument = json.dumps(settings).replace("<", "\\u003c")
    return f"{function}({argument})"
