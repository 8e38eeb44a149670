"""What a panel's participants have earned beyond the flat fee, which the panel itself pays."""

from decimal import Decimal
from typing import NamedTuple

from studysite.studies.models import Link, Status
from studysite.studies.payments import listed_dues


class Bonus(NamedTuple):
    """What one participant has still to be given through the panel."""

    panel_id: str
    amount: Decimal
    participant_id: int
    owed: Decimal  # in all, with the flat fee


def bonuses(link: Link) -> list[Bonus]:
    """The unpaid bonuses of those who completed the study by this link, in the order of their consent."""
    panel_ids = dict(link.arrivals.exclude(panel_id="").values_list("code", "panel_id"))
    completed = link.session.participants.filter(status__in=(Status.FINISHED, Status.TIMED_OUT)).order_by("pk")
    unpaid = []
    for person, balance, terms in listed_dues(completed, "pk", "code"):
        amount = balance.owed - max(terms.flat, balance.paid)
        if amount > 0 and person["code"] in panel_ids:
            unpaid.append(Bonus(panel_ids[person["code"]], amount, person["pk"], balance.owed))
    return unpaid


def bonus_list(unpaid: list[Bonus]) -> str:
    """The bonuses as Prolific's bulk payment takes them: `id,amount` on each line, with no heading."""
    return "".join(f"{bonus.panel_id},{bonus.amount:.2f}\n" for bonus in unpaid)
