import os

from crawler import environment


def test_a_setting_is_read_on_each_call_and_is_unset_when_empty(monkeypatch):
    monkeypatch.setenv("NAVLAB_SITE_TIMEOUT", "2.5")
    assert environment.site_timeout() == 2.5
    monkeypatch.setenv("NAVLAB_SITE_TIMEOUT", "")
    assert environment.site_timeout() == 30


def test_a_variable_that_was_unset_is_unset_again(monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    with environment.no_trusted_roots():
        assert os.environ["SSL_CERT_FILE"] == os.devnull
    assert "SSL_CERT_FILE" not in os.environ


def test_a_childs_private_hosts_leave_this_process_as_it_is(monkeypatch):
    monkeypatch.setenv("NAVLAB_PRIVATE_HOSTS", "a.invalid:1, ,")
    assert environment.with_private_hosts(["b.invalid:2"])["NAVLAB_PRIVATE_HOSTS"] == "a.invalid:1,b.invalid:2"
    assert environment.private_hosts() == ["a.invalid:1"]
