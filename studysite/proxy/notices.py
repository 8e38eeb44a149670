"""The proxy's own pages: waiting, refusals and faults."""

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import mark_safe

from studysite.proxy.exchange import Exchange
from studysite.proxy.gate import Holder
from studysite.proxy.injection import Injection

STATUSES = {"start": 200, "slow": 504, "unreachable": 502, "certificate": 502, "broken": 502}


async def show(exchange: Exchange, holder: Holder, notice: str, recorder: Injection | None = None) -> None:
    context = {
        "notice": notice,
        "rules": holder.rules,
        "language": holder.language,
        "recorder": mark_safe(recorder.markup()) if recorder else "",
    }
    with translation.override(holder.language):
        page = render_to_string("proxy/notice.html", context)
    await exchange.reply(
        STATUSES.get(notice, 403), page.encode(), "text/html; charset=utf-8", [("navlab-notice", notice)]
    )
