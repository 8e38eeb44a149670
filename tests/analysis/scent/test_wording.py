import pytest

from analysis.scent import given_away, why_rival_won
from analysis.scent.words import SharedWords
from tests.support.scent import use_meaning


@pytest.mark.parametrize(
    ("question", "right", "words"),
    [
        ("Where would you renew your Parking Permit?", "Parking permits", ["Parking", "Permit"]),
        ("You have a boxing match to watch.", "Boxing", ["boxing"]),
        ("Wo würden Sie Sperrmüll anmelden?", "Sperrmüll", ["Sperrmüll"]),
        ("You want an old sofa taken away.", "Bulky items", []),
        ("Where would you go?", "Where to", []),
        ("Your car is old.", "Homes for old people and their families", []),
        ("Find the council.", "Council meetings", []),
        ("पानी का बिल कहाँ भरें?", "पानी बिल", ["पानी", "बिल"]),
        ("पानी का बिल कहाँ भरें?", "पुनः बाल", []),
        ("Wohin mit Sperrmu\u0308ll?", "Sperrmüll", ["Sperrmu\u0308ll"]),
        ("Bir iletişim yolu bulun.", "İletişim", ["iletişim"]),
        ("古いソファーを捨てたい。", "ソファーの回収", []),
        ("古いソファーを捨てたい。", "ソファー", ["ソファー"]),
        ("你想申请停车许可证。", "停车", ["停", "车"]),
        ("How can you donate by card?", "❤\ufe0f Donate now", ["donate"]),
    ],
)
def test_a_question_gives_away_a_link_whose_words_it_repeats(question, right, words):
    assert given_away(question, right, ["Council tax", "Schools"]) == words


@pytest.mark.parametrize(
    ("right", "rival", "said"),
    [
        ("Sofas", "Parking", "may be where the links stand"),
        ("Bulky items", "Parking", "may have guessed"),
        ("Sofa collection", "Sofa repairs", "about equally near"),
        ("Sofas, beds, tables, fridges and cookers", "Sofas", "“Sofas” is nearer"),
    ],
)
def test_the_explanation_claims_only_what_the_texts_show(right, rival, said):
    assert said in why_rival_won(SharedWords(), "An old sofa", right, rival)


@pytest.mark.slow
def test_meaning_explains_a_rival_that_shares_no_word(monkeypatch):
    said = why_rival_won(
        use_meaning(monkeypatch), "You want an old sofa taken away.", "Chargeable services", "Furniture"
    )
    assert said == "“Furniture” is nearer to the question than “Chargeable services” (by all-MiniLM-L6-v2)."
