"""Running a process that people wait on."""

import gc
from collections.abc import Coroutine
from typing import Any

from crawler import loop


def run_promptly(main: Coroutine[Any, Any, None]) -> None:
    """Run the process's event loop until `main` returns. Call it once the process has loaded what it needs."""
    gc.freeze()  # A full collection would otherwise stall every seat while it walked through Django.
    loop.run(main)
