"""A screenshot with some of its links marked, cut down to the parts around them."""

import base64
import io
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup
from PIL import Image

from analysis.screenshots.model import LinkBox, Screenshot

_MARGIN = 36  # pixels above and below a marked link
_MIN_HEIGHT = 300
_MIN_WIDTH = 640
_CUT = 10  # the height of the grey band that stands for what is left out
_COLOURS = {"right": "#00704a", "wrong": "#b3261e", "plain": "#0b5c8e"}
_PICTURE = Markup(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" aria-hidden="true">'
    '<image width="{width}" height="{height}" href="data:image/jpeg;base64,{image}"/>{marks}</svg>'
)
_MARK = Markup(
    '<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="4" fill="none" stroke="{colour}" stroke-width="3" '
    'stroke-dasharray="{dashes}"/>'
    '<rect x="{tag_x}" y="{tag_y}" width="{tag_width}" height="24" rx="12" fill="{colour}"/>'
    '<text x="{text_x}" y="{text_y}" fill="white" font-size="17" font-weight="bold" font-family="sans-serif" '
    'text-anchor="middle">{tag}</text>'
)


class Mark(NamedTuple):
    """A link to mark as right, wrong or plain, with the few characters of its `tag`."""

    box: LinkBox
    tone: str
    tag: str

    @property
    def tag_width(self) -> int:
        """The pixels that the tag takes."""
        return 14 + 11 * len(self.tag)


def _bands(marks: Sequence[Mark], height: int) -> list[range]:
    """Return the rows of pixels to keep: those near a mark, and as many of the nearest others as fill a picture."""
    margin = _MARGIN
    while True:
        bands: list[range] = []
        for box in sorted((mark.box for mark in marks), key=lambda box: box.y):
            band = range(max(box.y - margin, 0), min(box.y + box.height + margin, height))
            if bands and band.start <= bands[-1].stop + _MARGIN:
                last = bands.pop()
                band = range(last.start, max(last.stop, band.stop))
            bands.append(band)
        if sum(map(len, bands)) >= min(_MIN_HEIGHT, height):
            return bands
        margin += 12


def _columns(marks: Sequence[Mark], width: int) -> range:
    left = max(min(mark.box.x for mark in marks) - _MARGIN, 0)
    right = min(max(mark.box.x + mark.box.width + mark.tag_width for mark in marks) + _MARGIN, width)
    right = min(max(right, left + _MIN_WIDTH), width)
    return range(max(min(left, right - _MIN_WIDTH), 0), right)


def _drawn(mark: Mark, left: int, top: int, marks: Sequence[Mark], columns: range) -> Markup:
    """Return a frame round the link and a tag beside it, or below it where another mark is in the way."""
    box = mark.box
    tag_x = min(box.x + box.width + 5, columns.stop - mark.tag_width)
    tag_y = box.y + box.height // 2 - 12
    if any(abs(other.box.y - box.y) < 12 and box.x < other.box.x < tag_x + mark.tag_width for other in marks):
        tag_x = box.x
        tag_y = box.y + box.height + 3
    return _MARK.format(
        x=box.x - left - 3,
        y=box.y - top - 1,
        width=box.width + 6,
        height=box.height + 2,
        colour=_COLOURS[mark.tone],
        dashes="7 4" if mark.tone == "wrong" else "none",
        tag=mark.tag,
        tag_x=tag_x - left,
        tag_y=tag_y - top,
        tag_width=mark.tag_width,
        text_x=tag_x - left + mark.tag_width // 2,
        text_y=tag_y - top + 18,
    )


def marked(screenshot: Screenshot, marks: Sequence[Mark], is_whole: bool = False) -> Markup:
    """Return an SVG element that holds the picture and its marks. It is empty if the picture cannot be read.

    Unless it `is_whole`, it shows only what lies around the marks, or with none the top of the page.
    """
    try:
        page = Image.open(io.BytesIO(screenshot.image), formats=["JPEG"])
        page.load()
    except (OSError, Image.DecompressionBombError):
        return Markup()
    marks = [mark for mark in marks if 0 <= mark.box.y < page.height and 0 <= mark.box.x < page.width]
    columns = range(page.width)
    bands = [range(page.height if is_whole else min(page.height, page.width // 2))]
    if marks and not is_whole:
        columns = _columns(marks, page.width)
        bands = _bands(marks, page.height)
    picture = Image.new("RGB", (len(columns), sum(len(band) + _CUT for band in bands) - _CUT), "#aab4bd")
    drawn = []
    top = 0
    for band in bands:
        picture.paste(page.crop((columns.start, band.start, columns.stop, band.stop)), (0, top))
        drawn += [_drawn(mark, columns.start, band.start - top, marks, columns) for mark in marks if mark.box.y in band]
        top += len(band) + _CUT
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=80)
    image = base64.b64encode(file.getvalue()).decode()
    return _PICTURE.format(width=picture.width, height=picture.height, image=image, marks=Markup().join(drawn))
