"""Finding a browser on this machine."""

import os
import shutil
from pathlib import Path

from crawler.errors import UserError

_MAC = "/Applications/{0}.app/Contents/MacOS/{0}"
_WINDOWS_ROOTS = [
    os.environ[name] for name in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA") if name in os.environ
]
_CHROMIUMS = [
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    *("microsoft-edge", "microsoft-edge-stable", "msedge"),
    *map(_MAC.format, ("Chromium", "Google Chrome", "Microsoft Edge")),
    *(rf"{root}\Google\Chrome\Application\chrome.exe" for root in _WINDOWS_ROOTS),
    *(rf"{root}\Microsoft\Edge\Application\msedge.exe" for root in _WINDOWS_ROOTS),
]
_FIREFOXES = [
    *("firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"),
    *(rf"{root}\Mozilla Firefox\firefox.exe" for root in _WINDOWS_ROOTS),
]


def is_firefox(program: str) -> bool:
    return "firefox" in Path(program).name.lower()


def find_chromium() -> str | None:
    named = os.environ.get("NAVLAB_BROWSER", "")
    return next(filter(None, map(shutil.which, [named] * (bool(named) and not is_firefox(named)) + _CHROMIUMS)), None)


def find_browser(named: str | None = None) -> str:
    named = named or os.environ.get("NAVLAB_BROWSER")
    found = next(filter(None, map(shutil.which, [named] if named else _CHROMIUMS + _FIREFOXES)), None)
    if found is None:
        lack = f"The browser {named} was not found" if named else "No Chromium, Chrome, Edge or Firefox was found"
        raise UserError(f"{lack}. Install one, or name its program with --browser or NAVLAB_BROWSER.")
    return found


def quiet_flags() -> list[str]:
    """For any Chromium that navlab starts: no traffic of its own. It refuses to run as root with its sandbox."""
    flags = ["--no-first-run", "--no-default-browser-check", "--disable-background-networking", "--disable-sync"]
    flags += [
        "--disable-component-update",
        "--disable-quic",
        "--disable-extensions",
        "--password-store=basic",
        "--use-mock-keychain",
    ]
    return flags + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
