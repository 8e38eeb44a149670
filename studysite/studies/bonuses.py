"""What a panel's participants have earned beyond what the panel itself pays."""

from decimal import Decimal
from typing import NamedTuple

from studysite.studies.models import Link
from studysite.studies.payments import listed_dues


class Bonus(NamedTuple):
    """What one participant has still to be given through the panel."""

    panel_id: str
    amount: Decimal
    participant_id: int
    owed: Decimal  # in all, with the flat fee


def bonuses(link: Link) -> list[Bonus]:
    """The unpaid bonuses of those who came from the panel by this link, in the order of their consent."""
    from_panel = link.session.participants.filter(code__arrival__link=link, code__arrival__panel_id__gt="").order_by(
        "pk"
    )
    return [
        Bonus(panel_id, balance.outstanding, participant_id, balance.owed)
        for balance, (participant_id, panel_id) in listed_dues(from_panel, "pk", "code__arrival__panel_id")
        if balance.outstanding
    ]


def bonus_list(unpaid: list[Bonus]) -> str:
    """The bonuses as Prolific's bulk payment takes them: `id,amount` on each line, with no heading."""
    return "".join(f"{bonus.panel_id},{bonus.amount:.2f}\n" for bonus in unpaid)
