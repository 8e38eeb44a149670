"""What the words of a question and of its links explain."""

from analysis.scent.model import Model
from analysis.scent.terms import terms, words_with
from analysis.words import joined, noun

_CLEAR_LEAD = 0.05  # in likeness; about twice the odds of a click
_FAINT = 0.15


def given_away(question: str, right: str, rivals: list[str]) -> list[str]:
    """Return the question's words that point to the `right` link's text, or nothing if they do not give it away.

    They do if they are half of the link's words at least, and none of the `rivals` has them all too.

    >>> given_away("Book a bulky item collection.", "Bulky items", ["Garden waste"])
    ['bulky', 'item']
    >>> given_away("You have waste.", "Bulky waste", ["Garden waste"])
    []
    """
    repeated = terms(question) & terms(right)
    if 2 * len(repeated) < len(terms(right)) or any(repeated <= terms(rival) for rival in rivals):
        return []
    return words_with(question, repeated)


def why_rival_won(model: Model, question: str, right: str, rival: str) -> str:
    """Return a sentence on what the two links' texts explain of people's taking the `rival`. It names the model.

    >>> from analysis.scent.words import SharedWords
    >>> why_rival_won(SharedWords(), "You have old furniture.", "Bulky items", "Office furniture")
    '“Office furniture” repeats the question’s word “furniture”, and “Bulky items” does not (by shared words).'
    """
    return f"{_explanation(model, question, right, rival)} (by {model.name})."


def _explanation(model: Model, question: str, right: str, rival: str) -> str:
    of_right, of_rival = model.echo(question, [right, rival])
    lures = words_with(question, terms(rival) - terms(right))
    if of_right >= max(of_rival + _CLEAR_LEAD, _FAINT):
        return f"“{right}” is nearer to the question than “{rival}”, so the cause may be where the links stand"
    if lures and of_rival > of_right:
        quoted = joined(f"“{word}”" for word in lures)
        return f"“{rival}” repeats the question’s {noun(len(lures), 'word')} {quoted}, and “{right}” does not"
    if max(of_right, of_rival) < _FAINT:
        return f"Neither “{right}” nor “{rival}” is near to the question, so people may have guessed"
    if of_rival >= of_right + _CLEAR_LEAD:
        return f"“{rival}” is nearer to the question than “{right}”"
    return f"“{right}” and “{rival}” are about equally near to the question"
