import random
from collections import Counter
from itertools import count

import pytest

from analysis.results.participants import flow
from studysite.exports.tables import dataset
from studysite.studies import arrivals, places, progress
from studysite.studies.arrivals import Caller, Display
from studysite.studies.funnel import funnel
from studysite.studies.links import LinkWish, make_link
from studysite.studies.models import Participant

pytestmark = pytest.mark.slow
SITES = {name: f"http://{name}.invalid/" for name in "abc"}


def admit(room, link, browser):
    """Return the participant whom this browser becomes, or None if there is no place."""
    caller = Caller(link, f"browser {browser}")
    arrivals.arrive(caller, Display("phone"), True, room.now)
    arrivals.admit(caller, caller.seat(), "", room.now)
    code = caller.arrival().code
    return code and Participant.objects.get(code=code)


def finish(room, person):
    progress.ready(progress.attend(room.fresh(person), room.now), room.now)
    room.answer(person, after=1)


def test_the_flow_of_a_study_in_the_lab_and_by_a_link_counts_each_person_once(lab):
    room = lab(sites=SITES, questions=1)
    admit(room, make_link(room.study, LinkWish("open", 6)), 1)
    assert "Codes issued" not in dict(flow(dataset(room.study, "real")).values)
    room.start()
    room.start()
    people = dict(flow(dataset(room.study, "real")).values)
    assert [people[stage] for stage in ("Codes issued", "Arrived by a link", "Consented and assigned")] == [2, 1, 3]


@pytest.mark.parametrize(("seed", "wanted"), [(1, 24), (2, 25), (3, 29)])
def test_cells_end_within_one_when_three_in_ten_drop_out(lab, seed, wanted):
    rng = random.Random(seed)
    room = lab(sites=SITES, treatments=("site", "links"), questions=1)
    link = make_link(room.study, LinkWish("open", wanted))
    browsers = count()
    finished = []
    dropped = []
    while len(finished) < wanted:
        # People come in bursts, so some are assigned while a drop-out still holds a place.
        burst = [admit(room, link, next(browsers)) for _ in range(rng.randint(1, 12))]
        for person in filter(None, burst):
            # The cells lose 10%, 30% and 50%.
            if rng.random() < {"a": 0.1, "b": 0.3, "c": 0.5}[person.block.site]:
                dropped.append(person)
            else:
                finish(room, person)
                finished.append(person)
        room.wait(rng.uniform(60, 600))
    sizes = Counter(person.block.cell for person in finished)
    assert len(dropped) > wanted / 5 and len(finished) == wanted
    assert len(sizes) == 6 and max(sizes.values()) - min(sizes.values()) <= 1

    finish(room, dropped[0])
    assert places.holders(link, room.now.at).filter(status="finished").count() == wanted + 1
    steps = {step.name: step for step in funnel(link, room.now.at)}
    assert steps["Arrived"].people == next(browsers) and steps["Completed"].people == wanted + 1
    assert steps["Consented"].stopped == {"Dropped out": len(dropped) - 1}
