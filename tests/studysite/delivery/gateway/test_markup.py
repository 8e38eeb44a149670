from xml.etree import ElementTree

import pytest

from studysite.browsing.tag_editing import MAX_TAG_LENGTH
from studysite.delivery.gateway.markup import confining_edits
from tests.support.streams import edited

POLICY = "default-src 'none'"
ONLY_SEAL = b" csp=default-src&#32;&#x27;none&#x27; is=navlab-frame"
SEAL = ONLY_SEAL + b" loading=lazy data-navlab-held=yes"


def confined(page, is_xml=False):
    return edited([page], confining_edits(POLICY, is_xml))


@pytest.mark.parametrize(
    "page",
    [
        b"<p><iframe| sandbox src=/a></iframe>",
        b"<IFRAME| srcdoc='<b>a > b</b>' SANDBOX=\"allow-scripts\">",
        b'<iframe| sandbox srcdoc="allow-same-origin">',
        b'<iframe| srcdoc="&lt;iframe sandbox srcdoc=a&gt;">',
        b'<iframe sandbox="allow-scripts allow-same-origin"><iframe src=//sandbox.example.org/><iframes sandbox>',
        b"<link rel=stylesheet href=/preconnect.css><iframe sandbox src='",
    ],
)
def test_only_frames_without_an_origin_are_sealed(page):
    assert confined(page.replace(b"|", b"")) == page.replace(b"|", SEAL)


@pytest.mark.parametrize("own_policy", [b"", b" csp='img-src *'"])
def test_xhtml_is_sealed_and_stays_well_formed(own_policy):
    frame = ElementTree.fromstring(confined(b'<iframe sandbox=""%b/>' % own_policy, is_xml=True))
    holding = {"loading": "lazy", "data-navlab-held": "yes"}
    assert frame.attrib == {"csp": POLICY, "is": "navlab-frame", "sandbox": ""} | holding


def test_a_frame_keeps_a_class_of_its_own():
    frame = ElementTree.fromstring(confined(b'<iframe sandbox="" is="own-frame"/>', is_xml=True))
    assert frame.get("is") == "own-frame"


def test_a_frame_that_says_when_it_loads_is_not_held():
    assert confined(b"<iframe sandbox loading=lazy>") == b"<iframe%b sandbox loading=lazy>" % ONLY_SEAL


def test_hints_to_connect_early_are_removed():
    page = b"<link rel=preconnect href=//a><LINK href=//b REL='DNS-Prefetch preconnect'/><p> preconnect "
    assert confined(page) == b"<link rel=no-hint href=//a><LINK href=//b REL='no-hint no-hint'/><p> preconnect "


def test_a_tag_that_is_too_long_to_wait_for_is_sealed():
    rest = b' srcdoc="' + b"<b>" * (MAX_TAG_LENGTH // 3)
    for padding in (b"", b" ", b"  "):
        assert confined(b"<iframe" + padding + rest + b'" sandbox>').startswith(b"<iframe" + SEAL)
