"""A study's report, from its data."""

import re
from dataclasses import replace

from analysis.cell import Cell
from analysis.dataset import Dataset
from analysis.names import Names
from analysis.report.blocks import Block, Chart, Points, Section, Table, Text
from analysis.report.document import Report
from analysis.report.sections import findings, problems
from analysis.results import Results, analyse

_COLUMNS_OF_LEVELS = ("Cell", "A", "B", "Site", "Tree", "Treatment")


class _Retitler:
    """Shows titles wherever the statistics have written the names of cells, sites and treatments."""

    def __init__(self, names: Names, levels: dict[str, list[str]]) -> None:
        cells = [Cell(site, treatment) for site in levels["site"] for treatment in levels["treatment"]]
        self._cells = {str(cell): names.cell(cell) for cell in cells}
        longest_first = sorted(self._cells, key=len, reverse=True)
        self._in_text = re.compile(rf"(?<![\w:/.-])(?:{'|'.join(map(re.escape, longest_first))})(?![\w-])")
        treatments = {name: label.heading for name, label in names.treatments.items()}
        self._by_column = dict.fromkeys(_COLUMNS_OF_LEVELS, {**names.sites, **self._cells}) | {"Treatment": treatments}

    def _text(self, text: str) -> str:
        return self._in_text.sub(lambda found: self._cells[found[0]], text)

    def _table(self, table: Table) -> Table:
        return replace(table, titles={**self._by_column, **table.titles})

    def section(self, section: Section) -> Section:
        return replace(section, blocks=[self._block(block) for block in section.blocks])

    def _block(self, block: Block) -> Block:
        if isinstance(block, Text):
            return replace(block, text=self._text(block.text))
        if isinstance(block, Points):
            return replace(block, points=[self._text(point) for point in block.points])
        if isinstance(block, Table):
            return self._table(block)
        if isinstance(block, Chart):
            return replace(block, table=self._table(block.table))
        return self.section(block) if isinstance(block, Section) else block


def _sections(results: Results, is_brief: bool) -> list[Section]:
    has_only_sorts = results.data.plan.has_only_sorts
    if is_brief and not has_only_sorts:
        return [findings.section(results), problems.section(results)]
    # Imported here, since the first two pages need neither the charts nor the models' libraries.
    from analysis.report.contents import SECTIONS, SECTIONS_OF_SORTS

    if not has_only_sorts:
        return [write(results) for write in SECTIONS]
    return [write(results) for write in (SECTIONS_OF_SORTS[:1] if is_brief else SECTIONS_OF_SORTS)]


def write_up(results: Results, brief: bool = False) -> Report:
    """Return the report of `results`, without the sections that have nothing to say. A `brief` one has two pages."""
    plan = results.data.plan
    retitler = _Retitler(results.names, results.data.levels)
    sections = [retitler.section(section) for section in _sections(results, brief) if section.blocks]
    return Report(f"{plan.name}-{plan.cohort}", plan.title, sections, plan.cohort, "brief" if brief else "report")


def build_report(data: Dataset, earlier: Dataset | None = None, brief: bool = False) -> Report:
    """Analyse `data` and return its report, or if `brief` only the first two pages.

    With an `earlier` run of the study, the full report also says what has changed since.
    """
    return write_up(analyse(data, earlier), brief)
