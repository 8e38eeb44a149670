"""Suggestions as people read them."""

from analysis.links.shortcuts import Suggestions
from analysis.words import counted


def summary(found: Suggestions) -> str:
    if found.links.empty:
        return "No link was found that would save a click."
    total = counted(int(found.links["clicks_saved"].sum()), "click")
    words = (
        f"Together, {counted(len(found.links), 'link')} would save {total} from the home page, summed over all pages."
    )
    if not (held_out := found.estimate):
        return words
    return (
        f"On average a participant took {held_out['clicks']:.1f} clicks in all to reach the pages that they cited. "
        f"Links chosen without them would have saved them {held_out['mean']:.1f} (95% interval {held_out['low']:.1f} "
        f"to {held_out['high']:.1f}), had they taken each at the first chance. {words}"
    )
