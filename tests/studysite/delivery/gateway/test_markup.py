import asyncio

import pytest

from studysite.delivery.gateway.markup import MAX_TAG_BYTES, confined

SEAL = b" csp=default-src&#32;&#x27;none&#x27;"


def edited(*pieces):
    async def rest():
        for piece in pieces[1:]:
            yield piece

    async def read():
        return b"".join([piece async for piece in confined(pieces[0], rest(), "default-src 'none'")])

    return asyncio.run(read())


@pytest.mark.parametrize(
    "page",
    [
        b"<p><iframe| sandbox src=/a></iframe>",
        b"<IFRAME| srcdoc='<b>a > b</b>' SANDBOX=\"allow-scripts\">",
        b'<iframe| sandbox srcdoc="allow-same-origin">',
        b'<iframe| srcdoc="&lt;iframe sandbox srcdoc=a&gt;">',
        b"<script>a = '<iframe sandbox>'</script><!-- <iframe sandbox> --><iframe| sandbox>",
        b"<textarea><iframe sandbox></textarea><title>a</title>",
        b'<iframe sandbox="allow-scripts allow-same-origin"><iframe src=//sandbox.example.org/><iframes sandbox>',
        b"<link rel=stylesheet href=/preconnect.css><iframe sandbox src='",
    ],
)
def test_only_frames_without_an_origin_are_sealed_wherever_the_page_is_cut(page):
    source = page.replace(b"|", b"")
    for cut in range(len(source)):
        assert edited(source[:cut], source[cut : cut + 1], source[cut + 1 :]) == page.replace(b"|", SEAL)


def test_hints_to_connect_early_are_removed():
    page = b"<link rel=preconnect href=//a><LINK href=//b REL='DNS-Prefetch preconnect'/><p> preconnect "
    assert edited(page) == b"<link rel=no-hint href=//a><LINK href=//b REL='no-hint no-hint'/><p> preconnect "


def test_a_tag_that_is_too_long_to_wait_for_is_sealed():
    rest = b' srcdoc="' + b"a" * MAX_TAG_BYTES
    assert edited(b"<iframe", rest, b'" sandbox>') == b"<iframe" + SEAL + rest + b'" sandbox>'


@pytest.mark.parametrize("piece", [b"<script>show()</script>", b"<p>Half a sentence", b"<!-- a --><div>"])
def test_what_has_come_is_passed_on_without_waiting_for_more(piece):
    async def rest():
        yield b"<p>"

    async def first():
        return await anext(confined(piece, rest(), "default-src 'none'"))

    assert asyncio.run(first()) == piece
