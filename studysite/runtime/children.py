"""Child processes that are restarted when they die, and that die with their parent."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence

_RESTART_SECONDS = 0.05
_RETRY_SECONDS = 2  # after a process that never became ready


def exit_with_parent() -> None:
    """Make this process end when its parent does, and leave Ctrl-C to the parent.

    The parent holds this process's input open, so that closes even when the parent is killed.
    """

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def child_command(module: str, *arguments: object) -> list[str]:
    """Return the command that runs a module with the database open, until the pipe to its input is closed."""
    return [sys.executable, "-P", "-m", "studysite.runtime.child_main", module, *map(str, arguments)]


class Child:
    """Keeps a module running in a process of its own, with the database open.

    The module prints a line once it is ready, which sets `is_ready`. It inherits `descriptors`, and gets `environment`
    in place of this process's if one is given. `starts` counts how often it has been started.
    """

    def __init__(
        self,
        module: str,
        *arguments: object,
        descriptors: Sequence[int] = (),
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.is_ready = threading.Event()
        self._command = child_command(module, *arguments)
        self._descriptors = descriptors
        self._environment = environment
        self._process: subprocess.Popen[bytes] | None = None
        self.starts = 0
        threading.Thread(target=self._keep_running, daemon=True).start()

    def replace(self) -> None:
        """Kill the process, even a stopped one. Another then starts."""
        if self._process:
            self._process.kill()

    def _keep_running(self) -> None:
        while True:
            has_worked = self._run_once()
            time.sleep(_RESTART_SECONDS if has_worked else _RETRY_SECONDS)

    def _run_once(self) -> bool:
        """Run the process until it ends, and return whether it ever became ready."""
        with subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=self._descriptors,
            env=self._environment,
        ) as process:
            assert process.stdout is not None
            self._process = process
            self.starts += 1
            for _line in process.stdout:
                self.is_ready.set()
            has_worked = self.is_ready.is_set()
            self.is_ready.clear()
        return has_worked
