import pytest

from analysis.observations.reading import read_observations
from crawler.errors import UserError
from tests.support.needs import ROOT

PEOPLE = "P1,A,10\nP2,A,12\nP3,A,17\nP4,B,11\nP5,B,13\nP6,B,21\n"
CLEAN = [[10, "A"], [12, "A"], [17, "A"], [11, "B"], [13, "B"], [21, "B"]]


@pytest.fixture
def read(tmp_path):
    def read(text, factors=("g",)):
        (tmp_path / "a.csv").write_text(text, encoding="utf-8")
        return read_observations(tmp_path / "a.csv", "y", factors)

    return read


@pytest.mark.parametrize(
    ("name", "outcome", "factor", "values", "note"),
    [
        ("qualtrics", "Duration (in seconds)", "Q1", [38, 52, 20, 31], "2 rows of column labels (lines 2 and 3)"),
        ("qualtrics", "Duration (in seconds)", "Which site did you use?", [38, 52, 20, 31], "1 row of column labels"),
        ("spss", "rate", "group", [0.5, 0.7, 1.1, 1.5], "3 rows with a missing value, such as #NULL! (lines 4, 7"),
        ("total-rows", "seconds", "group", [10, 12, 14, 11, 13, 16], "2 rows of totals or other summaries (lines 5"),
    ],
)
def test_what_is_no_participant_is_left_out_aloud(name, outcome, factor, values, note):
    table, _, notes = read_observations(ROOT / f"fixtures/faults/table-{name}.csv", outcome, [factor])
    assert table[outcome].tolist() == values
    assert len(notes) == 1 and note in notes[0]


@pytest.mark.parametrize(
    "mark",
    [
        *("CONSENT_REVOKED", "DATA_EXPIRED", "#NULL!", ".", ".a", "<NA>", "NULL", "N/A", "#DIV/0!", "#WERT!", "#NAME?"),
        *("Err:502", "UNK", "[not completed]", "[NA] nicht beantwortet", "(blank)"),
    ],
)
def test_a_tools_marker_is_neither_a_group_nor_a_value(read, mark):
    table, left_out, notes = read(f"participant,g,y\n{PEOPLE}P7,{mark},3\nP8,{mark},4\nP9,A,{mark}\n")
    assert table.values.tolist() == CLEAN
    assert left_out == 3 and mark in notes[0]


@pytest.mark.parametrize(
    "text",
    [
        f"Respondent ID,g,y\n,Response,Open-Ended Response\n{PEOPLE}",
        f"CASE,g,y\nInterview-Nummer (fortlaufend),Gruppe,Dauer: [01]\n{PEOPLE}",
        f"CASE,g,y,QUESTNNR\n{PEOPLE}P7,-1,5\nP8,A,-9\n",
        f"record_id,g,y\n{PEOPLE}P7,NI,5\nP8,Masked (MSK),5\n",
        f"ResponseId,g,y,Status\n{PEOPLE}P7,A,5,Survey Preview\n",
        f"who,g,y\n{PEOPLE}Mean,A,13\nSD,A,3.61\nMax,B,21\nN,B,3\nGrand total,B,84\n",
        f"who,g,y\n{PEOPLE},A Total,39\n,B Average,15\n,Grand Total,84\n",
        f"who,g,y\n{PEOPLE},Average,14\n",
        f"who,g,y\n{PEOPLE}Subtotal A,A,1000\nGesamt:,B,45\n",
        f"participant,g,y\n{PEOPLE},A,39\n,B,45\n",
    ],
)
def test_other_exports_and_summaries(read, text):
    table, left_out, notes = read(text)
    assert table.values.tolist() == CLEAN
    assert left_out == text.count("\n") - 7 and notes[0].startswith("Left out")


@pytest.mark.parametrize(
    "rows",
    [
        "P7,Average,14\nP8,Average,14\n",
        "P7,Total,3\nP8,Total,4\n",
        "Max,A,9\nSD,B,8\nTotal Fitness,B,7\n",
        "P7,None,3\nP8,-,4\nP9,NAV,5\nP10,NI,6\nP11,-1,7\n",
        "P7,A,-99\nP8,A,-35\n",
        "P7,A,-9\n",
        ",A,5\n",
    ],
)
def test_real_people_groups_and_values_stay(read, rows):
    table, left_out, _ = read(f"participant,g,y\n{PEOPLE}{rows}")
    assert (len(table), left_out) == (6 + rows.count("\n"), 0)


def test_words_in_the_first_participants_row_are_a_mistake(read):
    with pytest.raises(UserError, match="line 2: expected a number, found fast"):
        read(f"participant,g,y\nP0,A,fast\n{PEOPLE}")


@pytest.mark.parametrize(
    "column",
    [
        *("participant", "Subject ID", "PROLIFIC_PID", "id", "Participant Private ID", "Participant Public ID"),
        *("run_id", "sub", "sid", "Session ID", "Student", "Email", "P#", "PPN", "uuid", "Versuchspersonennummer"),
    ],
)
def test_several_rows_for_a_participant_in_a_cell_are_refused(read, column):
    with pytest.raises(
        UserError, match=f"several rows for one participant in one cell: {column} P1 is on lines 2 and 8"
    ):
        read(f"{column},g,y\n{PEOPLE}P1,a,5\n")


