"""Who took part, and who dropped out."""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.cell import Cell
from analysis.columns import ANALYSED, FACTORS
from analysis.dataset import Dataset
from analysis.stats.distributions import ALPHA

LEFT_OUT = {
    "waiting": "Not yet started",
    "running": "Still running",
    "abandoned": "Abandoned",
    "withdrawn": "Withdrew",
    "excluded": "Excluded",
}
_BY_RULE = "by_rule"
_SILENT = "silent"
_DROPPED_OUT = ("abandoned", "withdrawn", _SILENT)
_RESAMPLES = 99_999


class DropOutTest(NamedTuple):
    """Whether the share who dropped out differs between the cells, and the cells with the least and the most."""

    p: float
    lowest: pd.Series  # a row of `drop_out_shares`
    highest: pd.Series

    @property
    def differs(self) -> bool:
        """Whether the difference passes its test."""
        return self.p < ALPHA


def _fates(data: Dataset) -> pd.Series:
    """Each participant's status by their label, unless they fell silent or a declared rule excludes them."""
    people = data.participants.set_index("participant")
    is_silent = (people["silent_since"] != "") & people["status"].isin(("waiting", "running"))
    return people["status"].mask(people["excluded_by"] != "", _BY_RULE).mask(is_silent, _SILENT)


def _reasons(data: Dataset) -> dict[str, str]:
    """The label of each fate that keeps someone out of the analysis."""
    reasons = dict(LEFT_OUT)
    if data.plan.links:
        reasons[_SILENT] = "Fell silent"
    if data.plan.exclude.rules:
        reasons[_BY_RULE] = "Excluded by a declared rule"
    return reasons


def _before_consent(data: Dataset) -> list[tuple[str, int]]:
    links = data.plan.links
    codes = [("Codes issued", data.plan.codes_issued)]
    if links is None:
        return codes
    rows = codes if data.plan.codes_issued else []
    rows.append(("Arrived by a link", links.arrived))
    rows += [(f"…turned away: {reason.lower()}", people) for reason, people in links.turned_away.items()]
    return rows


def flow(data: Dataset) -> pd.DataFrame:
    """Return the number of people at each stage, from the codes and the arrivals to those who were analysed."""
    statuses = _fates(data).value_counts()
    rows = [*_before_consent(data), ("Consented and assigned", len(data.participants))]
    rows += [(label, int(statuses.get(status, 0))) for status, label in _reasons(data).items()]
    rows += [
        ("Analysed", len(data.analysed)),
        ("…of whom ran out of time", int(statuses.get("timed_out", 0))),
    ]
    if not data.plan.has_only_sorts:
        rows.append(("…of whom have no scored time, and so no rate", int(data.analysed["success_rate"].isna().sum())))
    return pd.DataFrame(rows, columns=["stage", "people"])


def drop_out(data: Dataset) -> pd.DataFrame:
    """Return, for each cell, how many were assigned, left out for each reason, and analysed."""
    blocks = data.blocks
    fates = defaultdict(list)
    for site, treatment, fate in zip(
        blocks["site"], blocks["treatment"], blocks["participant"].map(_fates(data)), strict=True
    ):
        fates[site, treatment].append(fate)
    rows = []
    for treatment, site in product(data.levels["treatment"], data.levels["site"]):
        own = fates[site, treatment]
        left_out = {label: own.count(fate) for fate, label in _reasons(data).items()}
        analysed = sum(map(own.count, ANALYSED))
        rows.append({"cell": str(Cell(site, treatment)), "Assigned": len(own), **left_out, "Analysed": analysed})
    return pd.DataFrame(rows)


def stays(data: Dataset) -> pd.DataFrame:
    """Return the blocks of those who completed or dropped out, with `dropped` true of each block in which one left.

    That is the last block that they began, or else their first. Later ones are left out.
    """
    fate = data.blocks["participant"].map(_fates(data))
    blocks = data.blocks.assign(dropped=fate.isin(_DROPPED_OUT))
    is_decided = blocks["dropped"] | fate.isin((*ANALYSED, _BY_RULE))
    is_met = (blocks["block"] == 1) | (blocks["status"] != "not_reached")
    blocks = blocks[is_decided & is_met]
    is_last = blocks["block"] == blocks.groupby("participant")["block"].transform("max")
    return blocks.assign(dropped=blocks["dropped"] & is_last)


def drop_out_shares(data: Dataset) -> pd.DataFrame:
    """Return, for each cell that has any, the `people` who completed or left it, and the `share` who `dropped` out."""
    by_cell = dict(list(stays(data).groupby(FACTORS)["dropped"]))
    rows = []
    for treatment, site in product(data.levels["treatment"], data.levels["site"]):
        if (site, treatment) in by_cell:
            dropped = by_cell[site, treatment]
            rows.append((str(Cell(site, treatment)), len(dropped), int(dropped.sum()), dropped.mean()))
    return pd.DataFrame(rows, columns=["cell", "people", "dropped", "share"])


def drop_out_test(data: Dataset) -> DropOutTest | None:
    """Return Fisher's exact test of drop-out by cell, or None with under two cells, or if all or none dropped out.

    For more than two cells it is Freeman and Halton's (1951), from seeded random tables with the same margins.
    """
    cells = drop_out_shares(data)
    counts = np.array([cells["dropped"], cells["people"] - cells["dropped"]])
    if len(cells) < 2 or not counts.sum(axis=1).all():
        return None
    from scipy import stats  # Imported here: it would add a third to the time of a brief report, which seldom needs it.

    method = None
    if len(cells) > 2:
        method = stats.MonteCarloMethod(n_resamples=_RESAMPLES, batch=10_000, rng=np.random.default_rng(0))
    ranked = cells.sort_values("share", kind="stable")
    return DropOutTest(float(stats.fisher_exact(counts, method=method).pvalue), ranked.iloc[0], ranked.iloc[-1])
