"""A compiled query must give what Django's own gives."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from studysite.runtime.compiled import compiled, first
from studysite.studies.models import Participant


def people(stratum, numbers):
    chosen = Participant.objects.filter(number__in=numbers, cohort="real", stratum=stratum)
    return chosen.select_related("version", "code__session").order_by("-number")


def told(person):
    return (person.label, person.consented_at, person.holds, person.paid, person.code.session.name, person.design)


def test_each_call_gives_the_rows_of_its_own_arguments(lab):
    room = lab()
    for stratum in ["it's", "100%s", "it's", "it's"]:
        room.enrol(stratum=stratum)
    quick = compiled(people)
    calls = [("it's", [1, 2]), ("100%s", [1, 2]), ("it's", [4, 1, 3]), ("it's", [3, 3]), ("", [1]), ("it's", [])]
    found = [quick(*arguments) for arguments in calls]
    assert [[person.number for person in rows] for rows in found] == [[1], [2], [4, 3, 1], [3], [], []]
    with CaptureQueriesContext(connection) as queries:
        described = [list(map(told, rows)) for rows in found]
    assert not queries
    assert described == [list(map(told, people(*arguments))) for arguments in calls]


def test_a_query_is_built_once_and_read_afresh(lab):
    person = lab().enrol()
    built = []

    @compiled
    def stages(key):
        built.append(key)
        return Participant.objects.filter(pk=key).values_list("stage", flat=True)

    assert first(stages(person.pk)) == "instructions"
    Participant.objects.update(stage="done")
    assert first(stages(person.pk)) == "done"
    assert first(stages(person.pk + 1)) is None
    assert len(built) == 1


def test_a_keyword_is_refused(db):
    with pytest.raises(TypeError):
        compiled(people)("", numbers=[1])


@pytest.mark.slow
def test_each_thread_asks_its_own_connection(lab, transactional_db):
    person = lab().enrol()
    quick = compiled(people)
    assert quick("", [1]) == [person]
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(quick, "", [1]).result() == [person]
        thread.submit(lambda: connection.close()).result()
