"""How a long computation tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[int, int], None]  # takes how much is done, and the total


def no_progress(done: int, total: int) -> None:
    """Ignore a report of progress."""
