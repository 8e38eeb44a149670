"""Sorting names as people would."""

import re


def natural_key(name: str) -> list[tuple[int, str]]:
    """Return a key that sorts names whatever their letter case, and the numbers in them by size.

    >>> sorted(["Site 10", "site 2"], key=natural_key)
    ['site 2', 'Site 10']
    """
    return [(len(run) if run.isdecimal() else 0, run) for run in re.split(r"(\d+)", name.casefold())]
