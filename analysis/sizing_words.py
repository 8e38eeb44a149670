"""Sample sizes as rows of text, for the command, the console and the plan alike."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from analysis.stats.precision import Precision
from analysis.stats.sizing import Aim, Sized, Spread
from analysis.words import counted, formatted, joined, percent

PRECISION_TITLE = "For a 95% interval"


class Cost(NamedTuple):
    """The least and the most that is earned, by one participant or by all."""

    low: float
    high: float
    currency: str = ""

    def times(self, people: int) -> "Cost":
        """Return what so many `people` earn, if this is what one does."""
        return Cost(self.low * people, self.high * people, self.currency)

    def __str__(self) -> str:
        amounts = " to ".join(dict.fromkeys(f"{amount:,.2f}" for amount in (self.low, self.high)))
        return f"{amounts} {self.currency}".strip()


class Row(NamedTuple):
    """A figure's name, and its value in each design."""

    label: str
    values: list[str]


def design_name(design: Sized) -> str:
    """Return a heading such as "Between subjects" or "Site within"."""
    if not design.layout.within:
        return "Between subjects"
    return f"{joined(design.layout.within)} within".capitalize()


def _shown(value: float | None, spec: str) -> str:
    return "–" if value is None else formatted(value, spec)


def _paired_total(design: Sized) -> str:
    return _shown(design.plan.paired_total if design.layout.groups > 1 else None, ",")


def _wheelers_total(design: Sized) -> str:
    return _shown(None if design.layout.within else design.plan.wheeler, ",.0f")


_FIGURES: dict[str, Callable[[Sized], str]] = {
    "Difference, in standard deviations (d)": lambda design: f"{design.plan.effect:.2f}",
    "Standard deviation of a score": lambda design: _shown(design.sd, ".3g"),
    "Difference, in the outcome's unit": lambda design: _shown(design.difference, ".3g"),
    "Correlation between blocks": lambda design: _shown(design.plan.correlation, ".2f"),
    "Order effects allowed for, in standard deviations": lambda design: _shown(design.order_effects, ".2f"),
    "People in each cell": lambda design: f"{design.plan.per_cell:,}",
    "People in all": lambda design: f"{design.plan.total:,}",
    "Chance of finding that difference": lambda design: percent(design.plan.power, 1),
    "That chance, if order has no effect": lambda design: _shown(design.power_without_order, ".1%"),
    "People in all, to fill every sequence evenly": lambda design: _shown(design.plan.even_total, ","),
    "People in all, if only the paired tests matter": _paired_total,
    "People in all, by Wheeler's rule": _wheelers_total,
}


def size_rows(designs: Sequence[Sized], costs: Sequence[Cost] = ()) -> list[Row]:
    """Return the figures that any of the `designs` has. `costs` are what one participant earns in each."""
    rows = [Row(label, list(map(figure, designs))) for label, figure in _FIGURES.items()]
    if costs:
        totals = [str(cost.times(design.plan.total)) for design, cost in zip(designs, costs, strict=True)]
        rows.append(Row("Cost in payments", totals))
    return [row for row in rows if set(row.values) != {"–"}]


def size_title(designs: Sequence[Sized]) -> str:
    """Return the heading of the table of `designs`."""
    if designs[0].plan.tests == 1:
        return "For 1 test at 5%"
    kind = "test" if any(design.layout.within for design in designs) else "Welch test"
    return f"For {counted(designs[0].plan.tests, kind)} at 5%, with Bonferroni's correction"


def precision_rows(precision: Precision, total: int, cost: Cost | None = None) -> list[Row]:
    """Return the figures of a benchmark with `total` people in all. `cost` is what one participant earns."""
    if precision.share is None:
        rows = [
            Row("Width of the interval of the mean", [f"{precision.width:g} (±{precision.width / 2:g})"]),
            Row("Standard deviation of a score", [_shown(precision.sd, ".3g")]),
        ]
    else:
        points = 100 * precision.width
        rows = [
            Row("Width of the interval of a question's completion", [f"{points:g} points (±{points / 2:g})"]),
            Row("Expected completion", [percent(precision.share)]),
        ]
    if total != precision.per_cell:
        rows.append(Row("People in each cell", [f"{precision.per_cell:,}"]))
    rows.append(Row("People in all", [f"{total:,}"]))
    if cost:
        rows.append(Row("Cost in payments", [str(cost.times(total))]))
    return rows


def within_notes(aim: Aim, design: Sized) -> Iterator[str]:
    """Yield what the figures of a within-subjects `design` take for granted."""
    if design.order_effects is not None and aim.known_order_effects is None:
        yield (
            "Practice and unequal question sets weaken the tests between people, so this allows for large order "
            "effects. With still larger ones, the chance holds only for that share of the scores' wider spread. "
            "A pilot with blocks shows the real ones."
        )
    if aim.correlation is None and not (aim.pilot and aim.pilot.noise):
        yield "The correlation is a guess. A pilot can show it."
    if aim.difference is None or aim.sd is not None:
        yield (
            "The standard deviation is that of one block's score. A block has only its share of the questions, so the "
            "two designs find the same difference only if each block is as long as a whole between-subjects session."
        )


def pilot_note(pilot: Spread, cohort: str) -> str:
    """Return what to bear in mind about figures from this `pilot`, whose people are of this `cohort`."""
    return (
        f"The spread is that of {counted(pilot.people, f'{cohort} participant')}, whose mean score was "
        f"{pilot.mean:.3g}. It allows for a block having fewer questions. A small pilot gives only a rough figure."
    )
