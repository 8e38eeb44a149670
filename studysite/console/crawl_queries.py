"""The forms that read what the address of a crawl's page asks for."""

from django import forms

from crawler.errors import UserError
from studysite.console.forms import FlagField, valid_input

MAX_SIDE_BY_SIDE = 12


class ListQuery(forms.Form):
    """`?list=NAME` asks for the whole of one of a page's lists."""

    list = forms.CharField(required=False, strip=False)

    def list_name(self) -> str | None:
        """Return the name of the list that is asked for, which may be unknown, or None if none is."""
        if "list" not in self.data:
            return None
        return valid_input(self, "list") or ""


class PagesQuery(ListQuery):
    """`?q=WORDS` searches a crawl's pages, and `?json` asks for the best matches as data."""

    q = forms.CharField(required=False, strip=False)
    json = FlagField()


class StructureQuery(ListQuery):
    """`?links=content` leaves the links in menus, headers and footers out of the structure."""

    links = forms.ChoiceField(required=False, choices={"content": "Content links"})


class LikeQuery(forms.Form):
    """`?like=NAME` begins a new crawl's form with the limits of that crawl."""

    like = forms.CharField(required=False)


class SideBySideQuery(forms.Form):
    """`?crawl=A&crawl=B` names the crawls to lay side by side."""

    crawl = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def crawl_names(self) -> list[str]:
        """Return the names in their order, each once. Raises UserError if they are too few or too many."""
        names = list(dict.fromkeys(valid_input(self, "crawl") or []))
        if not 2 <= len(names) <= MAX_SIDE_BY_SIDE:
            raise UserError(f"Tick between 2 and {MAX_SIDE_BY_SIDE} crawls to lay side by side.")
        return names
