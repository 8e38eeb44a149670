from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image

from studysite.design.loading import parse
from studysite.preflight.browser.differences import compared
from studysite.preflight.browser.sight import Sight
from studysite.preflight.browser.verdict import Verdict
from tests.support.studies import study_source

SITE = parse(study_source()).sites["a"]
FEE = f"{SITE.home}fee"


def blank_picture():
    file = BytesIO()
    Image.new("RGB", (16, 16)).save(file, "PNG")
    return file.getvalue()


WHOLE = Sight(url=FEE, text="It costs 27 crowns", screenshot=blank_picture())
EMPTY = replace(WHOLE, text="")
FAILED = Sight("HTTP 429")


@pytest.mark.parametrize(
    ("direct", "through", "conclusion"),
    [
        ([WHOLE, WHOLE], [FAILED, WHOLE], "ok: This site can be studied remotely: on 2 pages"),
        ([WHOLE, WHOLE], [FAILED, FAILED], "fault: This site cannot be studied remotely"),
        ([WHOLE, WHOLE], [EMPTY, FAILED], "fault: This site cannot be studied remotely"),
        ([WHOLE, FAILED], [EMPTY, EMPTY], "fault: This site cannot be studied remotely"),
        ([WHOLE, FAILED], [FAILED, FAILED], "fault: It is not known whether"),
    ],
)
def test_a_site_passes_only_if_the_gateway_has_shown_each_page_that_loaded_directly(direct, through, conclusion):
    pages = [compared(SITE.home, [WHOLE], [WHOLE], SITE.scope), compared(FEE, direct, through, SITE.scope)]
    *_, last = Verdict("a", SITE, [], pages, "fault").findings()
    assert f"{last.level}: {last.message}".startswith(conclusion)
