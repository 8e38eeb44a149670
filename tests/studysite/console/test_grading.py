from tests.support.forms import submit


def test_a_key_is_corrected_after_a_preview(lab, client):
    room = lab()
    person = room.start()
    room.answer(person, "wrong")
    base = "/console/studies/study/design/"
    assert "The design is frozen" in submit(client, f"{base}questions/0", text="Another?").text
    submit(client, f"{base}questions/0", **{"answers-a-correct": "wrong"})
    assert "P001" in client.get(f"{base}regrade").text and room.trials(person)[0][0] == "wrong"
    assert "regraded 1 answer" in submit(client, f"{base}regrade").text and room.trials(person)[0][0] == "correct"


def test_wrong_answers_are_offered_only_where_answers_are_typed(lab, client):
    typed = [{"id": "fee", "text": "What is the fee?", "answers": {"a": {"correct": "40"}}}]
    lab(name="choices").start()
    lab(name="typed", questions=typed).start()
    assert "Wrong answers" not in client.get("/console/studies/choices/").text
    assert "Wrong answers" in client.get("/console/studies/typed/").text
