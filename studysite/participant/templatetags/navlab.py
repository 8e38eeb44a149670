from django import template
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

register = template.Library()
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


@register.filter
def markdown(text: str) -> SafeString:
    """HTML in the text is shown as text. A link opens elsewhere, so that the question window stays."""
    return mark_safe(_MARKDOWN.render(text).replace("<a href=", '<a target="_blank" rel="noopener noreferrer" href='))


@register.filter
def minutes(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
