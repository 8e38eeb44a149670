"""One origin's robots.txt, as RFC 9309 reads it."""

from codecs import BOM_UTF8
from dataclasses import dataclass
from typing import Self

from protego import Protego

PRODUCT_TOKEN = "navlab"
MOST_BYTES = 512 * 1024


@dataclass(frozen=True)
class Robots:
    rules: Protego | None = None
    unreachable: str | None = None  # why the file could not be read, which closes the whole origin
    token: str = PRODUCT_TOKEN

    @classmethod
    def parse(cls, body: bytes, token: str = PRODUCT_TOKEN) -> Self:
        # Part of a byte-order mark must not hide the first line, and with it every rule.
        return cls(Protego.parse(body[:MOST_BYTES].lstrip(BOM_UTF8).decode("utf-8", "replace")), token=token)

    def allows(self, url: str) -> bool:
        return self.unreachable is None and (self.rules is None or self.rules.can_fetch(url, self.token))

    @property
    def delay(self) -> float:
        return (self.rules.crawl_delay(self.token) if self.rules else None) or 0.0
