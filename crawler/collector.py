"""Settings of the garbage collector. With Python's own, it takes a quarter of the time of a command."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS_IN_A_SERVICE = 20_000
_ALLOCATIONS_IN_ONE_JOB = 1_000_000


def tune_for_service() -> None:
    """Collect less often, in a process that runs until it is stopped. Imports make many objects and no garbage."""
    gc.set_threshold(_ALLOCATIONS_IN_A_SERVICE)


def tune_for_one_job() -> None:
    """Collect seldom, and not at all as the process ends. Whatever must be closed by then needs closing explicitly."""
    gc.set_threshold(_ALLOCATIONS_IN_ONE_JOB)
    atexit.register(gc.freeze)


@contextmanager
def importing_engine() -> Iterator[None]:
    """Import the engine in this block. Its objects are then skipped for good, and the crawl is tuned as a service."""
    gc.set_threshold(_ALLOCATIONS_IN_ONE_JOB)
    yield
    gc.freeze()
    tune_for_service()
