"""A study's data as tidy tables: the contract between the lab and the analysis."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from analysis.columns import TABLES
from analysis.graph import SiteGraph
from analysis.graph.packed import read_packed, write_packed
from analysis.numerals import read_numbers
from analysis.plan import FORMAT_VERSION, Plan
from analysis.safecsv import write_frame
from analysis.tables import read_columns, read_text
from crawler.errors import UserError

ANALYSED = ("finished", "timed_out")
ANSWERED = ("correct", "wrong")
PLAN_FILE = "study.json"
_DTYPES = {str: str, int: "Int64", float: float, bool: bool}
_TRUTHS = {"true": True, "false": False, "1": True, "0": False}


def tidy(table: str, rows: Iterable[Mapping[str, Any]] | Mapping[str, list[Any]]) -> pd.DataFrame:
    """One of the tables, with its columns' order and types. Missing text is empty."""
    columns = TABLES[table]
    frame = pd.DataFrame(rows if isinstance(rows, Mapping) else list(rows), columns=list(columns), dtype=object)
    texts = {name: frame[name].where(frame[name].notna(), "") for name, column in columns.items() if column.kind is str}
    return frame.assign(**texts).astype({name: _DTYPES[column.kind] for name, column in columns.items()})


@dataclass(frozen=True, eq=False)
class Dataset:
    plan: Plan
    participants: pd.DataFrame
    trials: pd.DataFrame
    views: pd.DataFrame
    questionnaire: pd.DataFrame
    suggestions: pd.DataFrame
    graphs: dict[str, SiteGraph] = field(default_factory=dict)

    @property
    def analysed(self) -> pd.DataFrame:
        return self.participants[self.participants["status"].isin(ANALYSED)]

    @property
    def levels(self) -> dict[str, Any]:
        """The design's sites and treatments in order, then any that only an earlier version of it had."""
        planned: dict[str, Iterable[str]] = {"site": self.plan.sites, "treatment": self.plan.treatments}
        return {factor: list(dict.fromkeys([*names, *self.analysed[factor]])) for factor, names in planned.items()}

    def write(self, folder: Path) -> None:
        (folder / PLAN_FILE).write_text(self.plan.model_dump_json(indent=1), encoding="utf-8")
        for table in TABLES:
            write_frame(folder / f"{table}.csv", getattr(self, table))
        for site, graph in self.graphs.items():
            write_packed(graph, folder / "graphs", site)


def read_export(folder: str | Path) -> Dataset:
    """Read a folder that `navlab export` wrote."""
    folder = Path(folder)
    plan = _read_plan(folder / PLAN_FILE)
    tables = {table: _read_table(folder / f"{table}.csv", table) for table in TABLES}
    if len(twice := tables["participants"]["participant"][lambda labels: labels.duplicated()]):
        raise UserError(f"{folder / 'participants.csv'} lists {twice.iloc[0]} twice.")
    graphs = {name: read_packed(folder / "graphs", name) for name, site in plan.sites.items() if site.figures}
    return Dataset(plan, graphs=graphs, **tables)


def _read_plan(path: Path) -> Plan:
    if not path.is_file():
        raise UserError(f"{path.parent} is not a navlab export: it has no {PLAN_FILE}.")
    try:
        stored = json.loads(read_text(path))
        if stored["format"] > FORMAT_VERSION:
            raise UserError(f"{path} has format {stored['format']}, from a newer navlab. Upgrade navlab to open it.")
        return Plan.model_validate(stored)
    except (ValidationError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise UserError(f"{path} is damaged: {' '.join(str(error).splitlines()[:3])}") from error


def _read_table(path: Path, table: str) -> pd.DataFrame:
    rows = read_columns(path, list(TABLES[table]))
    columns: dict[str, list[Any]] = {}
    for place, (name, column) in enumerate(TABLES[table].items()):
        cells = [(row.line, row.cells[place]) for row in rows]
        where = f"{path}, column {name}"
        if column.kind is str:
            folded = name in ("status", "outcome", "how")
            columns[name] = [cell.lower() if folded else cell for _, cell in cells]
            continue
        if column.kind is bool:
            columns[name] = [_TRUTHS.get(cell.lower()) for _, cell in cells]
            expected, are_wrong = "true or false", [value is None for value in columns[name]]
        else:
            columns[name] = read_numbers(rows, place, where)
            expected, are_wrong = "a whole number", [column.kind is int and (n or 0) % 1 > 0 for n in columns[name]]
        for (line, cell), is_wrong in zip(cells, are_wrong, strict=True):
            if is_wrong:
                raise UserError(f"{where}, line {line}: expected {expected}, found {cell[:60]}.")
    return tidy(table, columns)
