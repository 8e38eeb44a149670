"""The bonuses of those who came from a panel by one link."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from analysis.words import counted
from studysite.console.access import researchers
from studysite.console.files import download
from studysite.console.forms import valid_input
from studysite.console.links import link_at
from studysite.studies.bonuses import bonus_list, bonuses
from studysite.studies.clock import moment
from studysite.studies.payments import mark_paid, panel_pays_fee


class BonusesForm(forms.Form):
    """The list of bonuses that was on show when they were marked as paid."""

    listed = forms.CharField()


@researchers
def sheet(request: HttpRequest, name: str, number: int) -> HttpResponseBase:
    """Show the unpaid bonuses as the list that a panel takes, and mark that list as paid."""
    link = link_at(name, number)
    unpaid = bonuses(link)
    if request.method != "POST":
        context = {
            "study": link.session.study,
            "link": link,
            "text": bonus_list(unpaid),
            "panel_pays_fee": panel_pays_fee(link.session.study.design),
            "count": len(unpaid),
            "total": sum(bonus.amount for bonus in unpaid),
        }
        return render(request, "console/bonuses.html", context)
    # More people may have finished since the list was copied, and they have not been paid.
    shown = set((valid_input(BonusesForm(request.POST), "listed") or "").split())
    paid = [bonus for bonus in unpaid if bonus_list([bonus]).strip() in shown]
    people = link.session.participants.in_bulk()
    with transaction.atomic():
        for bonus in paid:
            mark_paid(people[bonus.participant_id], bonus.owed, request.user.get_username(), moment())
    messages.success(request, f"Marked {counted(len(paid), 'participant')} as paid.")
    if len(paid) < len(shown):
        messages.warning(request, "Some of the amounts had changed since the list was shown. See the payment sheet.")
    return redirect("console:bonuses", name, number)


@researchers
def file(request: HttpRequest, name: str, number: int) -> HttpResponseBase:
    """Download the unpaid bonuses."""
    return download(f"{name}-bonuses.csv", bonus_list(bonuses(link_at(name, number))), "text/csv")
