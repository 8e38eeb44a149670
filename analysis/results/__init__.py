"""Everything that a report says, as numbers. The participant is the unit of every test."""

from analysis.results.study import Results, analyse

__all__ = ["Results", "analyse"]
