"""The report's templates, and the mark on a chart of data that is not real."""

import base64
import re
from pathlib import Path

import jinja2

from analysis.report.look import AMBER
from analysis.words import percent

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
TEMPLATES.filters["base64"] = lambda content: base64.b64encode(content).decode()
TEMPLATES.filters["percent"] = percent


def stamped(svg: str, words: str) -> str:
    """Return `svg` with `words` above the chart, so that they go wherever the chart is copied."""
    box = re.search(r'width="[^"]*" height="[^"]*" viewBox="0 0 ([\d.]+) ([\d.]+)"', svg)
    assert box is not None
    width = float(box[1])
    height = float(box[2]) + 14
    style = f'text-anchor="end" fill="{AMBER}" style="font: bold 9px sans-serif"'
    label = f'<text x="{width - 4}" y="-4" {style}>{words}</text></svg>'
    frame = f'width="{width}pt" height="{height}pt" viewBox="0 -14 {width} {height}"'
    return svg.replace(box[0], frame, 1).replace("</svg>", label)
