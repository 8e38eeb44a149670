"""How many people a study needs between subjects and within them, and what they would cost."""

from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from analysis import sizing_words
from analysis.stats.sizing import Sized
from crawler.errors import UserError
from studysite.console.access import researchers, study_named
from studysite.console.power_form import PowerForm
from studysite.design.schema import Design
from studysite.exports import sizes

if TYPE_CHECKING:
    from studysite.exports.follow_up import FollowUp

_CURVE_STEPS = 24


def _curves(designs: list[Sized], wanted: float) -> str:
    # pandas is slow to import, and the server would otherwise load it at its start.
    from analysis.report.charts import power_chart

    largest = 1.5 * max(design.plan.total for design in designs)
    step = max(design.layout.groups for design in designs)  # so that every total fills the cells evenly
    totals = sorted({step * max(2, round(largest * place / _CURVE_STEPS / step)) for place in range(_CURVE_STEPS + 1)})
    curves = {}
    for design in designs:
        name = f"{sizing_words.design_name(design)}, d = {design.plan.effect:.2f}"
        curves[name] = [design.layout.power(design.plan.effect, total // design.layout.groups) for total in totals]
    return power_chart(totals, curves, wanted)


def _planned(design: Design, form: PowerForm) -> dict[str, Any]:
    aim = form.aim()
    own = sizes.size_of(design, aim)
    context: dict[str, Any] = {
        "size": own,
        "rows": own.rows,
        "least": design.payment.flat * own.total,
        "most": design.most_owed * own.total,
        "notes": list(filter(None, [form.pilot_note(aim)])),
    }
    if aim.width is not None or design.has_only_sorts:
        return context
    designs = [sizes.sized_design(design, aim, within) for within in dict.fromkeys([(), form.within_factors()])]
    if len(designs) > 1:
        context["notes"] += sizing_words.within_notes(aim, designs[-1])
    return context | {
        "title": sizing_words.size_title(designs),
        "designs": [(sizing_words.design_name(one), one.layout.within == design.within) for one in designs],
        "rows": sizing_words.size_rows(designs, [sizes.cost_of(design)] * len(designs)),
        "chart": _curves(designs, aim.power),
    }


@researchers
def sample_size(request: HttpRequest, name: str) -> HttpResponseBase:
    """Show how many people the study needs and what they would cost, with its power curves and its written plans."""
    study = study_named(name)
    form = PowerForm(study, request.GET.dict())
    context: dict[str, Any] = {"study": study, "form": form, "registrations": study.registrations.order_by("-pk")}
    if form.is_valid():
        try:
            context |= _planned(study.design, form)
        except UserError as error:
            form.add_error(None, str(error))
    return render(request, "console/power.html", context)


def on_to_sample_size(request: HttpRequest, made: "FollowUp") -> HttpResponseBase:
    """Say that a follow-up study was made, and lead on to its sample size for the effect that it should find."""
    messages.success(request, f"Made the follow-up study. {made.advice}")
    return redirect(reverse("console:power", args=[made.study.name], query={"effect": made.plan.effect}))
