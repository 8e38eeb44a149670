import subprocess
import sys

import pytest

from studysite.cli import COMMANDS
from tests.support.needs import ROOT
from tests.support.studies import Client, study_source


def test_help_lists_the_products_commands_from_a_checkout_too(navlab):
    listed = subprocess.check_output([sys.executable, ROOT / "manage.py", "--help"], text=True)
    assert listed == navlab("--help") and all(name in listed for name in COMMANDS) and "migrate" not in listed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["crawl", "ftp://a.invalid/", "--name", "a"], "not a web address"),
        (["crawl", "a.invalid", "--name", "../a"], "cannot name a crawl"),
        (["crawl", "a.invalid", "--name", "a", "--exclude", "("], "not a regular expression"),
        (["graph", "none", "-o", "a.csv"], "no crawl named none"),
        (["study", "load", "none.yaml"], "No such file"),
        (["report", "none", "-o", "a.html"], "no study named none"),
        (["power", "--sites", 1, "--treatments", 1, "--effect", 1], "two or more cells"),
        (["recommend", "evaluate", "--favorites", "a.csv", "--homophily", "b.csv"], "needs --contacts"),
        (["user", "add", "rita"], "No password"),
        (["frobnicate"], "invalid choice"),
    ],
)
def test_a_mistake_gets_one_clear_message(navlab, arguments, message):
    (line,) = navlab.refusal(*arguments).splitlines()
    assert message in line


def test_a_study_with_a_mistake_is_not_half_loaded(navlab, tmp_path):
    (tmp_path / "a.yaml").write_text(study_source(time_limit="soon"))
    assert "a.yaml, line 3: time_limit: expected a time" in navlab.refusal("study", "load", "a.yaml")
    assert navlab.json("list")["studies"] == []


def test_cohorts_accounts_and_deleting(navlab):
    navlab.load(study_source())
    navlab("user", "add", "rita", input="a long password\n")
    assert "too short" in navlab.refusal("user", "password", "rita", input="short\n")
    url = navlab.serve()
    Client(navlab.json("seat", url)).begin(navlab.codes("study", 1, "--pilot")[0])
    assert "its pilot cohort" in navlab.attempt("export", "study", "-o", "pilot").stderr
    Client(navlab.json("seat", url)).begin(navlab.codes("study")[0])
    assert navlab.export("study").participants["participant"].tolist() == ["P001"]
    assert "1 real participant" in navlab.refusal("delete", "study", "study")
    navlab("delete", "study", "study", "--confirm", "study")
    assert navlab.sql("SELECT count(*) FROM studies_trial") == [(0,)]
