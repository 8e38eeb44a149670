"""A list of links between members, each with its time and its weight."""

from collections.abc import Sequence
from dataclasses import dataclass
from email.utils import getaddresses
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.tables import listed
from analysis.tables.names import is_no_name, plain_id, spellings
from analysis.tables.times import Times
from analysis.words import counted
from crawler.errors import UserError


@dataclass(frozen=True, eq=False)
class TimedLinks:
    """Members by number, in the order of their names. Each array has a value for each link."""

    name: str
    members: NDArray[np.object_]
    sources: NDArray[np.intp]
    targets: NDArray[np.intp]
    weights: NDArray[np.float64]
    times: Times | None  # None if the list has weights but no times
    remarks: Sequence[str] = ()

    @classmethod
    def from_table(cls, table: pd.DataFrame, path: Path | None = None) -> "TimedLinks":
        """Return the links in the columns `source` and `target`, and perhaps `time` and `weight`.

        A link from a member to itself, or with no weight, is left out. Raises UserError if a value is not valid.
        """
        where = str(path or "The table")
        if not {"source", "target"} <= set(table.columns):
            raise UserError(f"{where} needs the columns source, target and time.")
        table = table[[name for name in ("source", "target", "time", "weight") if name in table]]
        if "weight" not in table:
            table = table.assign(weight=1.0)
        if table.isna().any(axis=None):
            raise UserError(f"{where} has a missing value in the column {table.isna().any().idxmax()}.")
        if not pd.api.types.is_numeric_dtype(table["weight"]) or not table["weight"].between(0, 1e100).all():
            raise UserError(f"{where} needs weights that are numbers, and not below 0.")
        table = _with_one_member_a_cell(_with_one_member_a_cell(table, "source"), "target")
        names = spellings(table["source"].tolist() + table["target"].tolist())
        table = table.assign(source=table["source"].map(names.usual), target=table["target"].map(names.usual))
        is_loop = table["source"] == table["target"]
        table = table[~is_loop & (table["weight"] > 0)]
        if table.empty:
            raise UserError(f"{where} holds no link between two members.")
        ends, members = pd.factorize(pd.concat([table["source"], table["target"]]), sort=True)
        remarks = [*names.remarks]
        if markers := listed(filter(is_no_name, members)):  # NA is also Namibia.
            remarks.append(f"Counted as members, though they may stand for missing values: {markers}.")
        if is_loop.any():
            remarks.append(f"Left out: {counted(int(is_loop.sum()), 'link')} from a member to itself.")
        return cls(
            name=path.stem if path else "1",
            members=np.asarray(members, object),
            sources=ends[: len(table)],
            targets=ends[len(table) :],
            weights=table["weight"].to_numpy(float),
            times=_times(table["time"], where) if "time" in table else None,
            remarks=remarks,
        )


def _with_one_member_a_cell(table: pd.DataFrame, column: str) -> pd.DataFrame:
    cells = table[column].astype(str)
    members = {cell: _members_in(plain_id(cell)) for cell in cells.unique()}
    return table.assign(**{column: cells.map(members)}).explode(column, ignore_index=True)


def _members_in(cell: str) -> list[str]:
    """A cell may list a mail's recipients. The letter case and display names of e-mail addresses do not count."""
    if "://" in cell or cell.startswith("/"):
        return [cell]
    if "@" not in cell[1:]:
        return list(dict.fromkeys(filter(None, map(str.strip, cell.split(";"))))) or [cell]
    addresses = [address.lower() for _, address in getaddresses([cell.replace(";", ",").strip(", ")]) if "@" in address]
    return list(dict.fromkeys(addresses)) or [cell]


def _times(column: pd.Series, where: str) -> Times:
    if not pd.api.types.is_datetime64_any_dtype(column):
        raise UserError(f"{where} needs dates in the column time. Convert it with pandas.to_datetime.")
    return np.asarray(pd.to_datetime(column, utc=True).dt.tz_localize(None), "datetime64[s]")
