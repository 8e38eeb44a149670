"""The model of meaning: sentence embeddings by all-MiniLM-L6-v2 (Reimers and Gurevych 2019), on the CPU."""

import re
from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np
import regex
from numpy.typing import NDArray

from analysis.scent.model import MenuWeights, Model, Values

Vectors = NDArray[np.float32]
DIMENSIONS = 384
_MAX_REMEMBERED = 100_000  # texts, which take 170 MB
_MAX_WORDS_JUDGED = 5000
_MIN_KNOWN_SHARE = 0.55


class Encoder(Protocol):
    """The network and its vocabulary."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return a vector for each text, of any length."""

    def are_known(self, words: Sequence[str]) -> list[bool]:
        """Return whether the vocabulary has each word whole."""


def unit(vectors: Vectors) -> Vectors:
    """Return the rows at length 1. A row of zeros stays so."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9), np.float32)


class Meaning(Model):
    """Texts are alike as far as they mean the same, so that `an old sofa` meets `Furniture`. It knows English."""

    name = "all-MiniLM-L6-v2"
    menu_weights = MenuWeights(own=10.7, inside=6.2)
    related = 0.45

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._remembered: dict[str, Vectors] = {}

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """Return a row of length 1 for each text. One with no letter or digit means nothing, and has zeros."""
        if len(self._remembered) > _MAX_REMEMBERED:
            self._remembered = {}
        remembered = self._remembered  # Another thread may begin afresh meanwhile.
        new = [text for text in dict.fromkeys(texts) if text not in remembered and re.search(r"[^\W_]", text)]
        if new:
            remembered.update(zip(new, unit(self._encoder.embed(new)), strict=True))
        nothing = np.zeros(DIMENSIONS, np.float32)
        return np.array([remembered.get(text, nothing) for text in texts], np.float32).reshape(-1, DIMENSIONS)

    def likeness(self, texts: Sequence[str], others: Sequence[str]) -> Values:
        """Return the cosine of the two embeddings, for each pair."""
        return np.asarray(self.vectors(texts) @ self.vectors(others).T, float).round(4)

    def knows_language_of(self, texts: Iterable[str]) -> bool:
        """Return whether most of the texts' letters lie in words that the model's vocabulary has whole."""
        words = regex.findall(r"[\p{L}\p{M}]+", " ".join(texts))
        words = words[:: len(words) // _MAX_WORDS_JUDGED + 1]
        known = [word for word, is_known in zip(words, self._encoder.are_known(words), strict=True) if is_known]
        return sum(map(len, known)) >= _MIN_KNOWN_SHARE * sum(map(len, words))
