import shutil
import sqlite3
import stat
import zipfile
from contextlib import closing

import pytest

from analysis.dataset import read_export
from tests.support.commands import Navlab, eventually
from tests.support.needs import ROOT
from tests.support.sites import page
from tests.support.studies import Client, study_source

SAMPLES = sorted((ROOT / "fixtures/formats").glob("[0-9]*"))


@pytest.fixture
def elsewhere(tmp_path):
    (tmp_path / "elsewhere").mkdir()
    with Navlab(tmp_path / "elsewhere/home", tmp_path / "elsewhere") as other:
        yield other


def test_a_backup_from_a_running_lab_is_restored_on_the_other_database(
    serve, navlab, elsewhere, any_database, postgres, tmp_path
):
    site = serve({"/": page("/a"), "/a": page()})
    navlab("crawl", site.url, "--name", "a", "--delay", 0)
    navlab("user", "add", "rita", input="a long password\n")
    navlab.load(study_source({"a": {"home": site.url, "crawl": "a"}}, questions=12))
    person = Client(navlab.json("seat", navlab.serve())).begin(navlab.codes("study")[0])
    person.get(site.url), person.send(answer="right")
    navlab.start("rehearse", "study", "--seats", 10, "--server", navlab.url, "--pace", 1)
    eventually(lambda: navlab.sql("SELECT count(*) FROM studies_event")[0][0] > 30)
    navlab("backup", "-o", "all.zip")
    assert stat.S_IMODE((tmp_path / "all.zip").stat().st_mode) == 0o600

    if "DATABASE_URL" not in navlab.environment:
        elsewhere.environment["DATABASE_URL"] = postgres.new_database()
    assert "11 participants, 1 crawl and 1 account" in elsewhere("restore", tmp_path / "all.zip")
    assert "never overwrites" in elsewhere.refusal("restore", tmp_path / "all.zip")
    ours, theirs = navlab.export("study"), elsewhere.export("study")
    assert all(getattr(ours, name).equals(getattr(theirs, name)) for name in ("participants", "trials", "views"))
    assert theirs.plan == ours.plan and elsewhere.sql("SELECT password FROM auth_user") == navlab.sql(
        "SELECT password FROM auth_user"
    )
    open_trials = """SELECT count(*) FROM studies_trial t JOIN studies_participant p ON p.id = participant_id
        WHERE outcome = 'open' AND t.position = p.position"""
    assert elsewhere.sql(open_trials) == elsewhere.sql(
        "SELECT count(*) FROM studies_participant WHERE status = 'running'"
    )
    Client(elsewhere.json("seat", elsewhere.serve())).begin(elsewhere.codes("study")[0])


@pytest.mark.parametrize("damage", ["cut", "flipped", "other"])
def test_a_damaged_backup_changes_nothing(navlab, tmp_path, home, damage):
    whole = bytearray((SAMPLES[-1] / "backup.zip").read_bytes())
    whole[len(whole) // 2] ^= 1
    (tmp_path / "a.zip").write_bytes({"cut": whole[:-99], "flipped": whole, "other": b"name: study"}[damage])
    assert "damaged" in navlab.refusal("restore", "a.zip") and list(home.iterdir()) == []


def check_sample(program):
    data = program.export("sample")
    assert data.participants[["status", "correct", "payment"]].values.tolist() == [["finished", 1, "5.10"]]
    assert data.trials["answer"].tolist() == ["right", "wrong"] and data.views["how"].tolist() == ["typed", "typed"]
    assert program.json("structure", "sample")["links"] == 2


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_every_released_format_still_opens(navlab, elsewhere, home, sample, tmp_path):
    (home / "crawls/sample").mkdir(parents=True)
    shutil.copy(sample / "navlab.sqlite3", home)
    shutil.copy(sample / "crawl.sqlite3", home / "crawls/sample")
    check_sample(navlab)
    elsewhere("restore", sample / "backup.zip")
    check_sample(elsewhere)
    navlab("study", "check", sample / "study.yaml")
    navlab("report", sample / "export", "-o", "report.html")
    assert read_export(sample / "export").trials.equals(navlab.export("sample").trials)


def test_newer_formats_are_refused_untouched(navlab, elsewhere, home, tmp_path):
    navlab("list")
    navlab.sql("INSERT INTO django_migrations (app, name, applied) VALUES ('studies', '0099_future', '2030-01-01')")
    before = (home / "navlab.sqlite3").read_bytes()
    assert (
        "format 0099, from a newer navlab" in navlab.refusal("list")
        and (home / "navlab.sqlite3").read_bytes() == before
    )
    with zipfile.ZipFile(tmp_path / "new.zip", "w") as archive:
        archive.writestr("manifest.json", '{"format": 99}')
    assert "newer navlab" in elsewhere.refusal("restore", tmp_path / "new.zip")
    export = shutil.copytree(SAMPLES[-1] / "export", tmp_path / "export")
    (export / "study.json").write_text('{"format": 99}')
    assert "newer navlab" in elsewhere.refusal("report", export, "-o", "a.html")


def test_an_sqlite_database_is_copied_before_it_is_migrated(navlab, home):
    navlab.load(study_source())
    navlab("migrate", "sessions", "zero")
    assert navlab.json("list")["studies"][0]["name"] == "study"
    (copy,) = (home / "before-migration").iterdir()
    with closing(sqlite3.connect(copy)) as db:
        assert db.execute("SELECT name FROM studies_study").fetchall() == [("study",)]
        assert db.execute("SELECT * FROM django_migrations WHERE app = 'sessions'").fetchall() == []
