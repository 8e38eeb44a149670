import math
import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.report import axes
from analysis.report.charts import change_chart, interval_chart, power_chart
from analysis.report.plot import Plot, Series, add_legend, series, series_marker
from analysis.report.structure_charts import bow_tie_bars, depth_chart, reachability_chart
from analysis.report.svg import Area, Paint, Pen, Picture, cut_to, text_width

NASTY = '</text><script>"&\x00\ufffe' + " Wide words" * 20
SITE = {
    "pages": 4,
    "reachability": [0.25, 1],
    "home_reachability": [0.25, 0.5, 1],
    "bow_tie": {"lscc": 2, "in": 0, "out": 1, "tubes": 0, "tendrils": 0, "disconnected": 1},
}
TESTS = pd.DataFrame(
    {"a": "x", "b": "y", "diff": [1, math.nan, 0], "low": [-math.inf, math.nan, 0], "high": [2, 1, 0], "p_adjusted": 0}
)
CHANGES = pd.DataFrame({"question": NASTY, "cell": "a", "then": [0, math.nan], "now": 1, "p_adjusted": [0, math.nan]})
AWKWARD = {
    "boundless and missing intervals": lambda: interval_chart(TESTS, {"x": NASTY[:20], "y": "W" * 18}, "seconds"),
    "one interval of no width": lambda: interval_chart(TESTS[2:], {"x": "A", "y": "B"}, "seconds"),
    "a question that was not asked then": lambda: change_chart(CHANGES),
    "wide titles": lambda: interval_chart(TESTS, {"x": "行" * 30, "y": "政" * 30}, "seconds"),
    "one size": lambda: power_chart([10], {"Between people": [0.5]}, 0.8),
    "many sites": lambda: reachability_chart({f"{number} {NASTY}": SITE for number in range(12)}),
    "a site with no curves": lambda: reachability_chart({"Site": {}, "Other": SITE}),
    "wide letters": lambda: bow_tie_bars({"行政" * 40: SITE, NASTY: SITE}),
    "one page": lambda: depth_chart({"pages_per_depth": [1], "distance_histogram": []}),
    "a long chain": lambda: depth_chart({"pages_per_depth": [1] * 99, "distance_histogram": [10**10, 3]}),
}


def elements(picture, tag):
    return ElementTree.fromstring(picture.svg()).findall(f".//{{*}}{tag}")


def square_plot():
    return Plot(Picture(), Area(10, 10, 100, 100), axes.shares(), axes.shares())


@pytest.mark.parametrize("draw", AWKWARD.values(), ids=AWKWARD)
def test_awkward_data_gives_a_well_formed_chart_whose_words_all_lie_within_it(draw):
    svg = draw()
    root = ElementTree.fromstring(svg)
    assert "<script" not in svg and not re.search(r"\b(nan|inf)\b", svg)
    _, _, width, height = map(float, root.get("viewBox").split())
    for text in root.findall(".//{*}text[@x]"):
        length = text_width(text.text or "", float(text.get("font-size")))
        left = float(text.get("x")) - length * {"start": 0, "middle": 0.5, "end": 1}[text.get("text-anchor")]
        assert 0 <= left <= width - length and 0 < float(text.get("y")) < height, text.text


@settings(derandomize=True, max_examples=60)
@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e9))
def test_an_axis_has_a_few_ticks_and_each_says_its_value(low, span):
    ticks = axes.numbers(low, low + span).ticks
    assert 2 <= len(ticks) <= 8
    for value, label in ticks.items():
        assert low - 1e-6 * span <= value <= low + 1.000001 * span
        assert float(label.replace("−", "-").replace(",", "")) == pytest.approx(value, abs=1e-6 * span)


@pytest.mark.parametrize("ends", [(41, 43), (0.9, 1.6), (3, 900), (math.exp(-8), math.exp(12))])
def test_a_logarithmic_axis_has_a_few_ticks_and_the_geometric_mean_in_its_middle(ends):
    axis = axes.logarithmic(*ends)
    assert 2 <= len(axis.ticks) <= 9
    assert axis.share(math.sqrt(math.prod(ends))) == pytest.approx(0.5)


def test_an_axis_of_counts_has_no_fractions():
    assert list(axes.numbers(0, 2.1, are_whole=True).ticks.values()) == ["0", "1", "2"]


def test_a_line_breaks_at_a_missing_value_and_stops_at_the_edge():
    plot = square_plot()
    plot.draw([0, 0.25, 0.5, 0.75, 1], [0, 0.5, math.nan, 1, math.inf], Series(Pen()))
    assert [path.get("d") for path in elements(plot.picture, "path")] == ["M10,110 35,60", "M85,10 110,10"]


def test_the_parts_of_a_bar_follow_one_another_and_the_first_row_is_on_top():
    plot = Plot(Picture(), Area(0, 0, 100, 20), axes.shares(), axes.bare_rows(2))
    paints = {"a": Paint("red"), "b": Paint("blue")}
    plot.stacks([{"b": 0.5, "a": 0.25}, {"a": math.nan, "b": 1}], paints, thickness=1)
    drawn = [[box.get(name) for name in ("fill", "x", "y", "width")] for box in elements(plot.picture, "rect")]
    assert drawn == [["red", "0", "0", "25"], ["blue", "25", "0", "50"], ["blue", "0", "10", "100"]]


def test_a_panel_brings_its_hatching_along():
    panel = Picture(100)
    add_legend(panel, [("Failures", Paint("#ff0000", hatch="rising"))])
    picture = Picture()
    picture.add_row([panel, panel])
    (pattern,) = elements(picture, "pattern")
    assert elements(picture, "rect")[-1].get("fill") == f"url(#{pattern.get('id')})"
    assert picture.height == panel.height > 0


def test_series_differ_in_more_than_colour():
    assert len({series_marker(number).shape for number in range(8)}) == 8
    assert len({series(number).marker for number in range(64)}) == 64


@pytest.mark.parametrize("text", ["", "Bins", NASTY, "行政" * 40])
def test_text_is_cut_to_its_room(text):
    assert text_width(cut_to(text, 100)) <= 100
    assert cut_to(text, 100).endswith("…") == (len(text) > 4)
