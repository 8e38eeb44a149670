import asyncio
import multiprocessing
import os
import signal
from io import BytesIO
from types import SimpleNamespace

import pytest

from studysite.server import form_pool
from studysite.server.form_pool import FormPool, may_be_arrival
from tests.support.commands import eventually

PLAIN = "application/x-www-form-urlencoded"


@pytest.mark.parametrize(
    ("content_type", "body", "expected"),
    [
        (f"{PLAIN};charset=UTF-8", b"step=question-1&answer=step%3Darrive", False),
        (PLAIN, b"step=consent", False),
        ("application/octet-stream", b"", False),
        (f"{PLAIN};charset=UTF-8", b"can_run=true&step=arrive", True),
        (PLAIN, b"step=consent&%73tep=%61rrive", True),
        (PLAIN, b"a=1&" * 6000 + b"step=arrive", True),
        (f"{PLAIN}; charset=utf-16", "step=arrive".encode("utf-16"), True),
        ("multipart/form-data; boundary=b", b'--b\r\nContent-Disposition: form-data; name="step"\r\n\r\narrive', True),
    ],
    ids=range(8),
)
def test_no_spelling_of_an_arrival_passes_the_count_of_arrivals_by(content_type, body, expected):
    assert may_be_arrival({"CONTENT_TYPE": content_type, "wsgi.input": BytesIO(body)}) is expected


@pytest.mark.slow
def test_a_process_outlives_an_early_ctrl_c_and_is_killed_once_it_hangs(monkeypatch):
    monkeypatch.setenv("PYTHONSAFEPATH", "1")
    monkeypatch.setattr(form_pool, "form_process", SimpleNamespace(prepare=None, answer=list))
    monkeypatch.setattr(form_pool, "_TIMEOUT", 0.1)
    pool = FormPool()

    def answer():
        return asyncio.run(pool._answer({"wsgi.input": BytesIO(), "wsgi.errors": None}))

    assert answer() == ["wsgi.input"]
    (process,) = multiprocessing.active_children()
    try:
        os.kill(process.pid, signal.SIGINT)
        assert pool._first_call.result(60) == process.pid
        os.kill(process.pid, signal.SIGSTOP)
        assert answer() == ["wsgi.input"]
        eventually(lambda: process.exitcode == -signal.SIGKILL)
    finally:
        process.kill()
