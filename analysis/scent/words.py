"""The model that needs nothing installed, and serves any language: shared words."""

from collections.abc import Sequence

import numpy as np

from analysis.scent.model import MenuWeights, Model, Values
from analysis.scent.terms import terms


class SharedWords(Model):
    """Texts are alike as far as they have the same words.

    >>> SharedWords().echo("Renew a passport", ["Renewing passports", "Passport photos", "Travel"]).tolist()
    [1.0, 0.5, 0.0]
    """

    name = "shared words"
    menu_weights = MenuWeights(own=1.3, inside=8.9)
    related = 0.3

    def __init__(self, reason: str = "") -> None:
        self.reason = reason

    def likeness(self, texts: Sequence[str], others: Sequence[str]) -> Values:
        """Return the cosine of the two sets of terms, for each pair."""
        from scipy import sparse  # Imported here, since the simulation of a website needs no more of SciPy.

        columns: dict[str, int] = {}
        places = []
        values = []
        starts = [0]
        for own in map(terms, [*texts, *others]):
            places += [columns.setdefault(term, len(columns)) for term in sorted(own)]
            values += [len(own) ** -0.5 for _ in own]
            starts.append(len(places))
        vectors = sparse.csr_array((values, places, starts), shape=(len(starts) - 1, len(columns)), dtype=float)
        return np.asarray((vectors[: len(texts)] @ vectors[len(texts) :].T).toarray().round(6))
