"""Links worth adding to a site."""

from analysis.links.evaluation import evaluate_prediction
from analysis.links.shortcuts import Suggestions, suggest

__all__ = ["Suggestions", "evaluate_prediction", "suggest"]
