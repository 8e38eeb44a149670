from studysite.jobs import checks, queue
from studysite.jobs.kinds import Preflight
from studysite.jobs.leases import Lease
from studysite.jobs.results import Output
from studysite.preflight.findings import Finding
from tests.support.console import text_of
from tests.support.forms import submit


def test_a_preflight_of_an_earlier_design_is_not_shown_as_passed(lab, client):
    study = lab().study
    found = [{"level": "ok", "subject": "a", "message": "It loads."}]
    job = queue.submit(Preflight("study"))
    Lease.claim(job.pk).finish(Output({"version": study.version_id, "findings": found}))
    assert "No fault was found" in client.get("/console/studies/study/preflight").text
    submit(client, "/console/studies/study/design/questions/0", **{"answers-a-pages": "/moved"})
    shown = client.get("/console/studies/study/preflight").text
    assert "The design has changed" in shown and "No fault was found" not in shown


def test_a_preflight_for_the_lab_shows_its_progress_and_says_what_it_left_out(lab, client, monkeypatch):
    lab()
    address = "/console/studies/study/preflight"
    meanwhile = []

    def check_sites(study):
        yield Finding("ok", "a", "It loads.")
        meanwhile.append(text_of(client.get(address)))

    monkeypatch.setattr("studysite.preflight.whole.preflight", check_sites)
    client.post(address, {"lab_only": ""})
    lease = Lease.claim(queue.find_job(Preflight("study")).pk)
    output = checks.preflight(lease, Preflight("study"))
    lease.finish(output)
    assert "Checking the sites… 1 check is done." in meanwhile[0]
    assert [finding["message"] for finding in output.content["findings"]] == ["It loads."]
    assert "This run was for the lab only" in text_of(client.get(address))
