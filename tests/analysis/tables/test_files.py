import pytest

from analysis.tables import decode
from crawler.errors import UserError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["", "g,y\n£,1\n", "Fee?,£20|£40\n", "a;b\n5 €;Müller\n", "20°C,½\n", "São Paulo,It’s\n", "g\nÖst\nVäst\n"]
)
def test_western_text_is_decoded(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"), [("서울특별시,1\n부산광역시,2\n", "cp949"), ("東京都,1\n大阪府,2\n", "cp932")]
)
def test_other_scripts_are_decoded(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_letter_at_the_end_of_a_long_file_is_decoded():
    text = "a,1\n" * 100_000 + "Zürich,2\n"
    assert decode(text.encode("cp1252")) == decode(text.encode()) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Сколько стоит разрешение на парковку?,Москва", "cp1251"),
        ("Πόσο κοστίζει η άδεια στάθμευσης;,Αθήνα", "cp1253"),
        ("Kolik stojí parkovací oprávnění?,Plzeň\nKdy se vyváží tříděný odpad?,ve středu", "cp1250"),
        ("Ile kosztuje pozwolenie na budowę?,Łódź\nGdzie złożyć wniosek?,w urzędzie", "cp1250"),
        ("Çöpler hangi gün toplanır?,Çarşamba\nBaşvuru nasıl yapılır?,Muğla", "cp1254"),
        ("כמה עולה היתר חניה?,ירושלים", "cp1255"),
        ("停车许可证多少钱？,北京市", "gbk"),
    ],
)
def test_another_code_page_is_refused_and_not_misread(text, encoding):
    with pytest.raises(UserError, match='questions.csv seems to be in the code page .*"CSV UTF-8"'):
        decode(f"text,correct\n{text}\n".encode(encoding), "questions.csv")


@pytest.mark.parametrize("cell", ["£40", "café", "naïve", "è", "Müll", "más", "Martedì", "Øst", "20°C"])
@pytest.mark.parametrize("rows", [1, 40])
def test_western_text_that_resembles_another_code_page_is_decoded(cell, rows):
    text = f"{cell},1\n" * rows
    assert decode(text.encode("cp1252")) == text
