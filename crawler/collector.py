"""Settings for the reuse of memory. With Python's own, its garbage collector takes a quarter of a command's time."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS_IN_A_SERVICE = 20_000
_ALLOCATIONS_IN_ONE_JOB = 1_000_000
_LARGE_BLOCK_BYTES = 30 * 2**20  # glibc learns from none over 32 MB.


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
    _keep_freed_memory()


def _keep_freed_memory() -> None:
    """Spare the kernel from clearing new memory for each page's tree.

    glibc hands freed memory back to the system, but keeps twice as much as the largest block that it has seen freed.
    See M_MMAP_THRESHOLD in mallopt(3). This block is never touched, so it costs nothing.
    """
    bytes(_LARGE_BLOCK_BYTES)
