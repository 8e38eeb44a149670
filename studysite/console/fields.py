"""The fields for names, hosts and web addresses, which several of the console's forms have."""

from typing import Any

from django import forms

from crawler.errors import UserError
from crawler.folders import NAME_PATTERN, NAME_RULE
from crawler.spec import Start, parse_start


def with_dashes(typed: str) -> str:
    """Return a name as it was typed, but with a dash in place of the spaces between its words."""
    return "-".join(typed.split())


class _NameField(forms.RegexField):
    def to_python(self, value: Any) -> str:
        return with_dashes(super().to_python(value) or "")


def name_field(help_text: str, required: bool = True) -> forms.RegexField:
    """Return a field for the name of a crawl, a survey or a study."""
    errors = {"invalid": f"Use {NAME_RULE}."}
    return _NameField(rf"\A{NAME_PATTERN}\Z", required=required, help_text=help_text, error_messages=errors)


def hosts_field() -> forms.CharField:
    """Return a field for a site's other hosts. `hosts_in` reads its text."""
    return forms.CharField(
        label="Other hosts of the site",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="One a line, such as *.example.org.",
    )


def hosts_in(text: str) -> list[str]:
    """Return the hosts in a text, where lines, spaces or commas separate them."""
    return text.replace(",", " ").split()


def typed_start(typed: str) -> Start:
    """While a form cleans a field, return the web address that was typed in it, apart from any credentials."""
    try:
        return parse_start(typed)
    except UserError:
        raise forms.ValidationError("Give a web address, such as https://www.example.org/.") from None
