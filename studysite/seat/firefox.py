"""A seat in Firefox. It places only a profile's first window, so each window gets a profile of its own."""

import json
import shutil
import subprocess
from pathlib import Path

from screeninfo import ScreenInfoError, get_monitors

from crawler.errors import UserError
from studysite.design.addresses import START_URL
from studysite.seat.layout import Box
from studysite.seat.ticket import Ticket

_OFF = (
    *("app.normandy.enabled", "app.update.auto", "browser.aboutwelcome.enabled", "browser.newtabpage.enabled"),
    *("browser.preonboarding.enabled", "browser.search.suggest.enabled", "browser.shell.checkDefaultBrowser"),
    *("browser.safebrowsing.malware.enabled", "browser.safebrowsing.phishing.enabled", "browser.translations.enable"),
    *("datareporting.policy.dataSubmissionEnabled", "dom.security.https_first", "dom.security.https_first_schemeless"),
    *("dom.push.connection.enabled", "network.captive-portal-service.enabled", "network.connectivity-service.enabled"),
    *("network.proxy.failover_direct", "network.proxy.allow_bypass", "signon.rememberSignons"),
)


def screen() -> Box:
    try:
        monitor = max(get_monitors(), key=lambda monitor: bool(monitor.is_primary))
    except ScreenInfoError:
        return Box(0, 0, 1366, 768)
    return Box(monitor.x, monitor.y, monitor.width, monitor.height)


def prepare(profile: Path, ticket: Ticket, relay_port: int, box: Box) -> None:
    certutil = shutil.which("certutil")
    if certutil is None:
        raise UserError("Firefox needs NSS's certutil to trust the proxy. Install it (libnss3-tools), or use Chromium.")
    preferences = dict.fromkeys(_OFF, False) | {
        "network.proxy.type": 1,
        "network.proxy.http": "127.0.0.1",
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.http_port": relay_port,
        "network.proxy.ssl_port": relay_port,
        "network.proxy.allow_hijacking_localhost": True,
        "network.proxy.no_proxies_on": ticket.own_address,
        "browser.download.folderList": 2,
        "browser.download.dir": str(profile),
        "browser.startup.homepage": START_URL,
        "browser.startup.homepage_override.mstone": "ignore",
        "termsofuse.bypassNotification": True,
    }
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    window = dict(zip(("screenX", "screenY", "width", "height"), map(str, box), strict=True), sizemode="normal")
    (profile / "xulstore.json").write_text(
        json.dumps({"chrome://browser/content/browser.xhtml": {"main-window": window}})
    )
    trust = [certutil, "-A", "-d", f"sql:{profile}", "-n", "navlab", "-t", "C,,", "-i", str(ticket.ca_file())]
    for command in ([certutil, "-N", "--empty-password", "-d", f"sql:{profile}"], trust):
        if subprocess.run(command, capture_output=True).returncode:
            raise UserError(f"{certutil} could not make Firefox trust the proxy. Use Chromium, Chrome or Edge.")
