import time

import pytest

from studysite.jobs.models import Job
from studysite.studies.clock import moment
from studysite.studies.models import Server
from tests.support.console import run_queued_jobs


def test_a_simulation_in_the_background_gives_way_to_real_participants(lab, client):
    room = lab()
    room.now = moment()
    room.start()
    # No server beats here, and the job may take a while to begin.
    Server.objects.update_or_create(pk=1, defaults={"proxy_port": 1, "beat": time.time() + 3600})
    client.post("/console/studies/study/simulate", {"participants": 5})
    run_queued_jobs()
    assert "Real participants are at work" in client.get("/console/studies/study/").text


@pytest.mark.parametrize("typed", ["", "-1", "1.5", "1e3", "1234567890"])
def test_a_simulation_needs_a_whole_number(lab, client, typed):
    lab()
    answer = client.post("/console/studies/study/simulate", {"participants": typed}, follow=True)
    assert "must be a whole number" in answer.text
    assert not Job.objects.exists()
