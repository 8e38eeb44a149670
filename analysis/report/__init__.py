"""The report: charts, tables and sentences, from results that are computed elsewhere."""

from analysis.report.document import Report, build_report

__all__ = ["Report", "build_report"]
