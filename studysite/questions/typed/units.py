"""The words for units and currencies, in English and German, and which of them a question names."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from studysite.questions.text import folded


def _by_spelling(table: str) -> dict[str, str]:
    """Each line of the table holds the spellings of one unit. Its first word is the unit's name."""
    lines = [line.split() for line in table.strip().splitlines()]
    return {spelling: spellings[0] for spellings in lines for spelling in spellings}


_CURRENCIES = _by_spelling("""
    £ gbp pound pounds quid sterling pfund
    € eur euro euros
    $ usd cad aud nzd dollar dollars
    ¥ jpy cny yen yuan
    ₹ inr rupee rupees
    chf franc francs franken
    kr sek nok dkk krona kronor krone kroner kronen
    zł pln zloty
""")
_MEASURES = _by_spelling("""
    % percent percentage pct prozent
    pence p penny
    cent cents ct
    second seconds sec secs sekunde sekunden sek
    minute minutes min mins minuten
    hour hours h hr hrs stunde stunden std
    day days d tag tage tagen
    workday workdays werktag werktage werktagen arbeitstag arbeitstage arbeitstagen
    week weeks wk wks woche wochen
    month months mth mths monat monate monaten
    year years yr yrs annum jahr jahre jahren
    millimetre millimetres millimeter millimeters millimetern mm
    centimetre centimetres centimeter centimeters zentimeter zentimetern cm
    metre metres meter meters metern m
    kilometre kilometres kilometer kilometers kilometern km
    inch inches zoll
    foot feet ft
    mile miles meile meilen
    m2 sqm quadratmeter quadratmetern qm
    gram grams gramme grammes gramm g
    kilogram kilograms kilogramme kilogrammes kilogramm kilo kilos kg kgs
    tonne tonnes ton tons tonnen
    litre litres liter liters litern l
    degree degrees grad ° °c
    person persons people personen
    child children kind kinder kindern
    mph
    kmh kph
    kwh
""")
_PHRASES = {
    r"per cent": "percent",
    r"pounds? sterling|lbs?\b": "pounds",
    r"(?:working|business) days?": "workdays",
    r"(?:calendar |kalender)(?=day|week|month|year|tag|woche|monat|jahr)": "",
    r"(?:square|sq\.?) ?m(?:etres?|eters?)?\b": "m2",
    r"km/h": "kmh",
    r"miles (?:per|an) hour": "mph",
    r"years? (?:old|of age)|jahre alt": "years",
    r"how old|ages?\b|wie alt|welchem alter": "in years",
    r"p\. ?a\b\.?|annual(?:ly)?|yearly|jährlich\w*": "per year",
    r"monthly|monatlich\w*": "per month",
    r"weekly|wöchentlich\w*": "per week",
    r"daily|täglich\w*": "per day",
    r"hourly|stündlich\w*": "per hour",
}
_WORD = re.compile(r"[£€$¥₹%/]|°c?|[^\W_]+(?:'[^\W_]+)?")
PER = {"per", "a", "an", "each", "every", "/", "pro", "je", "im", "am"}
_HOW_MANY = re.compile(r"\b(?:how many|number of|wie ?vielen?|anzahl) (.*)")
_BEFORE_A_UNIT = {"in", "what", "which", "viel", "wieviel"}
_MONEY = re.compile(r"\b(?:how much|fees?|costs?|price|charges?|fine|pay)\b|gebühr|koste|preis|zahlen")
_COUNTED_WORDS = 3
_NUMBER_WORDS = re.compile(
    r"\d+|one|two|three|four|five|six|seven|eight|nine|ten|twelve|last|next|this|first"
    r"|eine?[mnrs]?|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|zwölf"
)
# These join or qualify a claim. They are never the name of a thing that is counted.
_GRAMMAR = re.compile(
    r"not?|never|or|and|but|to|the|of|at|in|on|for|by|from|than|more|less|fewer|most|least|over|under|above|below|about"
    r"|before|after|within|is|are|was|were|do|does|did|can|may|must|will|have|has|you|your|it|how|what|which|if"
    r"|nicht|kein\w*|nie|oder|und|bis|der|die|das|von|mehr|weniger|über|unter|etwa|ist|sind|hat|haben|darf|kann|muss|sie"
)
_MAGNITUDES = re.compile(r"hundred|thousand|[mb]illion|dozen|hundert|tausend|millionen|milliarden?")


