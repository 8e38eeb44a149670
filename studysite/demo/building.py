"""Making the demo, step by step. A step whose result exists is skipped, so a second start is quick."""

import json
import socket
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from analysis.progress import Steps
from analysis.words import joined
from crawler import store
from crawler.child import crawl_in_child
from crawler.crawl import Crawl
from crawler.environment import scent_by_words
from crawler.errors import UserError
from crawler.folders import crawl_path, data_folder
from crawler.spec import CrawlSpec
from studysite.demo.card_sort import CARD_SORT, SORTERS, card_sort_source
from studysite.demo.facts import facts_of, source
from studysite.demo.menus import TREE_TEST, TREE_TEST_PARTICIPANTS, tree_test_study
from studysite.demo.web import COUNTRIES, NAMES, DemoWeb
from studysite.design.editing import Editor
from studysite.exports.stamps import data_stamp
from studysite.jobs.kinds import Download
from studysite.jobs.results import current_result, save_result
from studysite.server.ports import listen
from studysite.simulation.running import simulate
from studysite.studies.lifecycle import find_study, load_study
from studysite.studies.models import Cohort, Stage, Study

STUDY = "demo"
PARTICIPANTS = 134
FOLLOW_UP = "demo-follow-up"
FOLLOW_UP_PARTICIPANTS = 60
_FIRST_PORT = 8601


def _free_sockets() -> Iterator[socket.socket]:
    for port in range(_FIRST_PORT, _FIRST_PORT + 1000):
        with suppress(UserError):
            yield listen("127.0.0.1", port)


def _listen_again(ports: dict[str, int]) -> dict[str, socket.socket]:
    try:
        return {name: listen("127.0.0.1", port) for name, port in ports.items()}
    except UserError as error:
        needed = joined(str(port) for port in ports.values())
        raise UserError(f"The demo's sites need the ports {needed}. Is another demo running?") from error


def _check_names_are_free() -> None:
    has_crawl = any(crawl_path(f"demo-{name}").exists() for name in NAMES)
    if has_crawl or Study.objects.filter(name__in=(STUDY, CARD_SORT, FOLLOW_UP, TREE_TEST)).exists():
        raise UserError("You have a study or a crawl with the demo's name. Run the demo with another NAVLAB_HOME.")


def open_web() -> DemoWeb:
    """Start serving the demo's sites. The crawls hold their ports, so every later start uses the same ones."""
    ports_file = data_folder("demo") / "ports.json"
    if ports_file.exists():
        return DemoWeb(_listen_again(json.loads(ports_file.read_text())))
    _check_names_are_free()
    sockets = dict(zip(NAMES, _free_sockets(), strict=False))
    ports = {name: listener.getsockname()[1] for name, listener in sockets.items()}
    ports_file.write_text(json.dumps(ports))
    return DemoWeb(sockets)


def _crawl(name: str, home: str) -> None:
    path = crawl_path(f"demo-{name}")
    data_folder("crawls")
    if not path.exists():
        store.create(path, CrawlSpec(home, delay=0))
    with Crawl(path) as crawl:
        is_done = crawl.status == "finished"
    if not is_done:
        crawl_in_child(path)


def _site_entry(web: DemoWeb, name: str) -> dict[str, Any]:
    other_hosts = [web.host(other) for other in COUNTRIES if other != name]
    return {
        "home": web.homes[name],
        "crawl": f"demo-{name}",
        "words": {"country": web.sites[name].name},
        "host_groups": {"other governments": other_hosts},
        "search": {"urls": ["^/search"], "hide": ["form[role=search]"]},
    }


def _question_entry(web: DemoWeb, asked: dict[str, str]) -> dict[str, Any]:
    fact = next(fact for fact in facts_of(asked["service"]) if fact.aspect == asked["aspect"])
    answers = {}
    for name in COUNTRIES:
        page = web.sites[name].fact_pages[fact.service, fact.aspect]
        answers[name] = {"correct": fact.answer, "pages": [page]}
    return {"id": asked["id"], "text": asked["text"], "choices": fact.choices, "answers": answers}


def study_source(web: DemoWeb) -> str:
    """Return the demo's study file, with the addresses at which its sites are now served."""
    editor = Editor(Path(__file__).with_name("study.yaml").read_text(encoding="utf-8"))
    editor.put(("search_engines",), [web.homes["seek"]])
    for name in COUNTRIES:
        editor.put(("sites", name), _site_entry(web, name))
    for asked in source()["questions"]:
        editor.append(("questions",), _question_entry(web, asked))
    return editor.source


def _simulate(study: Study, participants: int, step: Steps) -> None:
    done = study.participants.filter(cohort=Cohort.SIMULATED, stage=Stage.DONE, session__stand_in="")
    if done.count() < participants:
        with step(f"Simulating {participants} participants in {study.name}") as show:
            simulate(study, participants, on_progress=show, outside_crawls=["demo-forum"])


def _report(study: Study, step: Steps) -> None:
    subject = Download(study.name, Cohort.SIMULATED.value, "html")
    if current_result(subject, data_stamp(study, Cohort.SIMULATED)) is not None:
        return
    with step(f"Measuring the sites and writing the report of {study.name}"):
        # Imported here so that a second start, which skips this step, does not wait for the analysis.
        from studysite.jobs.downloads import make

        save_result(subject, make(subject))


def _make_follow_up(study: Study) -> None:
    # Imported here so that a second start, which skips this step, does not wait for the analysis.
    from studysite.exports.follow_up import follow_up
    from studysite.exports.tables import dataset

    people = dataset(study, Cohort.SIMULATED, only_for_scores=True).analysed
    worst_site = people.groupby("site")["success_rate"].mean().idxmin()
    follow_up(study, Cohort.SIMULATED, FOLLOW_UP, worst_site)


@scent_by_words()
def _build_card_sort(step: Steps) -> None:
    if not Study.objects.filter(name=CARD_SORT).exists():
        load_study(card_sort_source())
    study = find_study(CARD_SORT)
    _simulate(study, SORTERS, step)
    _report(study, step)


def build(web: DemoWeb, step: Steps) -> None:
    """Crawl the sites, then simulate and report on each of the studies. Whatever is slow is a `step`."""
    with step("Crawling the demo's sites") as show, ThreadPoolExecutor(2) as pool:
        homes = [web.homes[name] for name in web.sites]
        for done, _ in enumerate(pool.map(_crawl, web.sites, homes), 1):
            show(done, len(web.sites))
    if not Study.objects.filter(name=STUDY).exists():
        load_study(study_source(web))
    study = find_study(STUDY)
    _simulate(study, PARTICIPANTS, step)
    _report(study, step)
    if not Study.objects.filter(name=FOLLOW_UP).exists():
        with step("Learning which links to add to the worst site"):
            _make_follow_up(study)
    _simulate(find_study(FOLLOW_UP), FOLLOW_UP_PARTICIPANTS, step)
    _report(find_study(FOLLOW_UP), step)
    _build_card_sort(step)
    if not Study.objects.filter(name=TREE_TEST).exists():
        load_study(tree_test_study(web))
    _simulate(find_study(TREE_TEST), TREE_TEST_PARTICIPANTS, step)
    _report(find_study(TREE_TEST), step)
