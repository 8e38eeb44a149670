from io import BytesIO

import pytest

from studysite.server.form_pool import may_be_arrival

PLAIN = "application/x-www-form-urlencoded"


@pytest.mark.parametrize(
    ("content_type", "body", "expected"),
    [
        (f"{PLAIN};charset=UTF-8", b"step=question-1&answer=step%3Darrive", False),
        (PLAIN, b"step=consent", False),
        (PLAIN, b"step=question-1&answer=" + b"%22card%22%2C" * 9000, False),
        (PLAIN, b"answer=" + b"a" * 9000 + b"&%73%74%65%70=%61%72%72%69%76%65", True),
        ("application/octet-stream", b"", False),
        (f"{PLAIN};charset=UTF-8", b"can_run=true&step=arrive", True),
        (PLAIN, b"step=consent&%73tep=%61rrive", True),
        (PLAIN, b"a=1&" * 6000 + b"step=arrive", True),
        (f"{PLAIN}; charset=utf-16", "step=arrive".encode("utf-16"), True),
        ("multipart/form-data; boundary=b", b'--b\r\nContent-Disposition: form-data; name="step"\r\n\r\narrive', True),
    ],
    ids=range(10),
)
def test_no_spelling_of_an_arrival_passes_the_count_of_arrivals_by(content_type, body, expected):
    assert may_be_arrival({"CONTENT_TYPE": content_type, "wsgi.input": BytesIO(body)}) is expected
