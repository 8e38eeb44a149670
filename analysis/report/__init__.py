"""The report: charts, tables and sentences, from results that are computed elsewhere."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from analysis.report.document import Report

if TYPE_CHECKING:
    from analysis.report.building import build_report

__all__ = ["Report", "build_report"]


def __getattr__(name: str) -> Any:
    # A chart, or the report on a sort, needs none of the many modules that analyse a study.
    if name == "build_report":
        return import_module("analysis.report.building").build_report
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
