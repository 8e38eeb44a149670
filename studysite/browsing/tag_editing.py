"""Changing some of a page's start tags while it streams. Only what breaks off at the end of a piece is held back."""

import codecs
import re
from collections.abc import AsyncIterator, Callable, Mapping

from studysite.browsing.page_start import TAG_REST

# For each name in lower case, a function that is given what follows the name in such a tag, and returns it edited.
TagEdits = Mapping[str, Callable[[str], str]]

# A tag that is still open after so many characters is edited as far as it has come.
MAX_TAG_LENGTH = 256 * 1024

_FLAGS = re.IGNORECASE | re.ASCII | re.DOTALL
_NAME = r"[a-z][^\s/>]*+"
_TAG = re.compile(rf"<(?P<name>{_NAME})(?P<rest>{TAG_REST})", _FLAGS)
_OPEN_TAG = re.compile(rf"<(?P<name>{_NAME})(?P<rest>.*)", _FLAGS)
_END_OF_COMMENT = re.compile("--!?>")
_END_OF_TEXT = {name: re.compile(f"</{name}", _FLAGS) for name in ("script", "style", "textarea", "title")}
_PART_OF_AN_END = re.compile(r"(?:</?[a-z]*|--?!?)?\Z", _FLAGS)
_LONGEST_END = len("</textarea")


def _plain_markup(edits: TagEdits) -> re.Pattern[str]:
    """Return a pattern for a run of text and whole tags, up to a comment or a tag that needs attention."""
    names = "|".join([*edits, *_END_OF_TEXT])
    other_tag = rf"(?!(?:{names})[\s/>]){_NAME}{TAG_REST}"
    no_tag = r"(?=[^a-z!]|![^-]|!-[^-])"
    return re.compile(rf"(?:<(?:{no_tag}|{other_tag})[^<]*+|[^<]++)++", _FLAGS)


class _Editor:
    """Edits a page piece by piece. Scripts, comments and other text are left as they are, so that hashes hold."""

    def __init__(self, edits: TagEdits) -> None:
        self._edits = edits
        self._plain = _plain_markup(edits)
        self._awaited_end: re.Pattern[str] | None = None  # of the comment or the text that is open
        self._text = ""
        self._place = 0

    @property
    def held(self) -> str:
        """What has been fed, and not yet returned."""
        return self._text[self._place :]

    def feed(self, piece: str) -> str:
        """Return as much more of the page as is settled."""
        self._text = self.held + piece
        self._place = 0
        return "".join(iter(self._next_part, ""))

    def _take(self, end: int) -> str:
        taken = self._text[self._place : end]
        self._place = end
        return taken

    def _next_part(self) -> str:
        """Return the next part of the page, or "" if more must come first."""
        if self._awaited_end:
            return self._up_to(self._awaited_end)
        limit = self._place + MAX_TAG_LENGTH
        if plain := self._plain.match(self._text, self._place, limit):
            return self._take(plain.end())
        if self._text.startswith("<!--", self._place):
            self._awaited_end = _END_OF_COMMENT
            return self._take(self._place + len("<!"))  # The same dashes may end it, as in <!-->.
        tag = _TAG.match(self._text, self._place, limit)
        if tag is None and len(self._text) >= limit:
            tag = _OPEN_TAG.match(self._text, self._place, limit)
        return self._edited(tag) if tag else ""

    def _up_to(self, end: re.Pattern[str]) -> str:
        if found := end.search(self._text, self._place):
            self._awaited_end = None
            return self._take(found.end())
        part = _PART_OF_AN_END.search(self._text, max(self._place, len(self._text) - _LONGEST_END))
        assert part is not None  # It may be empty.
        return self._take(part.start())

    def _edited(self, tag: re.Match[str]) -> str:
        self._place = tag.end()
        name = tag["name"].lower()
        if not tag["rest"].endswith("/>"):  # In SVG and XHTML, <title/> holds no text.
            self._awaited_end = _END_OF_TEXT.get(name)
        if edit := self._edits.get(name):
            return f"<{tag['name']}{edit(tag['rest'])}"
        return tag[0]


async def with_edited_tags(
    start: bytes, rest: AsyncIterator[bytes], codec: str, edits: TagEdits
) -> AsyncIterator[bytes]:
    """Yield a page as it arrives, with these edits. `codec` is as `page_start.codec_of` gives it."""
    decoder = codecs.getincrementaldecoder(codec)("surrogatepass")
    editor = _Editor(edits)
    chunk: bytes | None = start
    while chunk is not None:
        if settled := editor.feed(decoder.decode(chunk)):
            yield settled.encode(codec, "surrogatepass")
        chunk = await anext(rest, None)
    undecoded, _ = decoder.getstate()
    if last := editor.held.encode(codec, "surrogatepass") + undecoded:
        yield last
