import os
import re
import signal
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.commands import eventually
from tests.support.remote import RemoteClient
from tests.support.studies import study_source


def start(navlab):
    """Return a participant at their first question, and the process that has begun to answer their forms."""
    navlab.load(study_source())
    (navlab.folder / "signal.py").write_text("raise SystemExit('The working folder was imported from.')")
    navlab.serve()
    client = RemoteClient(navlab.json("link", "study", "--name", "open")["url"]).begin()
    process = navlab.child("form_process")

    def written():
        return re.search(r"wchar: (\d+)", Path(f"/proc/{process}/io").read_text())[1]

    def stores_a_draft():
        before = written()
        assert client.answer(action="draft", as_long_as_a_large_sort="card," * 20_000).status == 204
        return written() != before

    eventually(stores_a_draft)
    return client, process


def has_ended(process):
    with suppress(FileNotFoundError, ProcessLookupError):
        return not Path(f"/proc/{process}/cmdline").read_text()
    return True


@pytest.mark.parametrize("mishap", [signal.SIGKILL, signal.SIGSTOP], ids=["dies", "hangs"])
def test_no_answer_is_lost_or_doubled_when_the_process_that_takes_them_fails(navlab, mishap):
    client, process = start(navlab)
    client.answer()
    os.kill(process, mishap)
    client.answer("wrong")
    assert client.status == 200 and client.find("#reference")
    assert navlab.sql("SELECT outcome FROM studies_trial ORDER BY position") == [("correct",), ("wrong",)]
    eventually(lambda: client.pulse() and "has failed" in navlab.server.output())
    eventually(lambda: not Path(f"/proc/{process}").exists())


def test_the_processes_end_with_a_server_that_is_killed(navlab):
    _, process = start(navlab)
    os.kill(navlab.server.pid, signal.SIGKILL)
    eventually(lambda: has_ended(process))


def test_ctrl_c_ends_the_server_and_its_processes_silently_even_if_one_hangs(navlab):
    _, process = start(navlab)
    os.kill(process, signal.SIGSTOP)
    os.killpg(navlab.server.pid, signal.SIGINT)
    assert navlab.server.wait(30) == 0
    eventually(lambda: has_ended(process))
    assert "Traceback" not in navlab.server.output()
