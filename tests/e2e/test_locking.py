"""On PostgreSQL an answer may wait for a participant's row, which has changed by the time that it is free."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg2

from tests.support.commands import eventually
from tests.support.studies import Client, study_source

# As a regrade does.
CORRECT_THE_KEY = """
WITH corrected AS (
    INSERT INTO studies_version (study_id, number, source, created_at)
    SELECT study_id, 2, replace(source, '"correct": "right"', '"correct": "wrong"'), now() FROM studies_version
    RETURNING id
)
UPDATE studies_participant SET version_id = (SELECT id FROM corrected)
"""


def test_an_answer_that_waits_for_a_regrade_is_graded_by_the_new_key(navlab, postgres):
    navlab.environment["DATABASE_URL"] = postgres.new_database()
    navlab.load(study_source())
    navlab.serve()
    person = Client(navlab.json("seat", navlab.url)).begin(navlab.codes("study")[0])
    with closing(psycopg2.connect(navlab.environment["DATABASE_URL"])) as regrade, ThreadPoolExecutor(1) as thread:
        # Having just been seen, they are not marked as seen first, which would wait before they were read.
        navlab.sql("UPDATE studies_participant SET seen_at = now() + interval '1 hour'")
        regrade.cursor().execute(CORRECT_THE_KEY)
        sending = thread.submit(person.send, answer="wrong")
        try:
            eventually(lambda: navlab.sql("SELECT 1 FROM pg_locks WHERE NOT granted"))
        finally:
            regrade.commit()
        assert "Question 2 of" in sending.result()
    assert navlab.sql("SELECT outcome FROM studies_trial WHERE position = 1") == [("correct",)]
