import json
import re
import shutil
import uuid
from dataclasses import asdict

from crawler import store
from crawler.spec import CrawlSpec
from tests.support.commands import Navlab, eventually
from tests.support.needs import ROOT
from tests.support.sites import page
from tests.support.studies import study_source

ASCII = ("--encoding", "SQL_ASCII", "--template", "template0")
LOAD = "import sys; from studysite.studies.lifecycle import load_study; load_study(sys.stdin.read())"
LONG_AGO = "2020-01-02 03:04:05"
READ_RESULTS = """
import json
from studysite.jobs.kinds import Download, PageCheck
from studysite.jobs.results import find_result

download = find_result(Download("study", "real", "zip"))
print(json.dumps([find_result(PageCheck("study", 7)).content, download.stamp, download.file]))
"""


def test_a_database_in_another_encoding_is_refused_with_a_way_out(navlab, postgres, tmp_path):
    navlab.environment["DATABASE_URL"] = postgres.new_database(ASCII)
    assert "SQL_ASCII" in navlab.refusal("list")
    assert navlab.sql("SELECT * FROM pg_tables WHERE schemaname = 'public'") == []

    # Django's own commands make no check, so they can fill it as an earlier navlab did.
    navlab("migrate")
    navlab("shell", "-c", LOAD, input=study_source(title="Gebühren"))
    advice = navlab.refusal("serve", "--port", 0)
    assert "navlab backup" in advice
    navlab("backup", "-o", "all.zip")
    options = re.search(r"createdb (.*) NAME", advice)[1].replace("USER", "navlab").split()
    with Navlab(tmp_path / "new-home", tmp_path) as new:
        new.environment["DATABASE_URL"] = postgres.new_database(options)
        new("restore", "all.zip")
        assert "Gebühren" in new.sql("SELECT source FROM studies_version")[0][0]


def insert(navlab, table, **row):
    values = [json.dumps(value) if isinstance(value, dict | list) else value for value in row.values()]
    navlab.sql(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' for _ in row)})", *values)


def insert_old_job(navlab, number, kind, subject, **columns):
    usual = {"arguments": {}, "state": "done", "task": "", "attempt": 1, "beat_at": LONG_AGO}
    empty = {"stop_asked": False, "progress": {}, "result": {}, "error": ""}
    insert(navlab, "studies_job", id=number, kind=kind, subject=subject, **(usual | empty | columns))


def insert_old_task(navlab, job_number, queue, status):
    task = uuid.uuid4()
    insert(
        navlab,
        "django_tasks_database_dbtaskresult",
        id=task.hex,
        task_path="studysite.jobs.leases.run_job",
        args_kwargs={"args": [job_number], "kwargs": {}},
        queue_name=queue,
        status=status,
        priority=0,
        backend_name="default",
        run_after=LONG_AGO,
        enqueued_at=LONG_AGO,
        exception_class_path="",
        traceback="",
        worker_ids=[],
    )
    return str(task)


def test_the_first_formats_crawls_jobs_and_surveys_survive_the_upgrade(serve, navlab, any_database, tmp_path):
    shared = tmp_path / "shared"
    (shared / "crawls/sample").mkdir(parents=True)
    (shared / "mark").touch()
    shutil.copy(ROOT / "fixtures/formats/1/crawl.sqlite3", shared / "crawls/sample/1.sqlite3")
    spec = CrawlSpec(serve({"/": page("/a"), "/a": page()}).url + "/", delay=0)
    store.create(shared / "crawls/begun/2.sqlite3", spec, signs_in=False)
    navlab.environment["NAVLAB_STORAGE"] = str(shared)
    navlab("migrate", "studies", "0001")
    navlab("migrate", "django_tasks_database")

    sites = [["http://a.invalid/", "Ash", [], "East"]]
    insert(navlab, "studies_survey", name="councils", sites=sites, limits={"delay": 2}, created_at=LONG_AGO)
    insert(navlab, "studies_storagemark", id=1, file="mark")
    insert_old_job(navlab, 1, "turn", "hosts")
    stored = {"file": "crawls/sample/1.sqlite3", "stamp": "2026-12-31T23:51:50.832717+00:00"}
    insert_old_job(navlab, 2, "crawl", "sample", result=stored, beat_at=None)
    insert_old_job(navlab, 3, "pages", "study/7", result={"changes": ["moved"]})
    insert_old_job(navlab, 4, "download", "study/real/zip", result={"file": "reports/study/a.zip", "stamp": "abc"})
    waiting = insert_old_task(navlab, 5, "analysis", "READY")
    # It is not quiet, so only its own task can run it.
    insert_old_job(navlab, 5, "graph", "sample/csv", state="queued", task=waiting, beat_at="2999-01-01 00:00:00")
    insert_old_job(
        navlab,
        6,
        "crawl",
        "begun",
        state="running",
        task=insert_old_task(navlab, 6, "crawls", "RUNNING"),
        arguments={"spec": asdict(spec)},
        result={"file": "crawls/begun/2.sqlite3", "stamp": ""},
    )
    survey = navlab.sql("SELECT name, sites, limits, created_at FROM studies_survey")

    listed = navlab.json("list")["crawls"]
    assert {crawl["name"]: crawl["status"] for crawl in listed} == {"begun": "running", "sample": "complete"}
    assert navlab.sql("SELECT name, sites, limits, created_at FROM crawls_survey") == survey
    assert navlab.sql("SELECT file FROM crawls_storagemark") == [("mark",)]
    assert json.loads(navlab("shell", "--no-imports", "-c", READ_RESULTS)) == [
        {"changes": ["moved"]},
        "abc",
        "reports/study/a.zip",
    ]

    navlab.start("worker", until="ready")
    eventually(lambda: navlab.sql("SELECT * FROM jobs_job WHERE state IN ('queued', 'running')") == [], 180)
    assert navlab.sql("SELECT id, kind, state, attempt FROM jobs_job WHERE id > 4 ORDER BY id") == [
        (5, "graph", "done", 2),
        (6, "crawl", "done", 2),
        (7, "figures", "done", 1),
    ]
    assert navlab.json("structure", "begun")["pages"] == 2


def test_a_simulation_stores_its_events_on_postgresql(navlab, postgres):
    navlab.environment["DATABASE_URL"] = postgres.new_database()
    question = {"id": "bins", "text": "Where are the bins?", "answers": {"a": {"pages": ["Waste > Bins"]}}}
    sites = {"a": {"tree": "Waste\n  Bins\nNews"}}
    navlab.load(json.dumps({"name": "tree", "time_limit": "5m", "sites": sites, "questions": [question]}))
    navlab("simulate", "tree", "--participants", "3")
    events = "studies_event JOIN studies_participant person ON person.id = participant_id"
    stored = navlab.sql(f"SELECT number, reporter FROM {events} WHERE at BETWEEN started_at AND ended_at")
    assert {number for number, reporter in stored if reporter == "simulation"} == {1, 2, 3}
