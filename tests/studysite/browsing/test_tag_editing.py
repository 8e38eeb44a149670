from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studysite.browsing.tag_editing import MAX_TAG_LENGTH
from tests.support.streams import edited, passed_on

MARKING = {"mark": lambda attributes: f" edited{attributes}"}
# Each is whole, and has "|" where an edit belongs.
PARTS = [
    "<mark|>",
    "<MARK| a='>' b = \"<mark>\" c=d'e/>",
    "<marks><p>é 😀 </mark>",
    "a < b <3 <!doctype html><!-x>",
    "<script>a = '<mark>' <!--</SCRIPT >",
    "<textarea><mark></textarea>",
    "<!-- <mark> -- <script> -->",
    "<!-->",
    "<!-- --!>",
    "<svg><title/><style id='a' /></svg>",
    "<a title='the <script> element' alt=\"<!-- <mark>\">",
]
SCRAPS = ["<", ">", "/", "!", "--", "-", "=", "'", '"', " ", "a", "mark", "<mark", "script", "<script>", "</", "<!--"]
codecs = st.sampled_from(["latin-1", "utf-16-le", "utf-16-be"])
cuts = st.lists(st.integers(0, 400), max_size=60)


def as_sent(text, codec):
    return text.encode("utf-8" if codec == "latin-1" else codec)


def cut_at(places, page):
    return [page[start:end] for start, end in pairwise([0, *sorted(places), None])]


@pytest.mark.slow
@given(st.lists(st.sampled_from(PARTS), max_size=8), codecs, cuts)
def test_only_real_tags_are_edited_wherever_the_page_is_cut(parts, codec, places):
    page = as_sent("".join(parts).replace("|", ""), codec)
    expected = as_sent("".join(parts).replace("|", " edited"), codec)
    assert edited(cut_at(places, page), MARKING, codec) == expected


@given(st.lists(st.sampled_from(SCRAPS), max_size=40))
def test_sloppy_markup_loses_nothing_and_comes_out_the_same_byte_by_byte(scraps):
    page = "".join(scraps).encode()
    whole = edited([page], MARKING)
    assert whole.replace(b" edited", b"") == page
    assert edited(cut_at(range(len(page)), page), MARKING) == whole


@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=8), codecs)
def test_nothing_whole_waits_for_the_next_piece(parts, codec):
    pieces = [as_sent(part.replace("|", ""), codec) for part in parts]
    assert passed_on(pieces, MARKING, codec) == [as_sent(part.replace("|", " edited"), codec) for part in parts]


@pytest.mark.parametrize("ending", [b"\x00", b"\x3d\xd8", b"<\x00m\x00"])
def test_a_page_that_breaks_off_keeps_its_last_bytes(ending):
    assert edited([b"a\x00", ending], MARKING, "utf-16-le") == b"a\x00" + ending


def test_a_tag_that_is_too_long_to_wait_for_is_edited_as_far_as_it_has_come():
    rest = b' a="' + b"a" * MAX_TAG_LENGTH
    pieces = [b"<mark", rest, b'"><img', rest, b'"><mark>']
    expected = [b"<mark edited" + rest, b'">', b"<img" + rest, b'"><mark edited>']
    assert passed_on(pieces, MARKING) == expected
    assert edited([b"".join(pieces)], MARKING) == b"".join(expected)
