"""Output for people and for scripts. Results go to standard output; progress and notes to standard error."""

import getpass
import json
import re
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from analysis.progress import Progress, no_progress
from crawler.errors import UserError

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e]")  # The last two reverse the order of letters.
_NUMBER_OR_BLANK = re.compile(r"[<>]? ?[-+]?[\d.,]+%?|–|")
_drawing = threading.Lock()


def plain(text: object) -> str:
    """Return the text with its control characters replaced, so that a crawled title cannot command the terminal."""
    return _CONTROL.sub("\ufffd", str(text))


def say(text: str = "") -> None:
    """Print a line of the result, on standard output."""
    print(plain(text), flush=True)


def note(text: str) -> None:
    """Print a remark that is no part of the result, on standard error."""
    print(plain(text), file=sys.stderr, flush=True)


def print_json(value: dict[str, Any]) -> None:
    """Print the value as one line of strict JSON. Raises ValueError for a NaN or an infinity."""
    print(json.dumps(value, allow_nan=False))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table under its title, with numbers aligned right. A header of empty names is left out."""
    # Rich is slow to import, and a command that prints JSON to a pipe never needs it.
    from rich import box
    from rich.console import Console
    from rich.table import Table

    cells = [[plain(cell) for cell in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_header=any(header), show_edge=False)
    for index, name in enumerate(header):
        is_numeric = all(_NUMBER_OR_BLANK.fullmatch(row[index]) for row in cells)
        table.add_column(plain(name), justify="right" if is_numeric else "left", overflow="fold")
    for row in cells:
        table.add_row(*row)
    width = None if sys.stdout.isatty() else 200
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    console.print(plain(title), style="bold")
    console.print(table)
    console.print()


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    """Yields a function that takes the work done and the work known.

    Draws only on a terminal, and not within another's work, since the two would write over each other.
    """
    if not sys.stderr.isatty() or _drawing.locked():
        yield no_progress
        return
    # Imported here for the same reason as in `print_table`.
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Bars

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with _drawing, Bars(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def ask_password() -> str:
    """Return a password that is typed twice at the terminal, or sent on standard input. Raises UserError."""
    if not sys.stdin.isatty():
        password = sys.stdin.readline().rstrip("\r\n")
        if not password:
            raise UserError("No password was given. Run this in a terminal, or send the password on standard input.")
        return password
    password = getpass.getpass("Password: ")
    if getpass.getpass("Password again: ") != password:
        raise UserError("The two passwords differ.")
    return password
