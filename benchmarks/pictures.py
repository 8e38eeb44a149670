"""The page of 60 images on which the proxy and the gateway are timed."""

import statistics
from pathlib import Path

import numpy as np
from matplotlib.image import imsave

from benchmarks.common import result

IMAGES = 60


def write_images(folder: Path) -> None:
    """Write the images, of about 10 kB each, into this folder, which is made if need be."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(IMAGES):
        imsave(folder / f"{number}.png", np.random.default_rng(number).random((55, 55, 3)))


def page(before: str = "", after: str = "", space_above: int = 0) -> str:
    """Return the page's markup, with these texts around the name of each image and so many pixels above them."""
    images = "".join(f"<img src={before}{number}.png{after}>" for number in range(IMAGES))
    space = f"<div style=height:{space_above}px></div>" if space_above else ""
    return f"<!doctype html><link rel=icon href=data:,><body>{space}{images}"


def report(work: str, times: list[float], direct_times: list[float], target: float | None = None) -> None:
    """Print the median of a page's load times beside that of its direct loads, and any `target` for their ratio."""
    spent = statistics.median(times)
    direct = statistics.median(direct_times)
    figure = f"{spent:.0f} ms against {direct:.0f} ms, {spent / direct:.2f} times"
    if target is None:
        result(work, figure)
    else:
        result(work, figure, str(target), spent <= target * direct)
