"""Tests between groups of participants. Start with `compare`."""

from analysis.stats.comparison import Comparison, compare

__all__ = ["Comparison", "compare"]
