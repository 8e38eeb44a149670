"""What the options of `navlab power` and `navlab plan` say that a study should find."""

from argparse import Namespace
from dataclasses import replace
from typing import NamedTuple

from analysis.sizing_words import pilot_note
from analysis.stats.sizing import Aim
from crawler.errors import UserError


class Asked(NamedTuple):
    """An aim, and a sentence on its pilot if it has one."""

    aim: Aim
    pilot_note: str = ""


def _with_pilot(aim: Aim, options: Namespace, outcome: str) -> Asked:
    # Both need pandas, which a plain `navlab power` does without.
    from analysis.results.pilot import spread
    from studysite.commands.datasets import read_dataset

    data = read_dataset(options.pilot, options.cohort, preferred="pilot", only_for_scores=True)
    found = spread(data, outcome)
    return Asked(replace(aim, pilot=found), pilot_note(found, data.plan.cohort))


def aim_of(options: Namespace, outcome: str = "") -> Asked:
    """Return the aim that `options` give. A pilot is measured on this `outcome`, or else on its own."""
    if options.cohort and not options.pilot:
        raise UserError("--cohort needs --pilot.")
    if options.share is not None and options.width is None:
        raise UserError("--share needs --width.")
    aim = Aim(
        effect=options.effect,
        difference=options.difference,
        per_cell=options.per_cell,
        width=options.width,
        power=options.power,
        sd=options.sd,
        correlation=options.correlation,
        order_effects=options.order_effects,
        share=options.share,
    )
    return _with_pilot(aim, options, outcome) if options.pilot else Asked(aim)