def test_numbering_that_restarts_in_each_group_is_pointed_out(read):
    table, _, notes = read("participant,g,y\n1,A,1\n2,A,2\n1,B,3\n2,B,4\n")
    assert len(table) == 4 and "More than one cell has the participant 1 and 2" in notes[0]


def slashed(text):
    return text.replace(" / ", "\n") + "\n"


@pytest.mark.parametrize(
    "text",
    [
        "participant,g,y / P1,A,10 / P2,A,12 / ,Total,22 / P3,B,11 / P4,B,13 / ,Total,24 / ,Grand Total,46",
        "g,y / A,10 / A,12 / Total,22 / B,11 / B,13 / Total,24",
        "g,y / A,10 / A,12 / Mean,11 / B,11 / B,13 / Mean,12",
        "g,y / A,10 / A,12 / Average,11 / SD,1.4 / B,11 / B,13 / Average,12 / SD,1.4",
        "g,y / A,10 / A,12 / B,11 / B,13 / Mean,11 / Mean,12",
        "row,label,g,y / 1,x,A,10 / 2,y,A,12 / ,Total,A,22 / 3,z,B,11 / 4,w,B,13 / ,Total,B,24",
        "g,y,note / A,10, / A,12, / A,11,mean / B,11, / B,13, / B,12,mean",
        "participant,g,y / P1,A,10 / P2,A,12 / Mean,A,11 / SE,A,1 / Variance,A,2 / SD,A,1 / P3,B,11 / P4,B,13",
        "sex,g,y / M,A,10 / F,A,12 / M,B,11 / F,B,13 / ,Total,46",
        "ResponseId,g,y / R1,A,10 / R2,A,12 / R3,A,-99 / R4,B,11 / R5,B,13 / R6,-77,5",
    ],
)
def test_only_the_people_are_left(read, text):
    assert read(slashed(text)).table.values.tolist() == [[10, "A"], [12, "A"], [11, "B"], [13, "B"]]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("g,y / A,3 / A,5 / A,-9 / B,2 / B,7 / B,1", "Kept -9 in y (line 4)"),
        ("g,y / A,130 / A,55 / A,-77 / B,212 / B,70 / B,-96", "looks like a code"),
        ("sex,g,y / M,A,10 / F,A,12 / F,A,8 / M,B,20 / F,B,18 / F,B,22", ""),
        ("skill,g,y / good,A,10 / average,A,12 / poor,A,14 / good,B,3", ""),
        ("participant,g,y / 1,Total,10 / 2,Partial,12 / 3,Partial,13", ""),
        ("participant,tester,g,y / 1,Ann,A,10 / 2,Ann,A,12 / 3,Ann,B,8", ""),
        ("id,subject,g,y / 1,Maths,A,10 / 2,Maths,A,12 / 3,Art,A,8 / 4,Art,B,20 / 5,Maths,B,18", ""),
        ("user,g,y / novice,A,10 / novice,A,12 / expert,A,8 / novice,B,20 / expert,B,18", ""),
        ("name,g,y / Anna,A,10 / Anna,A,12 / Bob,A,8 / Cy,B,20 / Di,B,18", "More than one row has the name Anna"),
    ],
)
def test_no_real_row_is_lost_or_refused(read, text, note):
    table, left_out, notes = read(slashed(text))
    assert (len(table), left_out) == (text.count(" / "), 0)
    assert note in notes[0] if note else notes == []


def test_a_level_named_total_stays_where_the_arithmetic_differs(read):
    text = "g,h,y / Total,s,10 / Total,l,12 / Part,s,11 / Part,s,12 / Part,l,13 / Part,l,15"
    table, _, notes = read(slashed(text), factors=("g", "h"))
    assert len(table) == 6 and "Kept lines 2 and 3" in notes[0]


@pytest.mark.parametrize(("code", "repeats"), [("-99", 1), ("-9", 5)])
def test_a_code_beside_a_bounded_scale_is_left_out(read, code, repeats):
    table, left_out, _ = read("g,y\n" + "A,1\nA,5\nB,2\nB,4\n" * repeats + f"B,{code}\n")
    assert (table["y"].min(), left_out) == (1, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("participant,g,y / P1,a,timeout / P2,A,12 / P3,B,8", "line 2: expected a number"),
        ("g,y / C,timeout / A,12 / B,8", "line 2: expected a number"),
        ("g,y / A,10 / A,12 / B,11 / B,13 / Total,50", "line 6: .* delete the row"),
        ("participant,g,y / P1,A,10 / p1,A,12 / P2,B,8", "P1 is on lines 2 and 3"),
        ("participant,g,y / P1,A,10 / ,A,12 / P2,B,8 / ,B,9", "P1 is on lines 2 and 3. An empty cell"),
        ("id,subject,g,y / 1,S1,A,10 / 2,S1,A,12 / 3,S2,B,8", "S1 is on lines 2 and 3"),
        ("name,g,y / Al,A,1 / Al,A,2 / Bo,A,3 / Bo,A,4 / Cy,B,5 / Cy,B,6", "Al is on lines 2 and 3"),
    ],
)
def test_what_is_in_doubt_is_refused_by_line(read, text, message):
    with pytest.raises(UserError, match=message):
        read(slashed(text))
