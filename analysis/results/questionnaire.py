"""What the analysed participants said: before the questions, after each block and at the end."""

import pandas as pd

from analysis.columns import BLOCK, FACTORS
from analysis.dataset import Dataset
from analysis.instruments import replies_to
from analysis.plan import ItemPlan
from analysis.results.success import compare_blocks
from analysis.stats import Comparison
from analysis.stats.cells import mean_interval


def replies(data: Dataset, item: ItemPlan) -> pd.DataFrame:
    """Return the analysed participants' replies to `item`, each with its site and treatment.

    Unless the item follows each block, a factor that varies within participants is empty.
    """
    given = replies_to(item, data.questionnaire)
    given = given[given["value"] != ""]
    if item.when == "block":
        return given.merge(data.analysed_blocks[[*BLOCK, *FACTORS]], on=BLOCK)
    return given.merge(data.analysed[["participant", *FACTORS]], on="participant")


def opinions(data: Dataset, when: str) -> list[ItemPlan]:
    """Return the items that were asked `when`, less the attention checks."""
    return [item for item in data.plan.items if item.when == when and not item.expect]


def _has_cells(data: Dataset, item: ItemPlan) -> bool:
    """Whether one person may have replied to `item` in several cells."""
    return item.when == "block" and bool(data.within)


def _parts(data: Dataset, item: ItemPlan, given: pd.DataFrame) -> dict[str, pd.Series]:
    """Return the values `given` to `item` in each cell if it follows each block, or else on each site."""
    values = given["value"]
    if _has_cells(data, item):
        cells = [(site, treatment) for treatment in data.levels["treatment"] for site in data.levels["site"]]
        own = dict(list(given.groupby(FACTORS)["value"]))
        return {":".join(cell): own.get(cell, values[:0]) for cell in cells}
    if "site" in data.within:
        return {}
    sites = given["site"].to_numpy()
    return {site: values[sites == site] for site in data.levels["site"]}


def scales(data: Dataset, when: str) -> pd.DataFrame:
    """Return the mean and spread of each scale that was asked `when`: "before", "block" or "after"."""
    rows = []
    for item in opinions(data, when):
        if item.scale:
            given = replies(data, item)
            given["value"] = pd.to_numeric(given["value"], errors="coerce").astype(float)
            values = given["value"]
            means = {f"Mean: {name}": own.mean() for name, own in _parts(data, item, given).items()}
            overall = {"n": values.count(), "mean": values.mean(), "sd": values.std()}
            rows.append({"item": item.text, "scale": f"1–{item.scale}", **overall, **means})
    return pd.DataFrame(rows)


def _counts(item: ItemPlan, values: pd.Series) -> pd.DataFrame:
    chosen = pd.Series([choice for value in values for choice in item.chosen(value)], dtype=str)
    counts = chosen.value_counts().reindex(item.choices, fill_value=0)
    shares = counts / len(values)
    return pd.DataFrame({"choice": counts.index, "people": counts.to_numpy(), "share": shares.to_numpy()})


def choice_counts(data: Dataset, item: ItemPlan) -> pd.DataFrame:
    """Return the number who picked each of the choices of `item`, and their share of those who replied.

    If the item follows each of several blocks, there are rows for each `cell`, so that nobody counts twice.
    """
    given = replies(data, item)
    if not _has_cells(data, item):
        return _counts(item, given["value"])
    by_cell = {cell: _counts(item, own) for cell, own in _parts(data, item, given).items()}
    return pd.concat(by_cell, names=["cell"]).reset_index("cell").reset_index(drop=True)


def instrument_by_cell(data: Dataset, instrument: str) -> Comparison:
    """Return each cell's mean on sus or umux_lite, with the tests between the cells."""
    return compare_blocks(data.analysed_blocks, instrument, data)


def instrument_overall(data: Dataset, instrument: str) -> pd.DataFrame:
    """Return the mean of sus or umux_lite as it was asked at the end. With fewer than two scores, it has no row."""
    scores = data.analysed[instrument].dropna()
    rows = [{"n": len(scores), "sd": scores.std(), **mean_interval(scores)._asdict()}] if len(scores) > 1 else []
    return pd.DataFrame(rows, columns=["n", "mean", "sd", "low", "high"])
