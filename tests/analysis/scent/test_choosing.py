import os
import subprocess
import sys

import pytest

from analysis.scent import choose_model
from crawler.errors import UserError
from tests.support.needs import ROOT
from tests.support.scent import model_folder, use_meaning

pytestmark = pytest.mark.slow
SOFA = "You want an old sofa taken away. Where would you look?"
CREDIT = f"from analysis.scent import choose_model; print(choose_model([{SOFA!r}]).credit)"


def credit(first="pass", **variables):
    """What a new process says of its model. Nothing listens at the hub's address."""
    environment = os.environ | {"NAVLAB_SCENT": "", "HF_ENDPOINT": "http://127.0.0.1:9"} | variables
    command = [sys.executable, "-c", f"{first}; {CREDIT}"]
    return subprocess.check_output(command, env=environment, text=True, cwd=ROOT).strip()


def test_meaning_sees_what_words_cannot(monkeypatch):
    links = ["Parking permits", "Furniture collection", "→", "School holidays"]
    assert not choose_model([SOFA]).echo(SOFA, links).any()
    echoes = use_meaning(monkeypatch).echo(SOFA, links)
    assert echoes.argmax() == 1 and echoes[2] == 0


def test_a_texts_vector_does_not_depend_on_its_company(monkeypatch):
    encoder = use_meaning(monkeypatch)._encoder
    among_others = encoder.embed(["Tax", SOFA * 50, "Bins", "Roads"])
    assert among_others[2] == pytest.approx(encoder.embed(["Bins"])[0], abs=1e-5)


@pytest.mark.parametrize(
    "text",
    [
        "Sie möchten ein altes Sofa abholen lassen. Wo würden Sie suchen?",
        "Vous voulez faire enlever un vieux canapé. Où chercheriez-vous ?",
        "आप पुराना सोफ़ा हटवाना चाहते हैं। कहाँ देखेंगे?",
        "Θέλετε να πετάξετε έναν παλιό καναπέ.",
        "古いソファを処分したい",
    ],
)
def test_another_language_gets_shared_words(monkeypatch, text):
    use_meaning(monkeypatch)
    assert choose_model([text]).credit.endswith("shared words. The model of meaning knows only English.")
    assert choose_model([SOFA]).name == "all-MiniLM-L6-v2"
    assert choose_model([SOFA], "de").name == "shared words"


def test_once_fetched_it_works_offline_and_leaves_no_identifier_for_telemetry(tmp_path):
    cache = model_folder().partition("/models--")[0]
    said = credit(HF_HUB_CACHE=cache, HOME=str(tmp_path), XDG_CACHE_HOME=str(tmp_path))
    assert said == "The model of scent is all-MiniLM-L6-v2."
    assert not list(tmp_path.rglob("Microsoft"))


def test_without_the_extra_or_its_weights_words_remain(tmp_path):
    assert "shared words. A model of meaning" in credit("import sys; sys.modules['onnxruntime'] = None")
    model_folder()
    assert "could not be fetched" in credit(HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1")


def test_a_folder_with_no_model_is_refused(monkeypatch, tmp_path):
    model_folder()
    monkeypatch.setenv("NAVLAB_SCENT", str(tmp_path))
    with pytest.raises(UserError, match="must hold the files tokenizer.json and onnx/model.onnx"):
        choose_model([SOFA])
