"""Changing the few tags that would reach another host before any script could stop them.

scripts/sealing.js does the same to the markup that scripts write, and takes back a seal that was not needed.
"""

import html
import re
from collections.abc import AsyncIterator

# A tag that is still open after so many bytes is judged by what has come.
MAX_TAG_BYTES = 256 * 1024

_TEXT_ELEMENTS = (b"script", b"style", b"textarea", b"title")
_ENDINGS = {name: re.compile(b"</" + name, re.I) for name in _TEXT_ELEMENTS} | {b"!--": re.compile(b"-->")}
_OPENING = re.compile(rb"<(!--|(?:iframe|link|%b)(?=[\s/>]))" % b"|".join(_TEXT_ELEMENTS), re.I)
_LONGEST_MARK = len("</textarea")
_PART_OF_A_MARK = re.compile(rb"(?:<[!/]?[a-z-]*|--?)?\Z", re.I)
_REST_OF_TAG = re.compile(rb"""(?:=\s*+(?:"[^"]*+"|'[^']*+'|(?!["'])[^\s>]*+)|[^>=]++)*+>""")
_FOREIGN = re.compile(rb"""[\s"']sandbox(?=[\s=/>])(?!\s*=\s*["']?[^"'=>]*allow-same-origin)""", re.I)
_HINT = re.compile(rb"""(?<=[\s"'=])(?:preconnect|dns-prefetch)(?=[\s"'/>])""", re.I)


class _Editor:
    """Edits a page piece by piece. Scripts, comments and other text are left as they are, so that hashes hold."""

    def __init__(self, seal: str) -> None:
        # It needs no quotation marks, and so can do no harm inside another attribute.
        self._attribute = b" csp=" + html.escape(seal).replace(" ", "&#32;").encode()
        self._ending: re.Pattern[bytes] | None = None
        self.held = b""

    def feed(self, chunk: bytes) -> bytes:
        """Return as much of the page as is settled. The rest is `held`."""
        data = self.held + chunk
        pieces = []
        given = 0
        place = 0
        while found := (self._ending or _OPENING).search(data, place):
            place = found.end()
            if self._ending:
                self._ending = None
            elif (name := found[1].lower()) in _ENDINGS:
                self._ending = _ENDINGS[name]
            elif (rest := _rest_of_tag(data, place)) is not None:
                pieces += [data[given:place], self._edited(name, rest)]
                place += len(rest)
                given = place
            else:
                break
        settled = found.start() if found else _end_of_settled(data, place)
        self.held = data[settled:]
        return b"".join([*pieces, data[given:settled]])

    def _edited(self, name: bytes, rest: bytes) -> bytes:
        if name == b"link":
            return _HINT.sub(b"no-hint", rest)
        if len(rest) >= MAX_TAG_BYTES or _FOREIGN.search(rest):
            return self._attribute + (rest if rest[:1].isspace() else b" " + rest)
        return rest


def _end_of_settled(data: bytes, place: int) -> int:
    """Return where a mark may be breaking off. Nothing else may wait, or a streamed page's last script would."""
    part = _PART_OF_A_MARK.search(data, max(place, len(data) - _LONGEST_MARK))
    assert part is not None
    return part.start()


def _rest_of_tag(data: bytes, place: int) -> bytes | None:
    """Return what follows a tag's name at this place, or None if more must come first."""
    limit = place + MAX_TAG_BYTES
    if whole := _REST_OF_TAG.match(data, place, limit):
        return whole[0]
    return data[place:limit] if len(data) >= limit else None


async def confined(start: bytes, rest: AsyncIterator[bytes], seal: str) -> AsyncIterator[bytes]:
    """Yield a page as it arrives, with the policy `seal` on its sandboxed frames, and no hints to connect early.

    One in UTF-16 stays as it is.
    """
    editor = _Editor(seal)
    if settled := editor.feed(start):
        yield settled
    async for chunk in rest:
        if settled := editor.feed(chunk):
            yield settled
    if editor.held:
        yield editor.held