def words_of(text: str) -> list[str]:
    """Return the words and signs of a text, with one spelling for each unit and currency.

    >>> words_of("Working days, in EUR")
    ['workday', 'in', '€']
    """
    text = folded(text)
    for phrase, replacement in _PHRASES.items():
        text = re.sub(rf"\b(?:{phrase})", replacement, text)
    return [_CURRENCIES.get(word) or _MEASURES.get(word) or word for word in _WORD.findall(text)]


def is_currency(word: str) -> bool:
    """Return whether a word in lower case names a currency."""
    return word in _CURRENCIES


def is_measure(word: str) -> bool:
    """Return whether a word in lower case names a unit of measure, such as days or metres."""
    return word in _MEASURES


def is_magnitude(word: str) -> bool:
    """Return whether a word in lower case names a large number, such as a hundred."""
    return bool(_MAGNITUDES.fullmatch(word))


def stem(word: str) -> str:
    """Return a noun without its plural ending, roughly: it only has to be the same for `bag` and `bags`."""
    return re.sub(r"(?<=\w{3})(?:ies|es|en|s|e|n|y)$", "", word)


@dataclass(frozen=True)
class Named:
    """The units that a question names for its answer, in the spellings of `words_of`."""

    measures: frozenset[str]  # such as days
    currencies: frozenset[str]
    rates: frozenset[str]  # the week of "per week"
    things: frozenset[str]  # the stems of its other words, any of which may be what is counted
    counts: bool  # whether it asks for a number of something other than money
    is_about_money: bool


@lru_cache(maxsize=2048)
def named_in(question: str) -> Named:
    """Return what a question's text says about the unit of its answer.

    >>> sorted(named_in("You moved 2 weeks ago. How many days do you have?").measures)
    ['day']
    """
    words = words_of(question)
    rates = set()
    mentioned = set()
    for before, word in pairwise(["", *words]):
        if before in PER:
            rates.add(stem(word))
        elif not _NUMBER_WORDS.fullmatch(before):  # In "2 weeks ago", weeks are not asked for.
            mentioned.add(word)
    asked = _asked_for(words)
    things = {word for word in words if not _GRAMMAR.fullmatch(word) and not is_magnitude(word)}
    return Named(
        measures=frozenset(filter(is_measure, asked or mentioned)),
        currencies=frozenset(filter(is_currency, words)),
        rates=frozenset(rates),
        things=frozenset(map(stem, things | asked)),
        counts=_counts(words, asked),
        is_about_money=_is_about_money(words),
    )


def _is_about_money(words: list[str]) -> bool:
    return any(map(is_currency, words)) or bool(_MONEY.search(" ".join(words)))


def _counts(words: list[str], asked: set[str]) -> bool:
    if not asked or any(map(is_currency, asked)):
        return False
    text = " ".join(words)
    # "The fee for any number of cars" asks for money, but "how many days to pay the fee" does not.
    return bool(re.search(r"\b(?:how many|wie ?vielen?)\b", text)) or not _MONEY.search(text)


def _asked_for(words: list[str]) -> set[str]:
    """The words after "how many", up to the first unit; or else the unit in "in days" or "what percentage"."""
    if how_many := _HOW_MANY.search(" ".join(words)):
        return _counted(how_many[1].split()[:_COUNTED_WORDS])
    following = (word for before, word in pairwise(words) if before in _BEFORE_A_UNIT)
    return {word for word in following if is_measure(word) or is_currency(word)}


def _counted(words: list[str]) -> set[str]:
    counted: set[str] = set()
    for word in words:
        if word in PER or (counted and _GRAMMAR.fullmatch(word)):
            break
        if not _GRAMMAR.fullmatch(word):
            counted.add(word)
        if is_measure(word) or is_currency(word):
            break
    return counted
