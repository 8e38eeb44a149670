import pytest
from django.urls import reverse

from tests.support.console import texts

pytestmark = pytest.mark.slow

PAGE = "/console/studies/study/sample-size"


def test_the_sample_size_page_gives_people_and_cost(lab, client):
    lab(treatments=("web", "site"))
    shown = client.get("/console/studies/study/sample-size?effect=0.5").text
    assert "<b>128</b> people" in shown and "640.00 – 665.60" in shown and "<svg" in shown


def test_both_designs_stand_side_by_side_with_their_cost(lab, client):
    lab(treatments=("web", "site"))
    rows = texts(client.get(f"{PAGE}?effect=0.5"), "#sizes tr")
    assert "People in all 128 34" in rows
    assert "Cost in payments 640.00 to 665.60 GBP 170.00 to 176.80 GBP" in rows


def test_a_mixed_design_states_its_allowance_for_order(lab, client):
    lab(sites={"a": "http://a.invalid/", "b": "http://b.invalid/"}, treatments=("web", "site"), within=["site"])
    assert "Order effects allowed for, in standard deviations – 0.50" in texts(client.get(PAGE), "#sizes tr")
    assert "People in each cell 91 91" in texts(client.get(f"{PAGE}?order_effects=0"), "#sizes tr")


def test_a_benchmark_is_sized_by_the_width_of_its_interval(lab, client):
    lab()
    assert "People in all 93" in texts(client.get(f"{PAGE}?width=0.2"), "#sizes tr")


@pytest.mark.parametrize("query", ["effect=0", "correlation=1", "difference=3", "per_cell=1", "pilot=none/real"])
def test_what_makes_no_sense_gives_no_size(lab, client, query):
    lab(treatments=("web", "site"))
    response = client.get(f"{PAGE}?{query}")
    assert texts(response, ".fault, .errorlist, [role=alert]")
    assert not texts(response, "#sizes")


def test_a_double_click_writes_one_plan(lab, client):
    study = lab(treatments=("web", "site")).study
    for _ in range(2):
        client.post(reverse("console:write-plan", args=["study"]), {"effect": "0.8", "width": ""})
    (written,) = study.registrations.all()
    for suffix in ("html", "md"):
        assert "until 52 participants" in client.get(reverse("console:plan", args=["study", written.pk, suffix])).text


def test_another_studys_pilot_leaves_the_times_in_this_studys_zone(lab, client):
    study = lab(treatments=("web", "site"), time_zone="UTC").study
    client.post(reverse("console:write-plan", args=["study"]), {"effect": "0.8"})
    lab(name="other", time_zone="Asia/Tokyo").enrol()
    written_at = study.registrations.get().created_at
    response = client.get(f"{PAGE}?pilot=other/real")
    assert "The real participants of other" in response.text
    assert f"{written_at:%Y-%m-%d %H:%M}" in response.text
