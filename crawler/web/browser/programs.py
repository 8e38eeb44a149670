"""Finding a browser on this machine."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from crawler import environment
from crawler.errors import UserError

_CHROMIUM_COMMANDS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "microsoft-edge-stable",
    "msedge",
)
_MAC_CHROMIUMS = ("Chromium", "Google Chrome", "Microsoft Edge")
_WINDOWS_CHROMIUMS = (r"Google\Chrome\Application\chrome.exe", r"Microsoft\Edge\Application\msedge.exe")
_FLATPAK_CHROMIUMS = ("org.chromium.Chromium", "com.google.Chrome", "com.microsoft.Edge")

_FEATURES_OFF = (
    # These go on despite --disable-background-networking.
    "AimEnabled",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PreconnectToSearch",
    "Translate",
    # Trying https first would meet a proxy's fault page, where a direct browser falls back to http.
    "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable",
    "OmniboxDefaultTypedNavigationsToHttps",
    # These cost a second of CPU for each window, even a headless one.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "msForceBrowserSignIn",  # Edge's
)
# Playwright cannot drive these reliably. It turns them off itself, but navlab's list replaces its own.
UNDRIVABLE_FEATURES = (
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "LensOverlay",
    "PaintHolding",
    "TcpPortRandomizationWin",
    "ThirdPartyStoragePartitioning",
)


class NoBrowser(UserError):
    """No browser is installed, or it cannot be started, or it has stopped. The message says what to do."""


def browser_stopped() -> NoBrowser:
    """Return the error for a browser that has crashed or hangs."""
    return NoBrowser("The browser stopped working. Try again.")


def _on_windows(path: str) -> list[str]:
    return [rf"{folder}\{path}" for folder in environment.windows_program_folders()]


def _flatpaks(names: Sequence[str]) -> list[str]:
    roots = ("/var/lib/flatpak", os.path.expanduser("~/.local/share/flatpak"))
    return [f"{root}/exports/bin/{name}" for root in roots for name in names]


def _chromiums() -> list[str]:
    """Return the programs that might be a Chromium, with the preferred ones first."""
    programs = list(_CHROMIUM_COMMANDS)
    programs += [f"/Applications/{name}.app/Contents/MacOS/{name}" for name in _MAC_CHROMIUMS]
    for path in _WINDOWS_CHROMIUMS:
        programs += _on_windows(path)
    programs.append("/snap/bin/chromium")  # A service's PATH may lack this folder.
    return programs + _flatpaks(_FLATPAK_CHROMIUMS)


def _firefoxes() -> list[str]:
    return [
        "firefox",
        "firefox-esr",
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        *_on_windows(r"Mozilla Firefox\firefox.exe"),
        *_flatpaks(["org.mozilla.firefox"]),
    ]


def is_firefox(program: str) -> bool:
    """Whether this program is a Firefox, going by its name. Any other is taken for a Chromium."""
    return "firefox" in Path(program).name.lower()


def _first_installed(programs: list[str]) -> str | None:
    for program in programs:
        if path := shutil.which(program):
            return path
    return None


def find_chromium() -> str | None:
    """Return the path of a Chromium, Chrome or Edge, or None. The one in NAVLAB_BROWSER is preferred."""
    named = environment.browser()
    if named and not is_firefox(named):
        return _first_installed([named, *_chromiums()])
    return _first_installed(_chromiums())


def require_chromium() -> str:
    """Return the path of a Chromium, Chrome or Edge. Raises NoBrowser if there is none, or not the named one."""
    named = environment.browser()
    if named and not is_firefox(named) and not shutil.which(named):
        lack = f"The browser {named} was not found. Install Chromium, Chrome or Edge"
    elif program := find_chromium():
        return program
    else:
        lack = "No Chromium, Chrome or Edge was found. Install one"
    raise NoBrowser(f"{lack} (on Debian, `sudo apt install chromium`), or name its program with NAVLAB_BROWSER.")


def find_browser(named: str | None = None) -> str:
    """Return the path of the `named` browser, or else of the one in NAVLAB_BROWSER, or else of any.

    Raises UserError if it is not installed.
    """
    named = named or environment.browser()
    if named:
        found = _first_installed([named])
        lack = f"The browser {named} was not found"
    else:
        found = _first_installed(_chromiums() + _firefoxes())
        lack = "No Chromium, Chrome, Edge or Firefox was found"
    if found is None:
        raise UserError(f"{lack}. Install one, or name its program with --browser or NAVLAB_BROWSER.")
    return found


def quiet_flags(features_off: Sequence[str] = ()) -> list[str]:
    """Return the flags for any Chromium that navlab starts: no traffic of its own, and no process in its place.

    Chromium reads only the last `--disable-features`, so any further ones must be given as `features_off`.
    """
    flags = [
        f"--disable-features={','.join([*_FEATURES_OFF, *features_off])}",
        "--no-first-run",
        "--no-default-browser-check",
        "--disable-background-networking",
        "--disable-sync",
        "--disable-component-update",
        "--disable-quic",
        "--disable-extensions",
        "--password-store=basic",
        "--use-mock-keychain",
        # Without these it relaunches itself on Windows, as from an administrator's terminal. Others ignore them.
        "--do-not-de-elevate",
        "--edge-skip-compat-layer-relaunch",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # It refuses to run as root with its sandbox.
    return flags
