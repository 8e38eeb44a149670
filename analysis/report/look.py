"""The look that every chart shares. Series differ in shape as well as colour, for grey print and colour blindness."""

import re
import textwrap
from collections.abc import Sequence

INK = "#1c2733"
SOFT = "#526170"
FAINT = "#d9e0e6"
STRIPE = "#f1f4f7"
ACCENT = "#0b5c8e"
AMBER = "#b45f06"
FONTS = ("DejaVu Sans", "Verdana")
# Okabe and Ito's colours
SERIES_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#000000", "#cc79a7", "#e69f00", "#56b4e9", "#7f7f7f")


def series_colour(number: int) -> str:
    """Return the colour of the series with this number, counted from 0."""
    return SERIES_COLOURS[number % len(SERIES_COLOURS)]


def series_shape(number: int, shapes: Sequence[str]) -> str:
    """Return the one of `shapes` that marks that series. A colour that comes round again gets another."""
    rounds, place = divmod(number, len(SERIES_COLOURS))
    return shapes[(place + rounds) % len(shapes)]


def printable(text: str) -> str:
    """Return `text` with a space for each control character, since XML cannot hold most of them."""
    return re.sub(r"[\0-\x1f\ufffe\uffff]", " ", text)


def wrapped(text: str, width: int, lines: int = 2) -> str:
    """Return `text` in at most so many `lines` of `width` characters. An ellipsis shows that it was cut."""
    parts = textwrap.wrap(printable(text), width) or [""]
    kept = "\n".join(parts[:lines])
    if len(parts) > lines:
        return kept[:-1] + "…"
    return kept
