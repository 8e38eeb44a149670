"""Small pieces of English that sentences about figures share."""

from collections.abc import Iterable


def counted(count: int, thing: str, things: str = "") -> str:
    """
    >>> counted(1, "page"), counted(2500, "person", "people")
    ('1 page', '2,500 people')
    """
    return f"{count:,} {thing if count == 1 else things or thing + 's'}"


def joined(parts: Iterable[str], most: int = 8) -> str:
    """
    >>> joined("abc"), joined("abcde", most=2)
    ('a, b and c', 'a, b and 3 more')
    """
    named = list(parts)
    if len(named) > most + 1:
        named[most:] = [f"{len(named) - most} more"]
    return " and ".join(filter(None, [", ".join(named[:-1]), *named[-1:]]))


def p_text(p: float) -> str:
    """Never rounded across the 0.05 line.

    >>> p_text(0.04996), p_text(0.0002), p_text(0.25)
    ('0.04996', '< 0.001', '0.250')
    """
    if p < 0.001:
        return "< 0.001"
    digits = next((digits for digits in range(3, 12) if (round(p, digits) < 0.05) == (p < 0.05)), 12)
    return f"{p:.{digits}f}"
