from io import BytesIO

from studysite.server.form_process import answer


def test_a_header_that_django_cannot_read_is_answered_and_so_ends_no_process(db):
    environment = {
        "REQUEST_METHOD": "POST",
        "PATH_INFO": "/s/key",
        "CONTENT_TYPE": "text/plain; a*=unknown'en'%41",
        "wsgi.input": BytesIO(),
    }
    assert answer(environment)[0]["status"] >= 400
