import os
import signal
from contextlib import suppress
from pathlib import Path

from tests.support.commands import DATABASE, eventually
from tests.support.remote import RemoteClient
from tests.support.studies import study_source


def start(navlab):
    """Return a participant at their first question, and the process that has begun to answer their forms."""
    navlab.load(study_source())
    (navlab.folder / "signal.py").write_text("raise SystemExit('The working folder was imported from.')")
    navlab.serve()
    client = RemoteClient(navlab.json("link", "study", "--name", "open")["url"]).begin()
    process = navlab.child("spawn_main")

    def has_answered():
        client.pulse()
        with suppress(FileNotFoundError):  # It is still opening and closing modules.
            return any(file.readlink().name == DATABASE for file in Path(f"/proc/{process}/fd").iterdir())

    eventually(has_answered)
    return client, process


def test_no_answer_is_lost_or_doubled_when_the_process_that_takes_them_dies(navlab):
    client, process = start(navlab)
    client.answer()
    os.kill(process, signal.SIGKILL)
    client.answer("wrong")
    assert client.status == 200 and client.find("#reference")
    assert navlab.sql("SELECT outcome FROM studies_trial ORDER BY position") == [("correct",), ("wrong",)]
    eventually(lambda: client.pulse() and "has failed" in navlab.server.output())


def test_the_processes_end_with_a_server_that_is_killed(navlab):
    _, process = start(navlab)
    os.kill(navlab.server.pid, signal.SIGKILL)

    def has_ended():
        with suppress(FileNotFoundError, ProcessLookupError):
            return not Path(f"/proc/{process}/cmdline").read_text()
        return True

    eventually(has_ended)
