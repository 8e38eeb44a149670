"""The paths that people took, against the shortest ones."""

from analysis.paths.measures import Step, Walk, clicks_to, measure_walk

__all__ = ["Step", "Walk", "clicks_to", "measure_walk"]
