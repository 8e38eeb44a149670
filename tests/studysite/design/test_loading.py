import pytest

from studysite.design.editing import Editor
from studysite.design.loading import DesignError, Document, check_new, doubts_in, parse, read_source
from tests.support.needs import ROOT

FAULTS = ROOT / "fixtures/faults"
DOUBTFUL = (FAULTS / "study-commas-and-hash.yaml").read_text(encoding="utf-8")


def test_doubtful_spellings_are_refused_by_line_with_both_meanings():
    with pytest.raises(DesignError) as raised:
        read_source(FAULTS / "study-commas-and-hash.yaml")
    assert [problem.line for problem in raised.value.problems] == [9, 11, 14, 14, 14, 16]
    assert 'write "How many homes are in ward #3?"' in str(raised.value)
    assert 'write "1,200", with the quotes. If they are 2, write 1, 200' in str(raised.value)


@pytest.mark.parametrize(
    "line",
    [
        *("correct: [2,5]", "correct: [about 1,200.50 homes]", "a: {correct: 1,200}", "choices: [1.250,50 €]"),
        *("hide: form #search", "hide: #search", "correct:\n- #1", "text: What is the # of homes?"),
        *("text: !Important Read this", "text: &Co is which firm?", "words:\n  ward: Ward #3"),
        *("text: In ward # 3, how many homes are there?", "text: Can you find the phone # of the library?"),
        *("text: Find the fee for ward # 3", "text: Find the phone #", "correct: [3,1416]"),
        *("correct: [January 5, 2027]", "correct: [Monday, January 5, 2027]", "pages: [/map?ll=51.5,0.12]"),
        "pages: [/wiki/Paris,_Texas]",
    ],
)
def test_other_doubtful_spellings(line):
    assert len(doubts_in(line)) == 1


@pytest.mark.parametrize(
    "line",
    [
        *("correct: [1, 200]", 'correct: ["1,200"]', "correct: 1,200", "choices: [1,2,3]", "choices: [2019,2020]"),
        *("choices: [£20,£40]", "choices: [a,b]", "text: Why? # asked in 2026?", "text: Ward  #3", "text: C#"),
        *('text: "Ward #3" #old', "time_limit: 10m #minutes", "choices: #three\n- a", "correct: 40 # 2026's fee"),
        *("text: |\n  Ward #3", "text: &a Why?\ntitle: *a", "correct: !!str 007"),
        *("text: How many? #checked by Ann", "text: Find the fee # checked", "pages: [/a1,/b]"),
        *('correct: ["January 5", "2027"]', "choices: [May 5, May 6]", "a: {pages: /a,correct: b}"),
        "correct: [car, van]",
    ],
)
def test_plain_spellings_pass(line):
    assert doubts_in(line) == []


def test_a_stored_study_keeps_its_meaning_and_can_be_edited():
    assert parse(DOUBTFUL).tasks["a"]["homes"].correct == ("1", "200")
    check_new(DOUBTFUL.replace("10m", "20m"), stored=DOUBTFUL)
    with pytest.raises(DesignError, match="1,300"):
        check_new(DOUBTFUL.replace("1,200", "1,300"), stored=DOUBTFUL)
    rewritten = Editor(DOUBTFUL).source
    assert doubts_in(rewritten) == [] and Document(rewritten).data == Document(DOUBTFUL).data


@pytest.mark.parametrize(("name", "message"), [("overflowing", "count is too large"), ("slow", "can be too slow")])
def test_an_unsafe_rule_is_refused(name, message):
    with pytest.raises(DesignError, match=f"line 4: .*{message}"):
        read_source(FAULTS / f"study-{name}-rule.yaml")


def test_a_stored_slow_rule_still_opens():
    assert parse((FAULTS / "study-slow-rule.yaml").read_text()).sites["a"].search.urls


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "item", "message"),
    [
        ("", "- 1\n", "expected the keys"),
        ("questions: [", "1, ", "over 1,000 entries"),
        ("a: {b: [", "1, ", "over 10,000 entries"),
    ],
)
def test_a_long_list_is_refused_before_its_end_is_read(start, item, message):
    with pytest.raises(DesignError, match=message):
        check_new(start + item * 200_000 + "}")


def test_words_may_not_expand_without_bound():
    editor = Editor(DOUBTFUL)
    editor.put(("sites", "a", "words"), {"w": "x" * 100_000})
    editor.put(("questions", 0, "text"), "{w}" * 30_000)
    with pytest.raises(DesignError, match="words of the site a add more than"):
        parse(editor.source)


def test_folded_text_is_read_as_written():
    assert Document("text: >\n  What is\n  the fee?\n").data == {"text": "What is the fee?\n"}


def test_too_many_values_are_refused_before_they_are_read():
    lists = "a:\n" + "".join(f" k{number}: [{'a,' * 5000}]\n" for number in range(100))
    with pytest.raises(DesignError, match="line 1: a study file may hold at most 200,000 values"):
        check_new(lists)
