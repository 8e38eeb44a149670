"""How a long computation tells its caller how far it has come."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Progress = Callable[[int, int], None]  # takes how much is done, and the total
Steps = Callable[[str], AbstractContextManager[Progress]]  # takes the label of a step, and lasts as long as that does


def no_progress(done: int, total: int) -> None:
    """Ignore a report of progress."""


def no_steps(label: str) -> AbstractContextManager[Progress]:
    """Ignore a step, and its progress."""
    return nullcontext(no_progress)
