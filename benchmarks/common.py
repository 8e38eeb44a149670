"""Measuring a whole command, and serving a folder."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

WORK = Path(__file__).with_name(".work")
NAVLAB = [sys.executable, "-P", "-m", "studysite"]
MANUALS = {
    "Python": "/usr/share/doc/python3.11/html",
    "PostgreSQL": "/usr/share/doc/postgresql-doc-15/html",
    "JDK": "/usr/share/doc/openjdk-17-jre-headless/api",
    "Rust": "/usr/share/doc/rust-doc/html",
}
WORK.mkdir(exist_ok=True)
os.environ["NAVLAB_HOME"] = str(WORK / "home")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


class Cost(NamedTuple):
    cpu: float  # seconds, with child processes
    wall: float
    megabytes: float
    output: str

    @property
    def json(self) -> Any:
        return json.loads(self.output)


# A child's peak memory starts from its parent's, so a small process stands between this one and the command.
_METER = """
import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
print(f"\\n{os.waitstatus_to_exitcode(status)} {usage.ru_utime + usage.ru_stime} {usage.ru_maxrss / 1024}", end="")
"""


def cost(*command: object, allowed: tuple[int, ...] = (0,), **options: Any) -> Cost:
    began = time.perf_counter()
    said = subprocess.check_output([sys.executable, "-c", _METER, *map(str, command)], text=True, **options)
    output, _, usage = said.rpartition("\n")
    status, cpu, megabytes = map(float, usage.split())
    assert status in allowed, command
    return Cost(cpu, time.perf_counter() - began, megabytes, output)


def navlab(*arguments: object, **options: Any) -> Cost:
    return cost(*NAVLAB, *arguments, **options)


def result(work: str, figure: str, target: str = "", is_met: bool = True) -> None:
    print(f"{work}: {figure}" + (f" [target {target}: {'met' if is_met else 'MISSED'}]" if target else ""), flush=True)


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@contextmanager
def running(*command: object, port: int, **options: Any) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield process
        finally:
            process.terminate()


@contextmanager
def nginx(*folders: str | Path, more: str = "") -> Iterator[list[str]]:
    """Yields each folder's home page. `more` goes into each server's settings, and with it the site is https."""
    ports = free_ports(len(folders))
    servers = (
        f"server {{ listen 127.0.0.1:{port}{' ssl http2' * bool(more)}; root {folder}; {more} }}"
        for port, folder in zip(ports, folders, strict=True)
    )
    types = "types { text/html html; text/css css; image/png png; } default_type application/octet-stream;"
    with tempfile.TemporaryDirectory() as folder:
        settings = f"daemon off; master_process off; pid {folder}/pid; error_log /dev/null;"
        settings += " events { worker_connections 1000; }"
        Path(folder, "conf").write_text(f"{settings} http {{ access_log off; {types} {' '.join(servers)} }}")
        with running(shutil.which("nginx") or "/usr/sbin/nginx", "-c", f"{folder}/conf", port=ports[0]):
            yield [f"http{'s' * bool(more)}://127.0.0.1:{port}/index.html" for port in ports]


def fresh_crawl(url: str, name: str, *options: object) -> Cost:
    shutil.rmtree(WORK / "home/crawls" / name, ignore_errors=True)
    return navlab("crawl", url, "--name", name, "--delay", 0, "--json", *options)


def crawled(name: str, folder: str | Path) -> str:
    """The name of a finished crawl of the folder, made on first use."""
    if not (WORK / "home/crawls" / name).exists():
        with nginx(folder) as (url,):
            fresh_crawl(url, name)
    return name


@contextmanager
def lab_server(design: dict[str, Any], *more_designs: dict[str, Any], **settings: str) -> Iterator[tuple[str, dict]]:
    """A server with a data folder of its own. Yields its address, and the options for commands beside it."""
    with tempfile.TemporaryDirectory() as folder:
        beside = {"env": os.environ | {"NAVLAB_HOME": folder} | settings}
        for each in (design, *more_designs):
            Path(folder, "study.yaml").write_text(json.dumps(each))
            navlab("study", "load", f"{folder}/study.yaml", stderr=subprocess.DEVNULL, **beside)
        (port,) = free_ports(1)
        command = [*NAVLAB, "serve", "--port", port, "--proxy-port", 0]
        with running(*command, port=port, stdout=subprocess.PIPE, text=True, **beside) as server:
            next(line for line in server.stdout if "Ctrl-C" in line)
            yield f"http://localhost:{port}", beside


def study(name: str, home: str, questions: int, **site: Any) -> dict[str, Any]:
    asked = {"text": "Which?", "choices": ["this", "that"], "answers": {"a": {"correct": "this"}}}
    return {
        "name": name,
        "time_limit": "2h",
        "sites": {"a": {"home": home, "search": {"urls": ["^/search"], "hide": ["form"]}} | site},
        "treatments": {"links": {"browse": "site", "search": False}},
        "questions": [asked | {"id": f"q{number}"} for number in range(questions)],
    }
