"""The words of a text that carry its subject, and a search by them."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from functools import lru_cache
from heapq import nlargest
from typing import Generic, TypeVar

import regex

Key = TypeVar("Key", bound=Hashable)
_COMMON_WORDS = """
    a an and are as at be by can do does for from how i if in is it many much must my of on or should that the these
    this to what when which will with you your
    where would
    aber als auf aus bei das dem den der des die ein eine einem einen einer eines für ihr ihre ihren ist mit möchten
    nach oder sie sind und von welche wie wird wo würden zu zum zur
"""
_COMMON = frozenset(_COMMON_WORDS.split())
# A mark such as a vowel sign is part of its word, but begins none: one also follows many an emoji.
_SPACED_WORD = r"(?!\p{M})[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}]]+"
# Chinese and Japanese have no spaces, so there each ideograph stands for a word, and a lone hiragana is a particle.
WORD = regex.compile(r"\p{Han}|\p{Hiragana}{2,}|[\p{Katakana}ー]+|" + _SPACED_WORD, regex.V1)


@lru_cache(maxsize=200_000)
def terms(text: str) -> frozenset[str]:
    """Return a text's words as rough stems, so that `renewing passports` meets `renew a passport`."""
    folded = unicodedata.normalize("NFC", text).replace("İ", "i").casefold()
    words = (word for word in WORD.findall(folded) if word not in _COMMON)
    return frozenset(re.sub(r"(?<=...)(?:ing|ed|es|e|s)$", "", word)[:7] for word in words)


def words_with(text: str, wanted: frozenset[str]) -> list[str]:
    """Return the words of a text that have any of these terms, each once, as they are written."""
    return list(dict.fromkeys(word for word in WORD.findall(text) if terms(word) & wanted))


def without_terms(text: str, unwanted: frozenset[str]) -> str:
    """Return a text less the words that have any of these terms."""
    return WORD.sub(lambda word: "" if terms(word[0]) & unwanted else word[0], text)


class Index(Generic[Key]):
    """A search over short texts, each given as its `terms` under a key. Rare words weigh more."""

    def __init__(self, texts: Mapping[Key, frozenset[str]]) -> None:
        self._sizes = {key: len(words) for key, words in texts.items()}
        self._keys_with: dict[str, list[Key]] = defaultdict(list)
        for key, words in texts.items():
            for word in words:
                self._keys_with[word].append(key)

    def weights(self, words: frozenset[str]) -> dict[str, float]:
        """Return a weight for each of these terms that occurs in any text. The weights sum to 1."""
        rarity = {
            word: math.log(1 + len(self._sizes) / len(self._keys_with[word]))
            for word in sorted(words)
            if word in self._keys_with
        }
        total = sum(rarity.values())
        return {word: value / total for word, value in rarity.items()}

    def search(self, query: str, limit: int = 10) -> list[Key]:
        """Return the keys of the texts that match best, the best first. A long text needs more to rank as high."""
        scores: Counter[Key] = Counter()
        for word, weight in self.weights(terms(query)).items():
            scores.update(dict.fromkeys(self._keys_with[word], weight))
        return nlargest(limit, scores, key=lambda key: scores[key] / (8 + self._sizes[key]) ** 0.25)
